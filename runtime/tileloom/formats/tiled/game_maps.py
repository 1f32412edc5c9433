"""New one-layer Tiled maps that refer to the game's own tilesets."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tileloom.formats.layered import EMPTY, EditorTile, Layers
from tileloom.formats.tiled.layered import new_map
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.editor_tiles import GameTiles
from tileloom.maps.stacks import Setup
from tileloom.maps.tileset import TileSet


def game_map_files(target: Path, grid: Grid, tileset: TileSet, game: GameTiles) -> dict[Path, bytes]:
    tiles: list[EditorTile] = []
    tilesets: list[Setup] = []
    cells, drawn = np.full(grid.shape, EMPTY), grid != UNDRAWN
    for index in np.unique(grid[drawn]).tolist():
        if tile := game.by_name[tileset.names[index]]:
            if tile.tileset not in tilesets:
                tilesets.append(tile.tileset)
            cells[grid == index] = len(tiles)
            tiles.append(EditorTile(tilesets.index(tile.tileset), tile.number, tile.flips))
    solid = tileset.having("wall")[grid] & drawn & game.has_collision
    blank = new_map(game.blank, grid.shape[1], grid.shape[0], target)
    [layer] = blank.content.layers
    return blank.rewritten(Layers([replace(layer, cells=cells)], tiles, tilesets, solid), drawn, target)
