"""The built-in 16x16 art, tinted with each tile's colour."""

from functools import cache
from pathlib import Path

import numpy as np

from tileloom.maps import Array
from tileloom.maps.tileset import Tile, TileSet

SIZE = 16
# Each ink is a share of the tile's colour plus a share of white. `.` shows the ground.
INKS = {"k": (0.16, 0), "d": (0.55, 0), "s": (0.8, 0), "c": (1, 0), "l": (0.8, 0.2), "h": (0.5, 0.5), "w": (0.05, 0.95)}


@cache
def sprites() -> dict[str, list[str]]:
    blocks = (block.split() for block in Path(__file__).with_name("sprites.txt").read_text().split("\n\n"))
    return {name: rows for name, *rows in blocks}


def tile_art(tileset: TileSet) -> Array:
    """RGB [tiles, SIZE, SIZE, 3]. Things stand on the first tile that has the `floor` sprite."""
    ground = np.zeros((SIZE, SIZE, 3))
    for tile in [tile for tile in tileset.tiles if tile.sprite == "floor"][:1]:
        ground = _paint(tile, ground)
    return np.array([_paint(tile, ground) for tile in tileset.tiles]).round().astype(np.uint8)


def _paint(tile: Tile, ground: Array) -> Array:
    rows = np.array([list(row) for row in sprites().get(tile.sprite, ["c" * SIZE] * SIZE)])
    art = ground.copy()
    for ink, (colour, white) in INKS.items():
        art[rows == ink] = colour * np.array(tile.rgb) + white * 255
    return art
