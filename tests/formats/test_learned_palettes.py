from dataclasses import replace

import numpy as np
import pytest

from tileloom.formats.palettes.file import write_palette
from tileloom.formats.palettes.learning import load_palette
from tileloom.formats.tiles_toml import read_tileset, write_tileset
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.game_rules import GameRules
from tileloom.maps.tileset import Tile, TileSet

TILES = TileSet(
    (
        Tile("floor", ".", editor=EditorTiles((0,))),
        Tile("wall", "#", "wall", editor=EditorTiles((1,))),
        Tile("stairs", "E", "entrance", editor=EditorTiles((2,))),
    )
)


@pytest.mark.parametrize(
    ("stairs", "inside"),
    [([(1, 1), (3, 3)], True), ([(1, 1), (0, 2)], False), ([(2, 4), (2, 2)], False), ([None, None], False)],
)
def test_stairs_stay_inside_if_the_maps_have_some_and_none_on_the_border(tmp_path, stairs, inside):
    for number, cell in enumerate(stairs):
        grid = np.eye(5, dtype=int)
        if cell:
            grid[cell] = 2
        np.savetxt(tmp_path / f"{number}.csv", grid, "%d", ",")
    assert load_palette([tmp_path], TILES).game.stairs_inside is inside


@pytest.mark.parametrize("inside", [True, False])
def test_stairs_inside_survives_every_file(tmp_path, inside):
    tileset, path = replace(TILES, game=GameRules(stairs_inside=inside)), tmp_path / "tiles.toml"
    assert TileSet.from_dict(tileset.to_dict()) == tileset
    write_tileset(path, tileset)
    assert read_tileset(path) == tileset
    write_palette(path, tileset)
    assert load_palette([path], replace(TILES, game=GameRules(stairs_inside=not inside))).game.stairs_inside is inside
