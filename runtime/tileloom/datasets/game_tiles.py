"""Which of the game's own Tiled tiles each tile of a one-layer tile set is written as."""

from collections.abc import Sequence

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import EMPTY, LayeredMap
from tileloom.formats.sources import read_maps
from tileloom.formats.stacks.moved import missing_file
from tileloom.maps.editor_tiles import GameTile, GameTiles
from tileloom.maps.tileset import TileSet


def game_tiles_of(maps: Sequence[LayeredMap], tileset: TileSet, layer: str | None) -> GameTiles | None:
    """None unless these maps have every tile, from tilesets whose files are there."""
    single = [found for found in maps if len(found.content.layers) == 1]
    by_name: dict[str, GameTile | None] = {}
    for found in single:
        try:
            [grid] = read_maps(found.path, tileset, layer)
        except FileError:  # it was skipped
            continue
        content, cells = found.content, found.content.layers[0].cells
        if grid.shape != cells.shape or any(map(missing_file, content.tilesets)):
            continue
        for index in np.unique(grid).tolist():
            places, uses = np.unique(cells[grid == index], return_counts=True)
            by_name.setdefault(tileset.names[index], _game_tile(found, int(places[uses.argmax()])))
        if len(by_name) == len(tileset):
            return GameTiles(found.blank(), by_name, bool(found.collision))
    return None


def _game_tile(found: LayeredMap, place: int) -> GameTile | None:
    if place == EMPTY:
        return None
    tile = found.content.tiles[place]
    return GameTile(found.content.tilesets[tile.tileset], tile.number, tile.flips)
