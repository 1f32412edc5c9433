@tool
extends RefCounted
## Which of a TileSet's tiles stand for which of the model's.
## A tile is a Vector4i: its source, its atlas coordinates, and its alternative with any flips.

const DATA := "tileloom"
const EMPTY := Vector4i(-1, -1, -1, -1)
const EMPTY_ID := -1
const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE

var names: Array[String] = []
var brushes := {}  ## the model's id -> the tile to write
var variants := {}  ## Vector2i(the model's id, an editor id that a palette picks) -> the tile to write
var background := -1  ## The model's id for empty cells that have none: its first wall, as nothing can walk there.

var _ids := {}  # tile -> the model's id
var _tile_set: TileSet


## `tileset` is from the model's description. Of tiles with the same name, those in `used_sources` are written.
func _init(tileset: Dictionary, layer: TileMapLayer, used_sources: Array) -> void:
	_tile_set = layer.tile_set
	for tile: Dictionary in tileset.tiles:
		if background < 0 and tile.role == "wall":
			background = names.size()
		names.append(tile.name)

	var atlases := (used_sources + range(_tile_set.get_source_count()).map(_tile_set.get_source_id)).filter(_is_atlas)
	_match(EMPTY, names.find(str(layer.get_meta(DATA, ""))))
	if _tile_set.get_custom_data_layer_by_name(DATA) >= 0:
		for source: int in atlases:
			_match_names(source)
	for id in names.size():
		_match_editor_ids(id, tileset.tiles[id], tileset.editor_tileset, atlases)


static func tile_at(layer: TileMapLayer, cell: Vector2i) -> Vector4i:
	var at := layer.get_cell_atlas_coords(cell)
	return Vector4i(layer.get_cell_source_id(cell), at.x, at.y, layer.get_cell_alternative_tile(cell))


## The model's id, or -1. A flipped tile counts as the plain one, unless the model tells them apart.
func id_of(tile: Vector4i) -> int:
	return _ids.get(tile, _ids.get(Vector4i(tile.x, tile.y, tile.z, tile.w & ~(FLIP_H | FLIP_V | TRANSPOSE)), -1))


func list_names() -> String:
	return ", ".join(names.slice(0, 12)) + (", ..." if names.size() > 12 else "")


func _match_names(source: int) -> void:
	var atlas: TileSetAtlasSource = _tile_set.get_source(source)
	for at: Vector2i in range(atlas.get_tiles_count()).map(atlas.get_tile_id):
		for place in atlas.get_alternative_tiles_count(at):
			var alternative := atlas.get_alternative_tile_id(at, place)
			var named: Variant = atlas.get_tile_data(at, alternative).get_custom_data(DATA)
			named = named if named else atlas.get_tile_data(at, 0).get_custom_data(DATA)
			_match(Vector4i(source, at.x, at.y, alternative), names.find(str(named)))


## Tiled numbers a picture's tiles row by row.
func _match_editor_ids(id: int, tile: Dictionary, main_tileset: String, atlases: Array) -> void:
	var trained_on: String = tile.editor_tileset if tile.editor_tileset else main_tileset
	var only_one := _tile_set.get_source_count() == 1 and trained_on == main_tileset
	var flips := 0
	for letter: String in tile.editor_flips:
		flips |= {"h": FLIP_H, "v": FLIP_V, "d": TRANSPOSE}[letter]
	for number: int in tile.editor_ids:
		if number == EMPTY_ID:
			_match(EMPTY, id)
			continue
		for source: int in atlases:
			var atlas: TileSetAtlasSource = _tile_set.get_source(source)
			var columns := maxi(1, atlas.get_atlas_grid_size().x)
			var at := Vector2i(number % columns, floori(float(number) / columns))
			if atlas.has_tile(at) and (only_one or _is_named(atlas, trained_on)):
				for place in atlas.get_alternative_tiles_count(at):
					_match(Vector4i(source, at.x, at.y, atlas.get_alternative_tile_id(at, place) | flips), id)


## The first match of a tile holds, and so does the first brush for an id.
func _match(tile: Vector4i, id: int) -> void:
	if id >= 0 and _ids.get_or_add(tile, id) == id:
		brushes.get_or_add(id, tile)
		variants.get_or_add(Vector2i(id, number_of(tile)), tile)


## Its editor id: a picture's tiles are numbered row by row.
func number_of(tile: Vector4i) -> int:
	if tile == EMPTY:
		return EMPTY_ID
	var atlas: TileSetAtlasSource = _tile_set.get_source(tile.x)
	return tile.z * maxi(1, atlas.get_atlas_grid_size().x) + tile.y


func _is_atlas(source: int) -> bool:
	return _tile_set.has_source(source) and _tile_set.get_source(source) is TileSetAtlasSource


static func _is_named(atlas: TileSetAtlasSource, title: String) -> bool:
	var picture := atlas.texture.resource_path.get_file().get_basename() if atlas.texture else ""
	return title and title in [atlas.resource_name, picture]
