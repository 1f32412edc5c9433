@tool
extends RefCounted
## The part of a layer that the model sees, read as the protocol's rows of ids and written back as one undo step.

const TileMapping := preload("tile_mapping.gd")
const UNDRAWN := -1

var problem := ""  ## Why the layer cannot be read or written.
var source: Array[PackedInt32Array] = []

var _layer: TileMapLayer
var _region: Rect2i
var _frame: Rect2i
var _mapping: TileMapping
var _tiles := {}  # cell -> tile, as it was read
var _data: PackedByteArray


## An empty `region` means all of the layer. A tile whose count is 0 needs nothing to stand for it.
func _init(layer: TileMapLayer, region: Rect2i, description: Dictionary, counts: Dictionary) -> void:
	_layer = layer
	var size: Dictionary = description.size
	var used := layer.get_used_rect()
	_region = region if region.has_area() else used if used.has_area() else Rect2i(0, 0, size.width, size.height)
	_frame = _region.merge(used) if used.has_area() else _region
	if not layer.tile_set:
		problem = "%s has no TileSet; give it one first." % layer.name
	elif layer.get_meta("_edit_lock_", false):
		problem = "%s is locked; unlock it first." % layer.name
	elif mini(_frame.size.x, _frame.size.y) < size.least or maxi(_frame.size.x, _frame.size.y) > size.most:
		problem = "The layer's tiles and the selection span %dx%d cells; " % [_frame.size.x, _frame.size.y]
		problem += "each side must be from %d to %d." % [size.least, size.most]
	else:
		_read(description.tileset)
		for id in _mapping.names.size():
			if not problem and not is_same(counts.get(_mapping.names[id]), 0):
				_check_brush(id)


## Returns how many cells changed. One that comes back the same keeps its own tile and its flips.
## `editor_ids` are the palette's picks, or empty if the model has none.
func write(drawn: Array, editor_ids: Array, undo_redo: EditorUndoRedoManager) -> int:
	if not is_instance_valid(_layer) or not _layer.is_inside_tree():
		problem = "The layer was closed while Tileloom was drawing."
	elif _layer.tile_map_data != _data:
		problem = "The layer changed while Tileloom was drawing, so it was left as it is. Draw again."
	var changes := {} if problem else _changes(drawn, editor_ids)
	if problem or not changes:
		return 0
	for cell: Vector2i in changes:
		var tile: Vector4i = changes[cell]
		_layer.set_cell(cell, tile.x, Vector2i(tile.y, tile.z), tile.w)
	undo_redo.create_action("Draw with Tileloom", UndoRedo.MERGE_DISABLE, _layer)
	undo_redo.add_do_property(_layer, "tile_map_data", _layer.tile_map_data)
	undo_redo.add_undo_property(_layer, "tile_map_data", _data)
	undo_redo.commit_action(false)
	return changes.size()


func _read(tileset: Dictionary) -> void:
	_layer.update_internals()  # erased cells stay in tile_map_data until then
	_data = _layer.tile_map_data
	var used_sources := {}
	for cell in _layer.get_used_cells():
		var tile := TileMapping.tile_at(_layer, cell)
		_tiles[cell] = tile
		used_sources[tile.x] = true
	_mapping = TileMapping.new(tileset, _layer, used_sources.keys())
	if _layer.get_meta(TileMapping.DATA, "") and _mapping.id_of(TileMapping.EMPTY) < 0:
		problem = "The layer's %s metadata must be one of %s." % [TileMapping.DATA, _mapping.list_names()]
		return
	for y in range(_frame.position.y, _frame.end.y):
		var row := PackedInt32Array()
		for x in range(_frame.position.x, _frame.end.x):
			var cell := Vector2i(x, y)
			var tile: Vector4i = _tiles.get(cell, TileMapping.EMPTY)
			var id := _mapping.id_of(tile)
			if id < 0 and tile != TileMapping.EMPTY:
				problem = "Tile %d,%d of source %d, at %d,%d, is not mapped. " % [tile.y, tile.z, tile.x, x, y]
				problem += "Set its %s custom data to one of %s." % [TileMapping.DATA, _mapping.list_names()]
				return
			row.append(UNDRAWN if _region.has_point(cell) else id if id >= 0 else _mapping.background)
		source.append(row)


func _changes(drawn: Array, editor_ids: Array) -> Dictionary:
	var changes := {}  # cell -> tile
	for y in range(_region.position.y, _region.end.y):
		for x in range(_region.position.x, _region.end.x):
			var id := int(drawn[y - _frame.position.y][x - _frame.position.x])
			var before: Vector4i = _tiles.get(Vector2i(x, y), TileMapping.EMPTY)
			var is_same_id := id == _mapping.id_of(before)
			if editor_ids:
				var pick := Vector2i(id, int(editor_ids[y - _frame.position.y][x - _frame.position.x]))
				if not (is_same_id and pick.y == _mapping.number_of(before)) and _check_variant(pick):
					changes[Vector2i(x, y)] = _mapping.variants[pick]
			elif not is_same_id and _check_brush(id):
				changes[Vector2i(x, y)] = _mapping.brushes[id]
	return changes


func _check_variant(pick: Vector2i) -> bool:
	if not _mapping.variants.has(pick):
		problem = 'The palette has tile %d for "%s", and this TileSet does not.' % [pick.y, _mapping.names[pick.x]]
	return _mapping.variants.has(pick)


func _check_brush(id: int) -> bool:
	if not _mapping.brushes.has(id):
		problem = 'No tile in this TileSet stands for "%s". ' % _mapping.names[id]
		problem += "Put that name in a tile's %s custom data, or set its count to 0." % TileMapping.DATA
	return _mapping.brushes.has(id)
