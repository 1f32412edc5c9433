extends RefCounted
## The maps from `tileloom generate -n 100 -o pack.json`. A shipped game needs only this script and that file.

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
	layer.clear()
	for y in rows.size():
		for x: int in rows[y].size():
			var tile_name: String = _legend[str(int(rows[y][x]))]
			if tiles.has(tile_name):  # a name that no tile has leaves its cells empty
				layer.set_cell(Vector2i(x, y), tiles[tile_name].source, tiles[tile_name].at)


static func _named_tiles(tile_set: TileSet) -> Dictionary:
	var tiles := {}
	for source: int in range(tile_set.get_source_count()).map(tile_set.get_source_id):
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		for index in atlas.get_tiles_count() if atlas else 0:
			var at := atlas.get_tile_id(index)
			tiles.get_or_add(atlas.get_tile_data(at, 0).get_custom_data("tileloom"), {"source": source, "at": at})
	return tiles
