extends RefCounted
## The maps from `tileloom generate -n 100 -o pack.json`. A shipped game needs only this script and that file.

const NO_NAMES := (
	"The TileSet names none of this pack's tiles in its custom data `tileloom`; name them, "
	+ "or if the model is layered, write scenes with `tileloom generate -o level.tscn`."
)

var _legend: Dictionary  # a tile's number, as text -> its name
var _maps: Array


func _init(pack: JSON) -> void:
	_legend = pack.data.legend
	_maps = pack.data.maps


func size() -> int:
	return _maps.size()


## Replaces the layer's cells with a map. The TileSet names its tiles in the custom data `tileloom`.
func paint(index: int, layer: TileMapLayer) -> void:
	var tiles := _named_tiles(layer.tile_set)
	var rows: Array = _maps[index]
	var names := _legend.values()
	if not names.any(func(named: String) -> bool: return tiles.has(named)):
		push_error(NO_NAMES)
		return
	var has_palette := names.any(func(named: String) -> bool: return names.count(named) > 1)
	layer.clear()
	for y in rows.size():
		for x: int in rows[y].size():
			var number := int(rows[y][x])
			var tile_name: String = _legend[str(number)]
			var tile: Variant = tiles.get([tile_name, number] if has_palette else tile_name, tiles.get(tile_name))
			if tile:  # a name that no tile has leaves its cells empty
				layer.set_cell(Vector2i(x, y), tile.source, tile.at)


## The first tile with each name, and with each name and number. Tiles are numbered row by row.
static func _named_tiles(tile_set: TileSet) -> Dictionary:
	var tiles := {}
	if tile_set.get_custom_data_layer_by_name("tileloom") < 0:
		return tiles
	for source: int in range(tile_set.get_source_count()).map(tile_set.get_source_id):
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		for index in atlas.get_tiles_count() if atlas else 0:
			var at := atlas.get_tile_id(index)
			var named: String = atlas.get_tile_data(at, 0).get_custom_data("tileloom")
			for key: Variant in [named, [named, at.y * atlas.get_atlas_grid_size().x + at.x]]:
				tiles.get_or_add(key, {"source": source, "at": at})
	return tiles
