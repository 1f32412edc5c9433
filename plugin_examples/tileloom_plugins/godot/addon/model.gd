@tool
extends RefCounted
## What this project draws with on this machine: {"learn": "scene" or "project"}, {"file": PATH} or {"model": NAME}.

const SECTION := "tileloom"
const DEFAULT_SETTING := "tileloom/model"  # in project.godot: a bundled model's name, or a model's file
const SCENE := {"learn": "scene"}
const PROJECT := {"learn": "project"}


static func chosen() -> Dictionary:
	var settings := EditorInterface.get_editor_settings()
	var default: String = settings.get_project_metadata(SECTION, "file", "")  # where the first add-on kept it
	if not default:
		default = ProjectSettings.get_setting(DEFAULT_SETTING, "")
	var fallback := {"file": default} if default.get_extension() else {"model": default}
	return settings.get_project_metadata(SECTION, "choice", fallback if default else SCENE)


static func choose(choice: Dictionary) -> void:
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, "choice", choice)


static func title_of(choice: Dictionary) -> String:
	if choice.has("learn"):
		return "Learn from this scene" if choice == SCENE else "Learn from all scenes"
	return choice.file.get_file() if choice.has("file") else "The bundled model " + choice.model


## The parameters of `load`, for any choice but SCENE.
static func to_params(choice: Dictionary) -> Dictionary:
	if choice == PROJECT:
		return {"maps": [ProjectSettings.globalize_path("res://")]}
	return {"file": ProjectSettings.globalize_path(choice.file)} if choice.has("file") else choice
