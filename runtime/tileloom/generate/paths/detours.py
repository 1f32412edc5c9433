"""Where to stand in the way of a path that is too short."""

import numpy as np

from tileloom.maps import Array, Cell
from tileloom.maps.connectivity import around

WAY_ROUND = 4  # cells that a barrier leaves at one end


def barrier(route: tuple[Cell, ...], missing: int, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """[height, width]: a straight line across the route, so long that going round it makes up the missing steps."""
    at = int(rng.integers(len(route) // 4, len(route) * 3 // 4 + 1))
    (x, y), before, after = route[at], route[max(at - 2, 0)], route[min(at + 2, len(route) - 1)]
    cells = np.zeros(shape, bool)
    is_upright = abs(after[0] - before[0]) >= abs(after[1] - before[1])
    line, middle = (cells[:, x], y) if is_upright else (cells[y], x)
    first, last = (0, len(line) - WAY_ROUND) if middle < len(line) / 2 else (WAY_ROUND, len(line))
    half = missing // 2 + 1
    line[max(middle - half, first) : min(middle + half + 1, last)] = True
    return cells


def fence(route: tuple[Cell, ...], shape: tuple[int, ...]) -> Array:
    """The cells two away from the route. If they are no road, no other road offers a short cut."""
    cells = np.zeros(shape, bool)
    cells[tuple(np.transpose(route)[::-1])] = True
    return around(cells, 2) & ~around(cells)
