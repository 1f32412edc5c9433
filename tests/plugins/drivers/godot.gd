@tool
extends EditorPlugin
## Runs inside the Godot editor, beside the add-on, and does what editors.py asks through files.

const LARGE_SIDE := 64

var _mailbox := OS.get_environment("TILELOOM_TEST_MAILBOX")
var _answered := 0
var _working := true  # until the editor has imported the project
var _plugin: EditorPlugin
var _dock: Control


func _enter_tree() -> void:
	await EditorInterface.get_resource_filesystem().sources_changed
	await _frames()
	_working = false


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


## As a designer would, it opens a scene anyway if files are missing, such as sounds that the test data leaves out.
func do_open(scene: String, layer: String) -> void:
	for sibling in get_parent().get_children():
		if sibling.get_script() and sibling.get_script().resource_path == "res://addons/tileloom/plugin.gd":
			_plugin = sibling
			_dock = sibling.dock
	EditorInterface.open_scene_from_path(scene)
	await _frames()
	for dialog: AcceptDialog in get_tree().root.find_children("*", "AcceptDialog", true, false):
		if dialog.visible:
			dialog.get_ok_button().pressed.emit()
	await _frames()
	EditorInterface.set_main_screen_editor("2D")
	_dock.show()
	await do_choose_layer(layer)


func do_choose_layer(layer: String) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(_layer(layer))
	await _frames()


## Gives the example's scene a TileSet of its own and a second layer, and the dock its first settings.
func do_start_afresh() -> void:
	var floor_layer: TileMapLayer = _layer("Floor")
	floor_layer.tile_set = floor_layer.tile_set.duplicate_deep()
	var other := TileMapLayer.new()
	other.name = "Other"
	other.tile_set = floor_layer.tile_set
	floor_layer.add_sibling(other)
	other.owner = floor_layer.owner
	_dock.options._offered = []
	_dock.options.variations.value = 1


## {node's path: cells}, with "/SLOT" after a TileMap's path.
func do_layers() -> Dictionary:
	var layers := {}
	var root := EditorInterface.get_edited_scene_root()
	for node in root.find_children("*", "TileMapLayer", true, true):
		layers[str(root.get_path_to(node))] = _cells_in(node, [])
	for node in root.find_children("*", "TileMap", true, true):
		for slot: int in node.get_layers_count():
			layers["%s/%d" % [root.get_path_to(node), slot]] = _cells_in(node, [slot])
	return layers


## As the tile editor does it, in an undo step. A cell is [x, y, source, atlas x, atlas y, alternative].
func do_edit(layer: String, cells: Array) -> void:
	var node := _layer(layer)
	get_undo_redo().create_action("Paint", UndoRedo.MERGE_DISABLE, node)
	for cell: Array in cells:
		var at := Vector2i(cell[0], cell[1])
		get_undo_redo().add_do_method(node, "set_cell", at, cell[2], Vector2i(cell[3], cell[4]), cell[5])
		var before := [node.get_cell_source_id(at), node.get_cell_atlas_coords(at), node.get_cell_alternative_tile(at)]
		get_undo_redo().add_undo_method(node, "set_cell", at, before[0], before[1], before[2])
	get_undo_redo().commit_action()
	await _frames()


func do_paint(layer: String, cells: Array) -> void:
	for cell: Array in cells:
		var flips := int(cell[3]) * TileSetAtlasSource.TRANSFORM_FLIP_H
		_layer(layer).set_cell(Vector2i(cell[0], cell[1]), 0 if cell[2] >= 0 else -1, Vector2i(cell[2], 0), flips)


func do_cells(layer: String) -> Array:
	var cells := []
	for cell: Vector2i in _layer(layer).get_used_cells():
		var flips: int = _layer(layer).get_cell_alternative_tile(cell) / TileSetAtlasSource.TRANSFORM_FLIP_H
		var at: Vector2i = _layer(layer).get_cell_atlas_coords(cell)
		cells.append([cell.x, cell.y, at.y * LARGE_SIDE + at.x, flips])
	return cells


func do_select(rect: Array) -> void:
	do_mark("select", rect)


## Drags the mouse from the rectangle's last cell to its first, through the editor's own input handling.
func do_mark(tool: String, rect: Array, button := MOUSE_BUTTON_LEFT) -> void:
	var first := Vector2i(rect[0], rect[1])
	var last := first + Vector2i(rect[2], rect[3]) - Vector2i.ONE
	var marker: Control = _plugin.marker
	var view := EditorInterface.get_editor_viewport_2d()
	var usual := view.global_canvas_transform
	_dock.tools[tool].button_pressed = true
	for step: Array in [[last, true], [first, null], [first, false]]:
		# The view is scrolled to the cell, since a headless editor's is tiny.
		var place: Vector2 = marker.layer.to_global(marker.layer.map_to_local(step[0]))
		view.global_canvas_transform = Transform2D(0, marker.size / 2 - place)
		var event: InputEventMouse = InputEventMouseMotion.new() if step[1] == null else InputEventMouseButton.new()
		event.position = marker.get_global_transform() * (marker.size / 2)
		if step[1] != null:
			event.button_index = button
			event.pressed = step[1]
		marker.get_viewport().push_input(event)
	view.global_canvas_transform = usual


func do_unmark(tool: String, cell: Array) -> void:
	do_mark(tool, cell + [1, 1], MOUSE_BUTTON_RIGHT)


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
	var source: int = _layer("Floor").tile_set.add_source(TileSetScenesCollectionSource.new())
	_layer("Floor").set_cell(Vector2i(cell[0], cell[1]), source, Vector2i.ZERO, 1)


func do_flip_alternative(id: int, alternative: int, flip: String) -> void:
	_layer("Floor").tile_set.get_source(0).get_tile_data(Vector2i(id, 0), alternative).set(flip, true)


func do_set_number(option: String, value: float) -> void:
	_dock.options.get(option).min_value = 0
	_dock.options.get(option).step = 0
	_dock.options.get(option).value = value


func do_set_movement(movement: String) -> void:
	_choose(_dock.movement, "Movement: " + movement)


func do_set_amount(amount: String) -> void:
	_choose(_dock.amount, amount)


func do_name_empty(tile_name: String) -> void:
	_layer("Floor").set_meta("tileloom", tile_name)


func do_set_condition(condition: String, level: String) -> void:
	_choose(_dock.options.conditions[condition], level)


func do_set_count(row: int, tile_name: String, text: String) -> void:
	_choose(_dock.options.counts.keys()[row], tile_name)
	_dock.options.counts.values()[row].text = text


func do_set_seed(text: String) -> void:
	_dock.options.seed_input.text = text


## By its title in the list, or by its file.
func do_use_model(model: String) -> void:
	if model.is_absolute_path():
		_dock.models.picker.file_selected.emit(model)
	else:
		_choose(_dock.models, model)
		_dock.models.item_selected.emit(_dock.models.selected)


func do_press(button: String) -> void:
	var owner_of_button: Control = _dock.training if button in ["start", "stop", "use"] else _dock
	if button == "key":
		var key := InputEventKey.new()
		key.keycode = _dock.KEY
		key.pressed = true
		get_viewport().push_input(key)
	elif button in _dock.SIDES:
		_dock.extend.get_popup().index_pressed.emit(_dock.SIDES.find(button))
	else:
		assert(owner_of_button.get(button).visible)
		owner_of_button.get(button).pressed.emit()


func do_try_variation(number: int) -> void:
	_dock.pictures.get_child(number).pressed.emit()


## Seconds from the key press to the changed map.
func do_time_redraw() -> float:
	var start := Time.get_ticks_usec()
	do_press("key")
	await _dock.pictures.child_entered_tree
	return (Time.get_ticks_usec() - start) / 1e6


func do_save() -> void:
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)


func do_undo() -> void:
	_history().undo()


func do_undo_all() -> void:
	while _history().has_undo():
		do_undo()


func do_redo() -> void:
	_history().redo()


func do_state() -> Dictionary:
	var state := {"busy": _dock.busy, "failed": _dock.failed, "message": _dock.status.text, "model": _dock.models.text}
	return state.merged({"pictures": _dock.pictures.get_child_count(), "route": _plugin.marker.marks.route})


func do_training() -> Dictionary:
	return {"running": _dock.training.stop.visible, "share": _dock.training.bar.ratio, "text": _dock.training.status.text}


func do_controls() -> Dictionary:
	var tiles: Array = _dock.options.counts.keys()
	return {"conditions": _dock.options.conditions.keys(), "tiles": tiles[0].item_count if tiles else 0}


func do_quit() -> void:
	get_tree().quit.call_deferred()


func _layer(layer: String) -> Node2D:
	return EditorInterface.get_edited_scene_root().get_node(layer)


func _history() -> UndoRedo:
	var root := EditorInterface.get_edited_scene_root()
	return get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(root))


static func _cells_in(node: Node2D, slot: Array) -> Array:
	var cells := []
	for cell: Vector2i in node.callv("get_used_cells", slot):
		var place := slot + [cell]
		var at: Vector2i = node.callv("get_cell_atlas_coords", place)
		var source: int = node.callv("get_cell_source_id", place)
		cells.append([cell.x, cell.y, source, at.x, at.y, node.callv("get_cell_alternative_tile", place)])
	return cells


func _choose(list: OptionButton, text: String) -> void:
	list.select(range(list.item_count).map(list.get_item_text).find(text))


func _frames() -> void:
	for _frame in 3:
		await get_tree().process_frame
