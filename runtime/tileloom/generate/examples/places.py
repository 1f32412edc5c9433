"""Where patches go: outwards from one spot, so that each can carry on what is drawn beside it."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.maps import UNDRAWN, Array

LEAST_SIDE, MOST_SIDE = 3, 8  # of a patch; within them, a quarter of the map's
RIM_SHARE = 12  # a rim is at most one part in so many of the map's shorter side


def places(canvas: Canvas, gap: int, rng: np.random.Generator) -> list[Array]:
    """Squares of cells. Smaller ones follow, for where no large patch has fitted.

    Up to `gap` cells between them, and at the map's rim, are left to be drawn cell by cell.
    """
    shape, undrawn = np.array(canvas.kept.shape), np.argwhere(canvas.grid == UNDRAWN)
    if not len(undrawn):
        return []
    size = min(int(np.clip(np.sqrt(shape.prod()) / 4, LEAST_SIDE, MOST_SIDE)), *shape.tolist())
    rim = min(gap, shape.min() // RIM_SHARE)
    first, end = np.maximum(undrawn.min(0), rim), np.minimum(undrawn.max(0) + 1, shape - rim)
    spot = first + (end - first) * rng.uniform(0.25, 0.75, 2)
    squares = []
    for side in (size, size * 2 // 3):
        if side >= LEAST_SIDE:
            tops, lefts = (_starts(first[axis], end[axis], side, gap, shape[axis]) for axis in (0, 1))
            corners = np.array([(top, left) for top in tops for left in lefts])
            nearest_first = corners[np.argsort(np.abs(corners + side / 2 - spot).sum(1))]
            squares += [canvas.cells[top : top + side, left : left + side] for top, left in nearest_first]
    return squares


def _starts(first: int, end: int, side: int, gap: int, length: int) -> Array:
    """Along one axis of the map, for squares that are spread from `first` to `end`."""
    count = max(0, end - side - first - 1) // (side + gap) + 2
    return np.unique(np.linspace(first, end - side, count).astype(int).clip(0, length - side))
