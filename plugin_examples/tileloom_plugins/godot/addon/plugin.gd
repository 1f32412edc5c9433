@tool
extends EditorPlugin
## Joins the dock and the rectangle tool to the model. One task runs at a time.

const Canvas := preload("canvas.gd")
const Dock := preload("dock.gd")
const Model := preload("model.gd")
const RectangleTool := preload("rectangle_tool.gd")

var dock: Dock
var model: Model
var rectangle_tool: RectangleTool

var _has_tried_loading := false


func _enter_tree() -> void:
	model = Model.new()
	add_child(model)
	rectangle_tool = RectangleTool.new()
	dock = Dock.new()
	dock.model_chosen.connect(_use_model)
	dock.draw_requested.connect(_draw_layer)
	dock.cancel.pressed.connect(model.server.cancel)
	dock.select.toggled.connect(rectangle_tool.set_active)
	dock.visibility_changed.connect(_load_when_first_needed)
	rectangle_tool.selection_changed.connect(dock.show_selection)
	add_control_to_dock(DOCK_SLOT_RIGHT_UR, dock)
	dock.finish("Select a TileMapLayer in the scene.")


func _exit_tree() -> void:
	remove_control_from_docks(dock)
	for node: Node in [model, rectangle_tool, dock]:
		node.free()


func _handles(object: Object) -> bool:
	return object is TileMapLayer


func _edit(object: Object) -> void:
	if is_instance_valid(rectangle_tool):
		rectangle_tool.layer = object as TileMapLayer
		update_overlays()
		_load_when_first_needed()


func _forward_canvas_draw_over_viewport(overlay: Control) -> void:
	if not rectangle_tool.get_parent():
		overlay.add_child(rectangle_tool, false, INTERNAL_MODE_FRONT)  # under the view's own buttons
	rectangle_tool.queue_redraw()


func _load_when_first_needed() -> void:
	if not _has_tried_loading and dock.is_visible_in_tree() and is_instance_valid(rectangle_tool.layer):
		_use_model(model.file, model.title)


func _use_model(file: String, title: String) -> void:
	if dock.busy:
		return
	model.choose(file, title)
	if await _load_model():
		dock.finish("Turn on Select and drag a rectangle, or fill the layer.")


func _load_model() -> bool:
	_has_tried_loading = true
	dock.begin("Loading the model...")
	var problem: String = await model.open()
	dock.show_model(model)
	if problem:
		dock.fail(problem)
	return not problem


func _draw_layer(fill: bool) -> void:
	if dock.busy or not (model.is_open() or await _load_model()):
		return
	var params := dock.options.to_params()
	if dock.options.problem:
		return dock.fail(dock.options.problem)
	if not is_instance_valid(rectangle_tool.layer):
		return dock.fail("Select a TileMapLayer in the scene first.")
	if not fill and not rectangle_tool.selection.has_area():
		return dock.fail("Turn on Select and drag a rectangle first, or use Fill Layer.")
	var region := Rect2i() if fill else rectangle_tool.selection
	var canvas := Canvas.new(rectangle_tool.layer, region, model.description)
	if canvas.problem:
		return dock.fail(canvas.problem)

	dock.begin("Drawing...")
	await _redraw(canvas, params)


func _redraw(canvas: Canvas, params: Dictionary) -> void:
	var layer := {"model": model.title, "map": canvas.described.map, "region": canvas.area}
	var matched := await _ask("match", layer)
	if not matched:
		return
	if not canvas.accepts(matched, params.counts):
		return dock.fail(canvas.problem)
	params.merge({"model": model.title, "source": matched.source, "source_ids": matched.source_ids, "region": canvas.area})
	var generated := await _ask("generate", params)
	if not generated:
		return
	var map: Dictionary = generated.maps[0]
	var painted := await _ask("paint", layer.merged({"tiles": map.tiles, "editor_ids": map.get("editor_ids")}))
	if not painted:
		return
	canvas.write(painted.strokes, get_undo_redo())
	if canvas.problem:
		return dock.fail(canvas.problem)
	dock.finish(_summary(map))


## Returns the method's result, or nothing after showing its error.
func _ask(method: String, params: Dictionary) -> Dictionary:
	var reply: Dictionary = await model.server.request(method, params)
	if reply.has("error"):
		dock.fail(reply.error.message)
	return reply.get("result", {})


static func _summary(map: Dictionary) -> String:
	var kept := " and had to keep %d" % map.kept if map.get("kept") else ""
	var summary := "Seed %d changed %d %s%s." % [map.seed, map.changed, "cell" if map.changed == 1 else "cells", kept]
	return "\n".join([summary] + map.notes)
