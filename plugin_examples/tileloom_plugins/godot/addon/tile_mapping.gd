@tool
extends RefCounted
## Which of a TileSet's tiles stand for which of the model's.
## A tile is a Vector4i: its source, its atlas coordinates and its alternative.

const DATA := "tileloom"
const EMPTY := Vector4i(-1, -1, -1, -1)
const EMPTY_ID := -1
const FLIPS := (
	TileSetAtlasSource.TRANSFORM_FLIP_H | TileSetAtlasSource.TRANSFORM_FLIP_V | TileSetAtlasSource.TRANSFORM_TRANSPOSE
)
enum { BY_DATA, BY_ID }

var names: Array[String] = []
var ids := {}  ## tile -> the model's id
var brushes := {}  ## the model's id -> the tile to write
var background := -1  ## The model's id for an empty cell that stays empty.

var _ranks := {}  # the model's id -> how well its brush matches; lower is better
var _by_editor_id := {}  # a Tiled tile id -> the model's id and a rank
var _tile_set: TileSet


## `tileset` is from the model's description. Of tiles that match equally well, those in `used_sources` are written.
func _init(tileset: Dictionary, layer: TileMapLayer, used_sources: Array) -> void:
	_tile_set = layer.tile_set
	for tile: Dictionary in tileset.tiles:
		var editor_ids: Array = tile.get("editor_ids", [])
		for place in editor_ids.size():
			_by_editor_id[int(editor_ids[place])] = Vector2i(names.size(), BY_ID + place)
		if background < 0 and tile.role == "wall":  # without a tile of its own, nothing can walk on an empty cell
			background = names.size()
		names.append(tile.name)

	_match(EMPTY, str(layer.get_meta(DATA, "")), EMPTY_ID)
	background = ids.get(EMPTY, background)
	for source_id: int in used_sources + range(_tile_set.get_source_count()).map(_tile_set.get_source_id):
		if _tile_set.has_source(source_id) and _tile_set.get_source(source_id) is TileSetAtlasSource:
			_match_atlas(source_id, tileset.get("editor_tileset", ""))


static func tile_at(layer: TileMapLayer, cell: Vector2i) -> Vector4i:
	var at := layer.get_cell_atlas_coords(cell)
	return Vector4i(layer.get_cell_source_id(cell), at.x, at.y, layer.get_cell_alternative_tile(cell) & ~FLIPS)


func list_names() -> String:
	return ", ".join(names.slice(0, 12)) + (", ..." if names.size() > 12 else "")


func _match_atlas(source_id: int, trained_on: String) -> void:
	var atlas: TileSetAtlasSource = _tile_set.get_source(source_id)
	var picture := atlas.texture.resource_path.get_file().get_basename() if atlas.texture else ""
	var by_id := trained_on and (_tile_set.get_source_count() == 1 or trained_on in [atlas.resource_name, picture])
	var columns := atlas.get_atlas_grid_size().x
	for index in atlas.get_tiles_count():
		var at := atlas.get_tile_id(index)
		for place in atlas.get_alternative_tiles_count(at):
			var alternative := atlas.get_alternative_tile_id(at, place)
			var named := _name_in(atlas.get_tile_data(at, alternative))
			named = named if named else _name_in(atlas.get_tile_data(at, 0))
			_match(Vector4i(source_id, at.x, at.y, alternative), named, at.y * columns + at.x if by_id else null)


func _name_in(data: TileData) -> String:
	var value: Variant = data.get_custom_data(DATA) if _tile_set.get_custom_data_layer_by_name(DATA) >= 0 else null
	return "" if value == null else str(value)


func _match(tile: Vector4i, named: String, editor_id: Variant) -> void:
	var found: Vector2i = Vector2i(names.find(named), BY_DATA) if named else _by_editor_id.get(editor_id, -Vector2i.ONE)
	if found.x < 0:
		return
	ids[tile] = found.x
	if found.y < _ranks.get(found.x, INF):
		_ranks[found.x] = found.y
		brushes[found.x] = tile
