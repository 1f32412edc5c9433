@tool
extends RefCounted
## The cells of a TileMapLayer, or of one layer of the older TileMap. A cell is [x, y, source, atlas x, atlas y,
## alternative], and is empty if its source is -1.

var _node: Node2D
var _slot := []  # what a TileMap's methods take first
var _property := "tile_map_data"
var _original: Variant


## `slot` is a TileMap's layer, and otherwise null.
func _init(node: Node2D, slot: Variant) -> void:
	_node = node
	if slot != null:
		_slot = [int(slot)]
		_property = "layer_%d/tile_data" % slot
	_original = node.get(_property)


## Returns the cells as they were.
func paint(cells: Array) -> Array:
	var before := []
	for cell: Array in cells:
		var place := _slot + [Vector2i(cell[0], cell[1])]
		var at: Vector2i = _node.callv("get_cell_atlas_coords", place)
		var source: int = _node.callv("get_cell_source_id", place)
		before.append([cell[0], cell[1], source, at.x, at.y, _node.callv("get_cell_alternative_tile", place)])
		_node.callv("set_cell", place + [int(cell[2]), Vector2i(cell[3], cell[4]), int(cell[5])])
	return before


## Puts back the cells in their old order too, so that a saved scene does not differ.
func restore() -> void:
	_node.callv("clear_layer" if _slot else "clear", _slot)
	_node.update_internals()  # erased cells keep their places until then
	_node.set(_property, _original)
	_node.update_internals()
