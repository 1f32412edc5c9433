@tool
extends EditorPlugin
## Runs inside the Godot editor, beside the add-on, and does what editors.py asks through files.

const LARGE_SIDE := 64

var _mailbox := OS.get_environment("TILELOOM_TEST_MAILBOX")
var _answered := 0
var _working := false
var _plugin: EditorPlugin


func _process(_delta: float) -> void:
	var request := _mailbox.path_join("%d.request" % _answered)
	if _working or EditorInterface.get_resource_filesystem().is_scanning() or not FileAccess.file_exists(request):
		return
	_working = true
	var words: Array = JSON.parse_string(FileAccess.get_file_as_string(request))
	var result: Variant = await callv("do_" + words[0], words.slice(1))
	FileAccess.open(request, FileAccess.WRITE).store_string(JSON.stringify({"result": result}))
	DirAccess.rename_absolute(request, request.get_basename() + ".reply")
	_answered += 1
	_working = false


func do_open(scene: String) -> void:
	for sibling in get_parent().get_children():
		if sibling.get_script() and sibling.get_script().resource_path == "res://addons/tileloom/plugin.gd":
			_plugin = sibling
	while not FileAccess.file_exists("res://tiles.png.import") or not EditorInterface.get_edited_scene_root():
		await _frames()
	EditorInterface.open_scene_from_path(scene)
	await _frames()
	var floor_layer := _layer("Floor")
	floor_layer.tile_set = floor_layer.tile_set.duplicate_deep()
	var other := TileMapLayer.new()
	other.name = "Other"
	other.tile_set = floor_layer.tile_set
	floor_layer.add_sibling(other)
	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(floor_layer)
	await _frames()
	_plugin.dock.options._description = {}
	if _plugin.model.is_open():
		_plugin.dock.show_model(_plugin.model)
	elif not _plugin.dock.busy:
		_plugin.dock.reload.pressed.emit()


func do_paint(layer: String, cells: Array) -> void:
	for cell: Array in cells:
		var flips := int(cell[3]) * TileSetAtlasSource.TRANSFORM_FLIP_H
		_layer(layer).set_cell(Vector2i(cell[0], cell[1]), 0 if cell[2] >= 0 else -1, Vector2i(cell[2], 0), flips)


func do_cells(layer: String) -> Array:
	var cells := []
	for cell in _layer(layer).get_used_cells():
		var flips := _layer(layer).get_cell_alternative_tile(cell) / TileSetAtlasSource.TRANSFORM_FLIP_H
		var at := _layer(layer).get_cell_atlas_coords(cell)
		cells.append([cell.x, cell.y, at.y * LARGE_SIDE + at.x, flips])
	return cells


## Drags the mouse from the rectangle's last cell to its first, through the editor's own input handling.
func do_select(rect: Array) -> void:
	var first := Vector2i(rect[0], rect[1])
	var last := first + Vector2i(rect[2], rect[3]) - Vector2i.ONE
	var tool: Control = _plugin.rectangle_tool
	var layer := _layer("Floor")
	var middle := EditorInterface.get_editor_viewport_2d().global_canvas_transform.affine_inverse() * (tool.size / 2)
	layer.transform = Transform2D(0.3, Vector2.ONE / 4, 0, middle)  # in sight, even in a headless editor's tiny view
	_plugin.dock.select.button_pressed = true
	for step: Array in [[last, true], [first, null], [first, false]]:
		var event: InputEventMouse = InputEventMouseMotion.new() if step[1] == null else InputEventMouseButton.new()
		event.position = tool.get_global_transform() * tool.layer_to_view() * layer.map_to_local(step[0])
		if step[1] != null:
			event.button_index = MOUSE_BUTTON_LEFT
			event.pressed = step[1]
		tool.get_viewport().push_input(event)


func do_name_tile(id: int, tile_name: String) -> void:
	_layer("Floor").tile_set.get_source(0).get_tile_data(Vector2i(id, 0), 0).set_custom_data("tileloom", tile_name)


## Adds a tileset of 4,096 tiles, and names its last one.
func do_add_large_tileset(picture: String, tile_name: String) -> void:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.load_from_file(picture))
	atlas.texture.resource_path = picture
	for number in LARGE_SIDE * LARGE_SIDE:
		atlas.create_tile(Vector2i(number % LARGE_SIDE, floori(float(number) / LARGE_SIDE)))
	_layer("Floor").tile_set.add_source(atlas)
	atlas.get_tile_data(Vector2i.ONE * (LARGE_SIDE - 1), 0).set_custom_data("tileloom", tile_name)


## Returns the id of the new alternative, which `cell` is set to.
func do_add_alternative(id: int, tile_name: String, cell: Array) -> int:
	var atlas: TileSetAtlasSource = _layer("Floor").tile_set.get_source(0)
	var alternative := atlas.create_alternative_tile(Vector2i(id, 0))
	atlas.get_tile_data(Vector2i(id, 0), alternative).set_custom_data("tileloom", tile_name)
	_layer("Floor").set_cell(Vector2i(cell[0], cell[1]), 0, Vector2i(id, 0), alternative)
	return alternative


func do_count_alternative(id: int, alternative: int) -> int:
	return _layer("Floor").get_used_cells_by_id(0, Vector2i(id, 0), alternative).size()


func do_add_scene_tile(cell: Array) -> void:
	var source := _layer("Floor").tile_set.add_source(TileSetScenesCollectionSource.new())
	_layer("Floor").set_cell(Vector2i(cell[0], cell[1]), source, Vector2i.ZERO, 1)


func do_set_connected(on: bool) -> void:
	_plugin.dock.options.connected.button_pressed = on


func do_name_empty(tile_name: String) -> void:
	_layer("Floor").set_meta("tileloom", tile_name)


func do_lock() -> void:
	_layer("Floor").set_meta("_edit_lock_", true)


func do_set_condition(condition: String, level: String) -> void:
	_choose(_plugin.dock.options.conditions[condition], level)


func do_set_count(row: int, tile_name: String, text: String) -> void:
	_choose(_plugin.dock.options.counts.keys()[row], tile_name)
	_plugin.dock.options.counts.values()[row].text = text


func do_set_seed(text: String) -> void:
	_plugin.dock.options.seed_input.text = text


func do_use_model(file: String) -> void:
	_plugin.dock.file.text_submitted.emit(file)


func do_press(button: String) -> void:
	assert(not _plugin.dock.get(button).disabled)
	_plugin.dock.get(button).pressed.emit()


func do_undo() -> void:
	_history().undo()


func do_redo() -> void:
	_history().redo()


func do_state() -> Dictionary:
	return {"busy": _plugin.dock.busy, "failed": _plugin.dock.failed, "message": _plugin.dock.status.text}


func do_controls() -> Dictionary:
	var options: Control = _plugin.dock.options
	return {"conditions": options.conditions.keys(), "tiles": options.counts.keys()[0].item_count}


func do_model_file() -> String:
	return _plugin.dock.file.text


func do_quit() -> void:
	get_tree().quit.call_deferred()


func _layer(layer: String) -> TileMapLayer:
	return EditorInterface.get_edited_scene_root().get_node(layer)


func _history() -> UndoRedo:
	return get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(_layer("Floor")))


func _choose(list: OptionButton, text: String) -> void:
	list.select(range(list.item_count).map(list.get_item_text).find(text))


func _frames() -> void:
	for _frame in 3:
		await get_tree().process_frame
