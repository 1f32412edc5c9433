@tool
extends RefCounted
## The part of a layer that the model sees: described to the server, and written back as one undo step.

const TileDescription := preload("tile_description.gd")
const MOST_NAMES := 12  # in a message

var problem := ""  ## Why the layer cannot be read or written.
var described: TileDescription
var area: Array[int] = []  ## The cells to draw, as the protocol's `region`.

var _layer: TileMapLayer
var _frame: Rect2i
var _model_tiles: Array
var _data: PackedByteArray


## An empty `region` means all of the layer.
func _init(layer: TileMapLayer, region: Rect2i, description: Dictionary) -> void:
	_layer = layer
	_model_tiles = description.tileset.tiles
	var size: Dictionary = description.size
	var used := layer.get_used_rect()
	if not region.has_area():
		region = used if used.has_area() else Rect2i(0, 0, size.width, size.height)
	_frame = region.merge(used) if used.has_area() else region
	if not layer.tile_set:
		problem = "%s has no TileSet; give it one first." % layer.name
	elif layer.get_meta("_edit_lock_", false):
		problem = "%s is locked; unlock it first." % layer.name
	elif mini(_frame.size.x, _frame.size.y) < size.least or maxi(_frame.size.x, _frame.size.y) > size.most:
		problem = "The layer's tiles and the selection span %dx%d cells; " % [_frame.size.x, _frame.size.y]
		problem += "each side must be from %d to %d." % [size.least, size.most]
	else:
		layer.update_internals()  # erased cells stay in tile_map_data until then
		_data = layer.tile_map_data
		described = TileDescription.new(layer, _frame)
		var corner := region.position - _frame.position
		area = [corner.x, corner.y, region.size.x, region.size.y]


## Whether the result of `match` lets the drawing go ahead. A tile whose count is 0 will not be painted.
func accepts(matched: Dictionary, counts: Dictionary) -> bool:
	if not _is_as_read():
		return false
	var needed: Array = matched.missing.filter(func(title: String) -> bool: return not is_same(counts.get(title), 0))
	if matched.unmapped:
		var cell := _cell_of(matched.unmapped)
		var at := _layer.get_cell_atlas_coords(cell)
		problem = "Tile %d,%d of source %d, " % [at.x, at.y, _layer.get_cell_source_id(cell)]
		problem += "at %d,%d, is not mapped. " % [cell.x, cell.y]
		problem += "Set its %s custom data to one of %s." % [TileDescription.DATA, _list_names()]
	elif needed:
		problem = 'No tile in this TileSet stands for "%s". ' % needed[0]
		problem += "Put that name in a tile's %s custom data, or set its count to 0." % TileDescription.DATA
	return not problem


## Takes the result of `paint`.
func write(strokes: Array, undo_redo: EditorUndoRedoManager) -> void:
	if not _is_as_read() or not strokes:
		return
	for stroke: Dictionary in strokes:
		for cell: Array in stroke.cells:
			described.set_cell(_layer, _cell_of(cell), stroke.tile)
	undo_redo.create_action("Draw with Tileloom", UndoRedo.MERGE_DISABLE, _layer)
	undo_redo.add_do_property(_layer, "tile_map_data", _layer.tile_map_data)
	undo_redo.add_undo_property(_layer, "tile_map_data", _data)
	undo_redo.commit_action(false)


func _is_as_read() -> bool:
	if not is_instance_valid(_layer) or not _layer.is_inside_tree():
		problem = "The layer was closed while Tileloom was drawing."
	elif _layer.tile_map_data != _data:
		problem = "The layer changed while Tileloom was drawing, so it was left as it is. Draw again."
	return not problem


func _cell_of(place: Array) -> Vector2i:
	return _frame.position + Vector2i(place[0], place[1])


func _list_names() -> String:
	var names := _model_tiles.map(func(tile: Dictionary) -> String: return tile.name)
	return ", ".join(names.slice(0, MOST_NAMES)) + (", ..." if names.size() > MOST_NAMES else "")
