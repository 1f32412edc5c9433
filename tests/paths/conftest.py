import numpy as np
import pytest

from player import SIGNS
from tileloom import Generator
from tileloom.engine.counted import Counted
from tileloom.generate.profile import Profile, Sampling
from tileloom.maps.game_rules import GameRules
from tileloom.maps.tileset import Tile, TileSet

ROLES = {sign: role for role, sign in SIGNS.items()} | {".": "floor", "$": "item", "@": "entrance", ":": "floor"}
NAMES = {"$": "gold", "@": "start", ":": "road"}


def learned(levels, movement=None):
    """A generator that draws like these levels, which are rows of the signs in player.py."""
    signs = sorted({sign for rows in levels for row in rows for sign in row})
    tiles = tuple(Tile(NAMES.get(sign, ROLES[sign]), sign, ROLES[sign]) for sign in signs)
    grids = tuple(np.array([[signs.index(sign) for sign in row] for row in rows]) for rows in levels)
    tileset = TileSet(tiles, game=GameRules(movement=movement))
    height, width = grids[0].shape
    return Generator(Profile(tileset, width, height, examples=grids, sampling=Sampling(6)), Counted())


def scattered(ground, pieces, seed):
    """Levels of 30x14 with such a bottom, and with the pieces all over them, whether they can be finished or not."""
    rng = np.random.default_rng(seed)
    levels = []
    for _ in range(4):
        cells = np.full((14, 30), ".")
        cells[-1] = ground
        for piece in pieces:
            rows = np.array([list(row) for row in piece.split()])
            y, x = rng.integers(15 - len(rows)), rng.integers(31 - rows.shape[1])
            cells[y : y + len(rows), x : x + rows.shape[1]] = rows
        levels.append(["".join(row) for row in cells])
    return levels


@pytest.fixture(scope="session")
def caves():
    pieces = ["#####", "### ###", "# # # #", "====", "!! ##", "H H H H H", "-----", ".$. ###"] * 3 + [".@. ###"]
    return learned(scattered("#", pieces, 0))


@pytest.fixture(scope="session")
def fields():
    pieces = ["#######", "# # # # # #", "!!! !!!", "vvvvv", "< < <", "::::::", ": : : :", "$"] * 3 + ["@"]
    return learned(scattered(".", pieces, 1))


@pytest.fixture(scope="session")
def learn():
    return learned
