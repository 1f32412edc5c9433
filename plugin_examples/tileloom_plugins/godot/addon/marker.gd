@tool
extends Control
## Marks cells in the 2D view, and shows the marks. It lies over the view and takes the clicks itself, because Godot
## hands forwarded input to every plugin, and the built-in tile editor would paint along with a drag.

signal marks_changed

const Marks := preload("marks.gd")

const COLOURS := {
	"select": Color(0.3, 0.8, 1.0),
	"lock": Color(1.0, 0.6, 0.2),
	"start": Color(0.3, 1.0, 0.4),
	"goal": Color(1.0, 0.3, 0.4),
	"route": Color(1.0, 0.9, 0.2),
}

var layer: Node2D:  ## A TileMapLayer or a TileMap.
	set = _set_layer
var tool := "":  ## select, lock, start, goal or pick. With none, Godot's own tools get the clicks.
	set = _set_tool
var marks := Marks.new()

var _marks_by_grid := {}
var _dragging := false
var _anchor := Vector2i()


func _init() -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_default_cursor_shape = CURSOR_CROSS
	mouse_filter = MOUSE_FILTER_IGNORE
	marks_changed.connect(queue_redraw)


func _gui_input(event: InputEvent) -> void:
	if not has_grid() or not event is InputEventMouse:
		return
	if not _dragging and (Input.is_key_pressed(KEY_SPACE) or event.button_mask & MOUSE_BUTTON_MASK_MIDDLE):
		return  # panning
	var cell: Vector2i = layer.local_to_map(layer_to_view().affine_inverse() * event.position)
	if event is InputEventMouseButton:
		if event.button_index not in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
			return
		_dragging = event.pressed and event.button_index == MOUSE_BUTTON_LEFT
		_anchor = cell
		if _dragging and tool == "lock":
			marks.locked.append(Rect2i())
		elif event.pressed and not _dragging:
			_clear(cell)
	if _dragging:
		_mark(cell)
	accept_event()


func _draw() -> void:
	if not has_grid():
		return
	for rect in marks.locked:
		_draw_cells(rect, COLOURS.lock, 0.3)
	if marks.selection.has_area():
		_draw_cells(marks.selection, COLOURS.select, 0.0)
	if marks.route.size() > 1:
		var centres := marks.route.map(func(cell: Array) -> Vector2: return layer.map_to_local(Vector2i(cell[0], cell[1])))
		_draw_line(layer_to_view() * PackedVector2Array(centres), COLOURS.route)
	for end: String in marks.ends:
		_draw_cells(Rect2i(marks.ends[end], Vector2i.ONE), COLOURS[end], 0.7)


func has_grid() -> bool:
	return is_instance_valid(layer) and layer.is_inside_tree() and layer.tile_set != null


func layer_to_view() -> Transform2D:
	return EditorInterface.get_editor_viewport_2d().global_canvas_transform * layer.get_global_transform_with_canvas()


func _mark(cell: Vector2i) -> void:
	var dragged := Rect2i(_anchor, Vector2i.ONE).merge(Rect2i(cell, Vector2i.ONE))
	match tool:
		"select":
			marks.selection = dragged
		"lock":
			marks.locked[-1] = dragged
		"start", "goal":
			marks.ends[tool] = cell
			marks.route = []
		"pick":
			marks.brush = _tile_at(cell)
	marks_changed.emit()


func _clear(cell: Vector2i) -> void:
	match tool:
		"select":
			marks.selection = Rect2i()
		"lock":
			marks.locked = marks.locked.filter(func(rect: Rect2i) -> bool: return not rect.has_point(cell))
		"start", "goal":
			marks.ends.clear()
			marks.route = []
		"pick":
			marks.brush = {}
	marks_changed.emit()


## The selected layer's tile, or the highest of a TileMap's. Godot does not tell a plugin what is in its own brush.
func _tile_at(cell: Vector2i) -> Dictionary:
	var places := [[cell]]
	if not layer is TileMapLayer:
		places = range(layer.get_layers_count() - 1, -1, -1).map(func(slot: int) -> Array: return [slot, cell])
	for place: Array in places:
		var source: int = layer.callv("get_cell_source_id", place)
		if source < 0 or not layer.tile_set.has_source(source):
			continue
		var at: Vector2i = layer.callv("get_cell_atlas_coords", place)
		var atlas := layer.tile_set.get_source(source) as TileSetAtlasSource
		if atlas and atlas.has_tile(at):
			var picture := AtlasTexture.new()
			picture.atlas = atlas.texture
			picture.region = atlas.get_tile_texture_region(at)
			var alternative: int = layer.callv("get_cell_alternative_tile", place)
			var node := EditorInterface.get_edited_scene_root().get_path_to(layer)
			return {"node": node, "source": source, "at": at, "alternative": alternative, "picture": picture}
	return {}


func _draw_cells(rect: Rect2i, colour: Color, opacity: float) -> void:
	# Steps of two cells, since every other row of a staggered layout is shifted.
	var origin: Vector2 = layer.map_to_local(rect.position)
	var across: Vector2 = (layer.map_to_local(rect.position + Vector2i(2, 0)) - origin) / 2
	var down: Vector2 = (layer.map_to_local(rect.position + Vector2i(0, 2)) - origin) / 2
	var cells := Transform2D(across * rect.size.x, down * rect.size.y, origin - (across + down) / 2)
	var outline := layer_to_view() * cells * PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN])
	draw_colored_polygon(outline, Color(colour, opacity))
	outline.append(outline[0])
	_draw_line(outline, colour)


## With a dark edge, to be seen on any art.
func _draw_line(points: PackedVector2Array, colour: Color) -> void:
	draw_polyline(points, Color.BLACK, 6 * EditorInterface.get_editor_scale())
	draw_polyline(points, colour, 3 * EditorInterface.get_editor_scale())


## Layers that lie on each other share their marks, so that choosing another keeps them.
func _set_layer(new_layer: Node2D) -> void:
	layer = new_layer
	if has_grid():
		var scene := EditorInterface.get_edited_scene_root().get_instance_id()
		marks = _marks_by_grid.get_or_add([scene, layer.global_transform, layer.tile_set.tile_size], Marks.new())
	else:
		marks = Marks.new()
	_set_tool(tool)
	marks_changed.emit()


func _set_tool(new_tool: String) -> void:
	tool = new_tool
	_dragging = false
	mouse_filter = MOUSE_FILTER_PASS if tool and is_instance_valid(layer) else MOUSE_FILTER_IGNORE
