@tool
extends VBoxContainer
## Trains a model on the project's saved scenes while the designer works on, and then offers it.

signal accepted(file: String)

const Server := preload("server.gd")
const Widgets := preload("widgets.gd")

const FOLDER := "res://tileloom"

var start := Widgets.button("Train a Model", "Play", "Train on all saved scenes, in the background.")
var stop := Widgets.button("Stop Training", "Stop", "Stop, and keep nothing.")
var use := Widgets.button("Use It", "StatusSuccess", "Draw with the new model.")
var bar := ProgressBar.new()
var status := Label.new()

var _file := ""


func _init() -> void:
	status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	use.pressed.connect(_accept)
	for control: Control in [Widgets.row([start, stop, use]), bar, status]:
		add_child(control)
	_show([start], "")


func train(server: Server, minutes: float) -> void:
	var maps := [ProjectSettings.globalize_path("res://")]
	var folder := ProjectSettings.globalize_path(FOLDER)
	var training := server.send("train", {"maps": maps, "folder": folder, "minutes": minutes})
	training.reported.connect(_show_progress)
	var cancel := server.cancel.bind(training)
	stop.pressed.connect(cancel)
	bar.ratio = 0
	_show([stop, bar], "Starting...")
	var reply: Dictionary = await training.ended
	stop.pressed.disconnect(cancel)
	if reply.has("error"):
		_show([start], reply.error.message)
	else:
		_file = reply.result.file
		_show([start, use], "%s is ready." % ProjectSettings.localize_path(_file))


func _show_progress(event: Dictionary) -> void:
	bar.ratio = event.progress.share
	status.text = event.progress.text


func _accept() -> void:
	_show([start], "")
	accepted.emit(_file)


func _show(shown: Array, message: String) -> void:
	for control: Control in [start, stop, use, bar]:
		control.visible = control in shown
	status.text = message
	status.visible = not message.is_empty()
