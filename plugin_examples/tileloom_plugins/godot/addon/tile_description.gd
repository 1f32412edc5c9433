@tool
extends RefCounted
## A layer in Godot's own terms, as the server takes it for a one-layer model. The server knows what its tiles mean.

const DATA := "tileloom"
const EMPTY := -1
const FLIP_FLAGS := {
	"h": TileSetAtlasSource.TRANSFORM_FLIP_H,
	"v": TileSetAtlasSource.TRANSFORM_FLIP_V,
	"d": TileSetAtlasSource.TRANSFORM_TRANSPOSE,
}

var map := {"tilesets": [], "tiles": [], "layers": []}

var _tile_set: TileSet
var _sources: Array[int] = []  # the source id of each of `map.tilesets`
var _columns: Array[int] = []  # Tiled numbers a picture's tiles row by row, and a model keeps those numbers
var _places := {}  # Vector4i(source, atlas x, atlas y, alternative with flips) -> its place in `map.tiles`


func _init(layer: TileMapLayer, frame: Rect2i) -> void:
	_tile_set = layer.tile_set
	for index in _tile_set.get_source_count():
		_add_source(_tile_set.get_source_id(index))
	var cells: Array[PackedInt32Array] = []
	for y in range(frame.position.y, frame.end.y):
		var row := PackedInt32Array()
		for x in range(frame.position.x, frame.end.x):
			row.append(_place_of(layer, Vector2i(x, y)))
		cells.append(row)
	map.layers.append({"cells": cells, "empty": str(layer.get_meta(DATA, ""))})


## A tile as the protocol spells it. Its flips are those that it is seen with, an unnamed alternative's own included.
func describe(source: int, at: Vector2i, alternative: int) -> Dictionary:
	if source not in _sources:
		_add_source(source)
	var flipped := {}
	for letter: String in FLIP_FLAGS:
		flipped[letter] = alternative & FLIP_FLAGS[letter] != 0
		alternative &= ~FLIP_FLAGS[letter]
	var own := _unnamed_data(source, at, alternative)
	if own:  # the cell's transposing turns the alternative's flips
		flipped.h = flipped.h != (own.flip_v if flipped.d else own.flip_h)
		flipped.v = flipped.v != (own.flip_h if flipped.d else own.flip_v)
		flipped.d = flipped.d != own.transpose
	var tileset := _sources.find(source)
	var flips := "".join(flipped.keys().filter(func(letter: String) -> bool: return flipped[letter]))
	return {"tileset": tileset, "number": at.y * _columns[tileset] + at.x, "alternative": alternative, "flips": flips}


## [source, atlas x, atlas y, alternative] for a tile of the protocol, or for an empty cell if that is null.
func in_godots_terms(tile: Variant) -> Array:
	if tile == null:
		return [EMPTY, EMPTY, EMPTY, EMPTY]
	var tileset := int(tile.tileset)
	var number := int(tile.number)
	var alternative := int(tile.alternative)
	var place: int = map.tiles.find({"tileset": tileset, "number": number, "alternative": alternative, "flips": tile.flips})
	if place >= 0:
		var used: Vector4i = _places.find_key(place)
		return [used.x, used.y, used.z, used.w]
	for letter: String in tile.flips:
		alternative |= FLIP_FLAGS[letter]
	return [_sources[tileset], number % _columns[tileset], floori(tile.number / _columns[tileset]), alternative]


## A source of scenes, or one that was deleted, is described as having no tiles.
func _add_source(source: int) -> void:
	var atlas := _atlas(source)
	var columns := maxi(1, atlas.get_atlas_grid_size().x) if atlas else 1
	var tileset := {"names": [], "numbers": [], "named": [], "any_name": _tile_set.get_source_count() == 1}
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
	for index in atlas.get_tiles_count():
		var at := atlas.get_tile_id(index)
		var number := at.y * columns + at.x
		tileset.numbers.append(number)
		if _has_names():
			tileset.named.append_array(_named_alternatives(atlas, at, number))


func _place_of(layer: TileMapLayer, cell: Vector2i) -> int:
	var source := layer.get_cell_source_id(cell)
	if source < 0:
		return EMPTY
	var at := layer.get_cell_atlas_coords(cell)
	var key := Vector4i(source, at.x, at.y, layer.get_cell_alternative_tile(cell))
	if not _places.has(key):
		_places[key] = map.tiles.size()
		map.tiles.append(describe(source, at, key.w))
	return _places[key]


## Null for a base tile, and for an alternative with a name, which says what it is however it is flipped.
func _unnamed_data(source: int, at: Vector2i, alternative: int) -> TileData:
	var atlas := _atlas(source)
	if alternative == 0 or not atlas or not atlas.has_tile(at) or not atlas.has_alternative_tile(at, alternative):
		return null
	var data := atlas.get_tile_data(at, alternative)
	return null if _has_names() and data.get_custom_data(DATA) else data


func _atlas(source: int) -> TileSetAtlasSource:
	return _tile_set.get_source(source) as TileSetAtlasSource if _tile_set.has_source(source) else null


func _has_names() -> bool:
	return _tile_set.get_custom_data_layer_by_name(DATA) >= 0


static func _named_alternatives(atlas: TileSetAtlasSource, at: Vector2i, number: int) -> Array[Dictionary]:
	var named: Array[Dictionary] = []
	for index in atlas.get_alternative_tiles_count(at):
		var alternative := atlas.get_alternative_tile_id(at, index)
		var title: Variant = atlas.get_tile_data(at, alternative).get_custom_data(DATA)
		if title:
			named.append({"number": number, "alternative": alternative, "names": [str(title)]})
	return named
