@tool
extends RefCounted
## A layer in Godot's own terms, as the protocol's `match` and `paint` take it. The server knows what its tiles mean.

const DATA := "tileloom"
const EMPTY := -1
const FLIP_FLAGS := {
	"h": TileSetAtlasSource.TRANSFORM_FLIP_H,
	"v": TileSetAtlasSource.TRANSFORM_FLIP_V,
	"d": TileSetAtlasSource.TRANSFORM_TRANSPOSE,
}

var map := {"tilesets": [], "tiles": [], "layers": []}

var _sources: Array[int] = []  # the source id of each of `map.tilesets`
var _columns: Array[int] = []  # Tiled numbers a picture's tiles row by row, and a model keeps those numbers
var _places := {}  # Vector4i(source, atlas x, atlas y, alternative with flips) -> its place in `map.tiles`


func _init(layer: TileMapLayer, frame: Rect2i) -> void:
	for index in layer.tile_set.get_source_count():
		_add_source(layer.tile_set, layer.tile_set.get_source_id(index))
	var cells: Array[PackedInt32Array] = []
	for y in range(frame.position.y, frame.end.y):
		var row := PackedInt32Array()
		for x in range(frame.position.x, frame.end.x):
			row.append(_place_of(layer, Vector2i(x, y)))
		cells.append(row)
	map.layers.append({"cells": cells, "empty": str(layer.get_meta(DATA, ""))})


## Sets a cell to a tile of the protocol, or empties it if that is null.
func set_cell(layer: TileMapLayer, cell: Vector2i, tile: Variant) -> void:
	if tile == null:
		layer.erase_cell(cell)
		return
	var tileset := int(tile.tileset)
	var at := Vector2i(int(tile.number) % _columns[tileset], floori(tile.number / _columns[tileset]))
	var alternative := int(tile.alternative)
	for letter: String in tile.flips:
		alternative |= FLIP_FLAGS[letter]
	layer.set_cell(cell, _sources[tileset], at, alternative)


## A source of scenes, or one that was deleted, is described as having no tiles.
func _add_source(tile_set: TileSet, source: int) -> void:
	var atlas := tile_set.get_source(source) as TileSetAtlasSource if tile_set.has_source(source) else null
	var columns := maxi(1, atlas.get_atlas_grid_size().x) if atlas else 1
	var tileset := {"names": [], "numbers": [], "named": [], "any_name": tile_set.get_source_count() == 1}
	_sources.append(source)
	_columns.append(columns)
	map.tilesets.append(tileset)
	if not atlas:
		return
	tileset.names.append(atlas.resource_name)
	tileset.tile_size = [atlas.texture_region_size.x, atlas.texture_region_size.y]
	if atlas.texture:
		tileset.names.append(atlas.texture.resource_path.get_file().get_basename())
		tileset.image = ProjectSettings.globalize_path(atlas.texture.resource_path)
	var has_names := tile_set.get_custom_data_layer_by_name(DATA) >= 0
	for index in atlas.get_tiles_count():
		var at := atlas.get_tile_id(index)
		var number := at.y * columns + at.x
		tileset.numbers.append(number)
		if has_names:
			tileset.named.append_array(_named_alternatives(atlas, at, number))


func _place_of(layer: TileMapLayer, cell: Vector2i) -> int:
	var source := layer.get_cell_source_id(cell)
	if source < 0:
		return EMPTY
	var at := layer.get_cell_atlas_coords(cell)
	var key := Vector4i(source, at.x, at.y, layer.get_cell_alternative_tile(cell))
	if not _places.has(key):
		if source not in _sources:
			_add_source(layer.tile_set, source)
		_places[key] = map.tiles.size()
		map.tiles.append(_describe_tile(_sources.find(source), at, key.w))
	return _places[key]


func _describe_tile(tileset: int, at: Vector2i, alternative: int) -> Dictionary:
	var flips := ""
	for letter: String in FLIP_FLAGS:
		if alternative & FLIP_FLAGS[letter]:
			flips += letter
			alternative &= ~FLIP_FLAGS[letter]
	return {"tileset": tileset, "number": at.y * _columns[tileset] + at.x, "alternative": alternative, "flips": flips}


static func _named_alternatives(atlas: TileSetAtlasSource, at: Vector2i, number: int) -> Array[Dictionary]:
	var named: Array[Dictionary] = []
	for index in atlas.get_alternative_tiles_count(at):
		var alternative := atlas.get_alternative_tile_id(at, index)
		var title: Variant = atlas.get_tile_data(at, alternative).get_custom_data(DATA)
		if title:
			named.append({"number": number, "alternative": alternative, "names": [str(title)]})
	return named
