@tool
extends EditorPlugin
## Joins the dock and the marks in the 2D view to the server. A new request takes the place of one that is running.

const Dock := preload("dock.gd")
const Marker := preload("marker.gd")
const Marks := preload("marks.gd")
const Model := preload("model.gd")
const OpenMap := preload("open_map.gd")
const Server := preload("server.gd")
const Trial := preload("trial.gd")

const HINT := "Select a TileMapLayer in the scene, turn on Select, and drag a rectangle."
const CHANGED := "The scene changed since it was read, so it was left as it is. Draw again."

var dock: Dock
var marker: Marker
var server: Server

var _trial: Trial
var _running: Server.Call
var _has_prepared := false


func _enter_tree() -> void:
	server = Server.new()
	add_child(server)
	marker = Marker.new()
	dock = Dock.new()
	marker.marks_changed.connect(func() -> void: dock.show_marks(marker.marks))
	dock.tool_chosen.connect(func(tool: String) -> void: marker.tool = tool)
	dock.models.chosen.connect(_prepare)
	dock.draw_requested.connect(_draw_map)
	dock.variation_chosen.connect(_show_variation)
	dock.cancel.pressed.connect(func() -> void: server.cancel(_running))
	dock.training.start.pressed.connect(func() -> void: dock.training.train(_server(), dock.options.minutes.value))
	dock.visibility_changed.connect(_prepare_when_first_needed)
	get_undo_redo().history_changed.connect(_end_trial)
	add_control_to_dock(DOCK_SLOT_RIGHT_UR, dock)  # a column of its own: a fourth tab would be out of sight
	dock.show_marks(marker.marks)
	dock.say(HINT)


func _exit_tree() -> void:
	get_undo_redo().history_changed.disconnect(_end_trial)
	remove_control_from_docks(dock)
	for node: Node in [server, marker, dock]:
		node.free()


func _handles(object: Object) -> bool:
	return object is TileMapLayer or object is TileMap


func _edit(object: Object) -> void:
	if is_instance_valid(marker):
		marker.layer = object as Node2D
		update_overlays()
		_prepare_when_first_needed()


func _forward_canvas_draw_over_viewport(overlay: Control) -> void:
	if not marker.get_parent():
		overlay.add_child(marker, false, INTERNAL_MODE_FRONT)  # under the view's own buttons
	marker.queue_redraw()


func _shortcut_input(event: InputEvent) -> void:
	var is_the_key: bool = event is InputEventKey and event.get_keycode_with_modifiers() == Dock.KEY
	if is_the_key and event.is_pressed() and not event.is_echo() and marker.has_grid() and marker.is_visible_in_tree():
		get_viewport().set_input_as_handled()
		_draw_map({"task": "redraw"})


func _prepare_when_first_needed() -> void:
	if not _has_prepared and not dock.busy and dock.is_visible_in_tree() and marker.has_grid():
		_prepare(Model.chosen())


## Starts the server, so that the first redraw need not wait for it, and shows a model's own controls.
func _prepare(choice: Dictionary) -> void:
	_has_prepared = true
	server.cancel(_running)
	dock.say("Loading...")
	if choice == Model.SCENE:
		if await _ask("hello", {}):
			dock.options.offer({"layered": true, "conditions": {}, "counts": []})
			dock.say(HINT)
		return
	var loaded := await _ask("load", Model.to_params(choice))
	if loaded:
		dock.options.offer(loaded)
		dock.say(loaded.summary)


func _draw_map(task: Dictionary) -> void:
	server.cancel(_running)
	if not is_instance_valid(marker.layer):
		return dock.fail("Select a TileMapLayer in the scene first.")
	if not marker.has_grid():
		return dock.fail("%s has no TileSet; give it one first." % marker.layer.name)
	var marks := marker.marks
	var choice := Model.chosen()
	if choice == Model.SCENE and (task.task == "sketch" or OpenMap.is_scene_blank()):  # neither teaches anything
		choice = Model.PROJECT
	var params := task.merged(marks.to_params())
	params.amount = dock.chosen_amount()
	if marks.ends and dock.chosen_movement():
		params.movement = dock.chosen_movement()
	if task.task == "redraw" and not marks.selection.has_area():
		params.selection = [Marks.as_list(marker.layer.get_used_rect())]
	var selection := marks.selection
	var brush := marks.brush if params.amount else {}
	var trial := _trial_for({"layer": marker.layer, "choice": choice, "params": params.duplicate(), "brush": brush})

	dock.clear_variations()
	dock.say("Drawing...")
	var source := trial.map.to_examples(task.task == "fill") if choice == Model.SCENE else Model.to_params(choice)
	if trial.map.problem:
		return dock.fail(trial.map.problem)
	var loaded := await _ask("load", source)
	if not loaded:
		return
	if trial != _trial or not trial.is_current():
		return dock.fail(CHANGED)
	dock.options.offer(loaded)
	params.merge(dock.options.to_params())
	params.merge(trial.map.to_params(loaded.layered, selection, brush))
	if dock.options.problem or trial.map.problem:
		return dock.fail(dock.options.problem + trial.map.problem)
	params.model = loaded.model
	await _ask("redraw", params, _receive_variation)


## To ask for the same redraw again is to try more variations, in the same undo step.
func _trial_for(request: Dictionary) -> Trial:
	var is_again := _trial and _trial.is_current() and _trial.request == request and not _trial.map.problem
	if not (is_again and request.params.task == "redraw"):
		_trial = Trial.new(OpenMap.new(marker.layer), request, get_undo_redo())
	return _trial


func _receive_variation(event: Dictionary) -> void:
	if event.variation.number == 0:
		_show_variation(event.variation)
	if _trial:
		dock.add_variation(event.variation)


func _show_variation(variation: Dictionary) -> void:
	if not _trial.is_current():
		_end_trial()
		return dock.fail(CHANGED)
	_trial.show(variation.edits)
	marker.marks.route = variation.route
	marker.queue_redraw()
	dock.say(variation.message)


## After any other edit, the variations no longer fit the scene.
func _end_trial() -> void:
	if not _trial or _trial.is_committing:
		return
	var was_waiting := dock.busy and dock.pictures.get_child_count() == 0
	_trial = null
	server.cancel(_running)
	dock.clear_variations()
	if was_waiting:
		dock.fail(CHANGED)


## Returns the method's result, or nothing after showing its error.
func _ask(method: String, params: Dictionary, on_event := Callable()) -> Dictionary:
	_running = _server().send(method, params)
	if on_event:
		_running.reported.connect(on_event)
	dock.set_busy(true)
	var reply: Dictionary = await _running.ended
	dock.set_busy(false)
	if reply.has("result"):
		return reply.result
	if reply.error.kind != "cancelled":
		dock.fail(reply.error.message)
	elif dock.pictures.get_child_count() == 0:
		dock.say(reply.error.message)
	return {}


## The receipt is read each time, so that installing again needs no restart of Godot.
func _server() -> Server:
	var receipt: String = get_script().resource_path.get_base_dir().path_join("local/installed.json")
	var json := JSON.new()
	var readable := json.parse(FileAccess.get_file_as_string(receipt)) == OK and json.data is Dictionary
	server.python = str(json.data.get("python", "")) if readable else ""
	return server
