@tool
extends Control
## Drags out a rectangle of cells. It lies over the 2D view and takes the clicks itself, because Godot hands
## forwarded input to every plugin, and the built-in tile editor would paint along with the drag.

signal selection_changed(selection: Rect2i)

const COLOUR := Color(0.3, 0.8, 1.0)

var layer: TileMapLayer:
	set = _set_layer
var selection := Rect2i():
	set = _set_selection

var _active := false
var _dragging := false
var _anchor := Vector2i()


func _init() -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_default_cursor_shape = CURSOR_CROSS
	mouse_filter = MOUSE_FILTER_IGNORE


func _gui_input(event: InputEvent) -> void:
	if not is_instance_valid(layer) or not layer.tile_set or not event is InputEventMouse:
		return
	var cell := layer.local_to_map(layer_to_view().affine_inverse() * event.position)
	if not _dragging and (Input.is_key_pressed(KEY_SPACE) or event.button_mask & MOUSE_BUTTON_MASK_MIDDLE):
		return  # panning
	if event is InputEventMouseButton:
		if event.button_index not in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
			return
		_dragging = event.pressed and event.button_index == MOUSE_BUTTON_LEFT
		_anchor = cell
		if event.button_index == MOUSE_BUTTON_RIGHT:
			selection = Rect2i()
	if _dragging:
		selection = Rect2i(_anchor, Vector2i.ONE).merge(Rect2i(cell, Vector2i.ONE))
	accept_event()


func _draw() -> void:
	if not is_instance_valid(layer) or not layer.tile_set or not selection.has_area():
		return
	var outline := layer_to_view() * _corners()
	draw_colored_polygon(outline, Color(COLOUR, 0.18))
	outline.append(outline[0])
	draw_polyline(outline, COLOUR, 2.0 * EditorInterface.get_editor_scale())


func set_active(active: bool) -> void:
	_active = active
	_dragging = false
	mouse_filter = MOUSE_FILTER_PASS if active and layer else MOUSE_FILTER_IGNORE


func layer_to_view() -> Transform2D:
	return EditorInterface.get_editor_viewport_2d().global_canvas_transform * layer.get_global_transform_with_canvas()


func _corners() -> PackedVector2Array:
	# Steps of two cells, since every other row of a staggered layout is shifted.
	var origin := layer.map_to_local(selection.position)
	var across := (layer.map_to_local(selection.position + Vector2i(2, 0)) - origin) / 2
	var down := (layer.map_to_local(selection.position + Vector2i(0, 2)) - origin) / 2
	var cells := Transform2D(across * selection.size.x, down * selection.size.y, origin - (across + down) / 2)
	return cells * PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN])


func _set_layer(new_layer: TileMapLayer) -> void:
	if new_layer != layer:
		layer = new_layer
		selection = Rect2i()
	set_active(_active)


func _set_selection(new_selection: Rect2i) -> void:
	selection = new_selection
	selection_changed.emit(selection)
	queue_redraw()
