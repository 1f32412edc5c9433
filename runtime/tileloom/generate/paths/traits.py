"""What a tile offers the player, as bits. A move's need of a cell is such bits too, all of which the tile must have."""

from collections.abc import Sequence

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps import Array
from tileloom.maps.movement import Movement
from tileloom.maps.tileset import TileSet

OPEN = 1  # the player can be in it, alive, and go on
UP, DOWN, LEFT, RIGHT = 2, 4, 8, 16  # it can be entered going that way
FLOOR = 32  # it can be stood on
HOLD = 64  # the player does not fall while in it
CLIMB = 128
ON = 256  # it is one of the tiles that the path keeps to
TOUCHED = UP | DOWN | LEFT | RIGHT  # without OPEN: the player gets to it, and stays outside
FREE = OPEN | TOUCHED

FROM_ABOVE = {
    "wall": FLOOR,
    "hazard": 0,
    "ledge-up": OPEN | UP,
    "ledge-down": OPEN | DOWN,
    "ledge-left": OPEN | LEFT,
    "ledge-right": OPEN | RIGHT,
}
FROM_THE_SIDE = FROM_ABOVE | {
    "ladder": FREE | FLOOR | HOLD | CLIMB,
    "rope": FREE | HOLD,
    "platform": (FREE & ~DOWN) | FLOOR,
}


def going(across: int, down: int) -> int:
    """What a step in that direction needs of the cell that it enters."""
    need = 0
    if across:
        need |= RIGHT if across > 0 else LEFT
    if down:
        need |= DOWN if down > 0 else UP
    return need


def traits_of(
    tileset: TileSet,
    movement: Movement,
    on: Sequence[str] = (),
    starts: Array | bool = False,
    goals: Array | bool = False,
) -> Array:
    """[tiles]. The player can come out of a solid tile of `starts`, and get to one of `goals`, but not through it."""
    roles = np.array([tile.role for tile in tileset.tiles], object)
    if "solid" in movement.tiles:
        roles[roles == "wall"] = "floor"
    for role, names in movement.tiles.items():
        roles[tiles_named(tileset, names)] = "wall" if role == "solid" else role
    by_role = FROM_THE_SIDE if movement.gravity else FROM_ABOVE
    traits = np.array([by_role.get(role, FREE) for role in roles])
    traits[goals & (roles == "wall")] |= TOUCHED
    traits[starts & (roles == "wall")] |= FREE
    traits[tileset.select(on) | starts | goals if on else slice(None)] |= ON
    return traits


def tiles_named(tileset: TileSet, names: Sequence[str]) -> Array:
    """A glyph that the model lacks is passed over, since a movement lists those of the whole game."""
    glyphs = [name for name in names if len(name) == 1]
    if glyphs and tileset.stacks:
        raise RequestError(f"the movement names the glyph {glyphs[0]!r}, and layered maps have none; name its tiles")
    by_glyph = np.array([tile.glyph in glyphs for tile in tileset.tiles])
    return by_glyph | tileset.select([name for name in names if len(name) != 1])
