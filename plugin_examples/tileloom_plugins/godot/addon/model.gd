@tool
extends Node
## The model that this project uses on this machine, and the server that runs it.

const Server := preload("server.gd")
const SECTION := "tileloom"
const LAYERED := (
	"This model draws all layers at once, which the plugin cannot paint; redraw with "
	+ "`tileloom generate --from MAP`, or train with `tileloom train --one-layer`."
)

var server := Server.new()
var file := ""  ## The user's own model; empty for the bundled ones.
var title := ""  ## Which of `titles` is in use.
var titles: Array[String] = []
var description := {}


func _init() -> void:
	add_child(server)
	file = EditorInterface.get_editor_settings().get_project_metadata(SECTION, "file", "")
	title = EditorInterface.get_editor_settings().get_project_metadata(SECTION, "title", "")


func choose(new_file: String, new_title: String) -> void:
	file = new_file
	title = new_title
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, "file", file)
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, "title", title)


func is_open() -> bool:
	return server.is_running() and not description.is_empty()


## Starts the server anew. Returns what went wrong, or an empty string.
func open() -> String:
	description = {}
	var reply: Dictionary = await server.start(_python(), _path())
	if reply.has("result"):
		reply = await server.request("models", {})
	if reply.has("error"):
		return reply.error.message
	titles.clear()
	for served: Dictionary in reply.result.models:
		if served.kind == "generator":
			titles.append(served.name)
	if not titles:
		return "This model does not draw maps; choose a map generator."
	title = title if title in titles else titles[0]
	reply = await server.request("describe", {"model": title})
	if reply.has("error"):
		return reply.error.message
	if reply.result.description.has("stacks"):
		return LAYERED
	description = reply.result.description
	return ""


func _path() -> String:
	return ProjectSettings.globalize_path(file) if file else ""


func _python() -> String:
	var receipt: String = get_script().resource_path.get_base_dir().path_join("local/installed.json")
	var json := JSON.new()
	var readable := json.parse(FileAccess.get_file_as_string(receipt)) == OK and json.data is Dictionary
	return str(json.data.get("python", "")) if readable else ""
