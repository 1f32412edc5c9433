"""Which conditions a set of maps can teach, and where their levels are cut."""

import numpy as np

from tileloom.maps import Array
from tileloom.maps.conditions import OUTER_WALL, OUTER_WALL_SHARE, SYMMETRY, Condition, values_of
from tileloom.maps.measures import Measures
from tileloom.maps.tileset import TileSet

THIRDS = ("low", "medium", "high")


def fit_conditions(measures: Measures, tileset: TileSet) -> tuple[Condition, ...]:
    """The conditions that these maps can teach: those whose measure varies among them."""
    conditions = []
    if measures.symmetry.any():
        conditions.append(SYMMETRY)
    if 0 < (measures.outer_wall > OUTER_WALL_SHARE).mean() < 1:
        conditions.append(OUTER_WALL)
    for name in ("rooms", "branches", *(tile.name for tile in tileset.tiles if tile.density)):
        if cuts := _thirds(values_of(name, measures, tileset)):
            conditions.append(Condition(name, THIRDS, cuts))
    return tuple(conditions)


def _thirds(values: Array) -> tuple[float, ...]:
    """Two cuts, each between two values that occur, that come nearest to three equal groups."""
    distinct, repeats = np.unique(values, return_counts=True)
    if len(distinct) < 3:
        return ()
    below = np.cumsum(repeats)[:-1] / len(values)
    first = int(np.abs(below[:-1] - 1 / 3).argmin())
    second = first + 1 + int(np.abs(below[first + 1 :] - 2 / 3).argmin())
    return tuple(float(distinct[at : at + 2].mean()) for at in (first, second))
