"""What each tile is to Sokoban."""

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet

GROUND, BOX, GOAL, PLAYER = 1, 2, 4, 8  # a wall is 0
KIND_COUNT = 16
NEEDED = {"box": BOX, "goal": GOAL, "player": PLAYER}
BY_NAME = NEEDED | {"box-on-goal": BOX | GOAL, "player-on-goal": PLAYER | GOAL}
BY_GLYPH = {"$": BOX, ".": GOAL, "@": PLAYER, "*": BOX | GOAL, "+": PLAYER | GOAL}


def kinds_of(tileset: TileSet) -> Array:
    """By the tiles' names, or else by the usual glyphs."""
    kinds = np.zeros(len(tileset), np.int64)
    missing = []
    for name, kind in BY_NAME.items():
        try:
            kinds[tileset.select(name)] |= kind
        except RequestError:
            missing.append(name)
    if NEEDED.keys() & missing:
        if not {tile.glyph for tile in tileset.tiles} >= set("$.@"):
            raise RequestError("the puzzle sokoban needs tiles named box, goal and player, or the glyphs $ . and @")
        kinds = np.array([BY_GLYPH.get(tile.glyph, 0) for tile in tileset.tiles])
    return kinds | np.where(tileset.walkable | (kinds != 0), GROUND, 0)
