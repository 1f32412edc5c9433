extends RefCounted
## The maps from `tileloom generate -n 100 -o pack.json`. A shipped game needs only this script and that file.

const DATA := "tileloom"  # the custom data that names a tile, and the metadata that names a layer's empty cells
const FLIPS := {
	"h": TileSetAtlasSource.TRANSFORM_FLIP_H,
	"v": TileSetAtlasSource.TRANSFORM_FLIP_V,
	"d": TileSetAtlasSource.TRANSFORM_TRANSPOSE,
}

var _pack: Dictionary
var _tileset_names := {}  # as keys


func _init(pack: JSON) -> void:
	_pack = pack.data.merged({"layers": [{"name": "Tiles"}], "stacks": {}})
	if not _pack.stacks:  # the legend's names say it all
		for number: String in _pack.legend:
			_pack.stacks[number] = [{"layer": 0, "names": [_pack.legend[number]], "number": int(number)}]
	for stack: Array in _pack.stacks.values():
		for tile: Dictionary in stack:
			if tile.has("tileset"):
				_tileset_names[tile.tileset] = true


func size() -> int:
	return _pack.maps.size()


## Replaces cells with a map's. `target` is a TileMapLayer, or the node that holds a layered map's. Layers are found by
## name, and added if missing. Where a tile is missing, it reports an error, changes nothing and returns false.
func paint(index: int, target: Node) -> bool:
	var layers := _layers_in(target)
	var cells := _cells_by_number(_pack.maps[index])
	var strokes := []
	for number: String in cells:
		for tile: Dictionary in _pack.stacks[number]:
			var layer := layers[int(tile.layer)]
			if layer.get_meta(DATA, "") in tile.get("names", []):
				continue
			var brush := _brush_for(tile, layer.tile_set) if layer.tile_set else {}
			if not brush:
				push_error(_lacking(tile, layer))
				_free_added(layers, target)
				return false
			strokes.append({"layer": layer, "brush": brush, "cells": cells[number]})

	_add_missing(layers, target)
	for layer in layers:
		layer.clear()
	for stroke: Dictionary in strokes:
		for cell: Vector2i in stroke.cells:
			var place := _isometric(cell, stroke.layer) if _pack.get("isometric") else cell
			stroke.layer.set_cell(place, stroke.brush.source, stroke.brush.at, stroke.brush.alternative)
	return true


static func _cells_by_number(rows: Array) -> Dictionary:
	var cells := {}
	for y in rows.size():
		for x: int in rows[y].size():
			if rows[y][x] != null:
				cells.get_or_add(str(int(rows[y][x])), []).append(Vector2i(x, y))
	return cells


## A node for each of the pack's layers. Those that the target lacks have no parent yet.
func _layers_in(target: Node) -> Array[TileMapLayer]:
	var own := target.find_children("*", "TileMapLayer", true, false)
	var by_name := {}
	for layer in own:
		by_name.get_or_add(layer.name.to_lower(), layer)
	var usual: TileSet = own[0].tile_set if own and not "tile_set" in target else target.get("tile_set")
	var layers: Array[TileMapLayer] = []
	for settings: Dictionary in _pack.layers:
		var title: String = settings.name.validate_node_name()
		if target is TileMapLayer and not layers:
			layers.append(target)
		elif by_name.has(title.to_lower()):
			layers.append(by_name[title.to_lower()])
		else:
			layers.append(_new_layer(title, settings, usual))
	return layers


static func _new_layer(title: String, settings: Dictionary, usual: TileSet) -> TileMapLayer:
	var layer := TileMapLayer.new()
	var path: String = settings.get("tile_set", "")
	layer.name = title
	layer.tile_set = load(path) if path and ResourceLoader.exists(path) else usual
	layer.visible = settings.get("visible", true)
	layer.modulate.a = settings.get("opacity", 1.0)
	layer.z_index = 1 if settings.get("above") else 0
	return layer


static func _add_missing(layers: Array[TileMapLayer], target: Node) -> void:
	var below: Node = target
	for layer in layers:
		if layer != target and not layer.get_parent():
			if below == target:
				target.add_child(layer)
				target.move_child(layer, 0)
			else:
				below.add_sibling(layer)
		below = layer


static func _free_added(layers: Array[TileMapLayer], target: Node) -> void:
	for layer in layers:
		if layer != target and not layer.get_parent():
			layer.free()


## The arguments of `set_cell` for one of the pack's tiles, or nothing.
func _brush_for(tile: Dictionary, tile_set: TileSet) -> Dictionary:
	var brush := _own(tile, tile_set) if tile.has("source") else _named(tile, tile_set)
	if not brush:
		brush = _numbered(tile, tile_set)
	if brush and not brush.get("flipped"):
		for letter: String in tile.get("flips", ""):
			brush.alternative |= FLIPS[letter]
	return brush


## A tile of a model that learned from Godot's scenes.
static func _own(tile: Dictionary, tile_set: TileSet) -> Dictionary:
	var at := Vector2i(tile.atlas_coords[0], tile.atlas_coords[1])
	var source := tile_set.get_source(tile.source) if tile_set.has_source(tile.source) else null
	if not source or not source.has_tile(at) or not source.has_alternative_tile(at, tile.alternative):
		return {}
	return {"source": int(tile.source), "at": at, "alternative": int(tile.alternative)}


## Of several tiles with the name, it takes the one with the pack's number, as a palette needs.
static func _named(tile: Dictionary, tile_set: TileSet) -> Dictionary:
	var first := {}
	if tile_set.get_custom_data_layer_by_name(DATA) < 0:
		return first
	for source in _atlases(tile_set):
		var atlas: TileSetAtlasSource = tile_set.get_source(source)
		for at: Vector2i in range(atlas.get_tiles_count()).map(atlas.get_tile_id):
			for index in atlas.get_alternative_tiles_count(at):
				var alternative := atlas.get_alternative_tile_id(at, index)
				var data := atlas.get_tile_data(at, alternative)
				if data.get_custom_data(DATA) not in tile.names:
					continue
				var flipped: bool = _flips_of(data) == tile.get("flips", "")
				var brush := {"source": source, "at": at, "alternative": alternative, "flipped": flipped}
				if at.y * atlas.get_atlas_grid_size().x + at.x == tile.get("number"):
					return brush
				first = first if first else brush
	return first


## Tiled and LDtk number a picture's tiles row by row. A pack's only tileset is the only atlas, whatever their names.
func _numbered(tile: Dictionary, tile_set: TileSet) -> Dictionary:
	if not tile.has("tileset"):
		return {}
	var sources := _atlases(tile_set)
	for source in sources:
		var atlas: TileSetAtlasSource = tile_set.get_source(source)
		var names := [atlas.resource_name, atlas.texture.resource_path.get_file().get_basename()]
		if tile.tileset in names or (sources.size() == 1 and _tileset_names.size() == 1):
			var columns := atlas.get_atlas_grid_size().x
			var at := Vector2i(int(tile.number) % columns, floori(tile.number / columns))
			if atlas.has_tile(at):
				return {"source": source, "at": at, "alternative": 0}
	return {}


static func _atlases(tile_set: TileSet) -> Array[int]:
	var sources: Array[int] = []
	for source: int in range(tile_set.get_source_count()).map(tile_set.get_source_id):
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		if atlas and atlas.texture:
			sources.append(source)
	return sources


static func _flips_of(data: TileData) -> String:
	return ("h" if data.flip_h else "") + ("v" if data.flip_v else "") + ("d" if data.transpose else "")


## A pack's x runs down to the right, and its y down to the left, whatever the TileSet's layout.
static func _isometric(cell: Vector2i, layer: TileMapLayer) -> Vector2i:
	var step := Vector2(cell.x - cell.y, cell.x + cell.y) * Vector2(layer.tile_set.tile_size) / 2
	return layer.local_to_map(layer.map_to_local(Vector2i.ZERO) + step)


static func _lacking(tile: Dictionary, layer: TileMapLayer) -> String:
	var start := "The map was not painted: the layer %s has " % layer.name
	if not layer.tile_set:
		return start + "no TileSet."
	if tile.has("source"):
		return start + "no tile %d,%d (alternative %d) in source %d." % (tile.atlas_coords + [tile.alternative, tile.source])
	var fix := "Put that name in a tile's `%s` custom data" % DATA
	if tile.has("tileset"):
		fix += ', or add an atlas named "%s" with tile %d' % [tile.tileset, tile.number]
	return start + 'no tile for "%s". %s.' % [tile.names[0], fix]
