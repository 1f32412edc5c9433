"""Masking part of a map, so that it can be drawn again."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import sides
from tileloom.maps.symmetry import images


def blame(canvas: Canvas, repair: int, rng: np.random.Generator) -> Array:
    """The dead ends' surroundings, wider at each repair, and whatever the rules add."""
    return _with_surroundings(canvas, canvas.grid == UNDRAWN, repair, rng)


def against_promises(canvas: Canvas, again: Canvas, rng: np.random.Generator) -> Array:
    """The cells whose tiles `again` does not allow, and their surroundings."""
    broken = np.array([drawn & ~allowed != 0 for drawn, allowed in zip(canvas.choices, again.choices, strict=True)])
    return _with_surroundings(canvas, broken[canvas.cells], 0, rng)


def with_promises(start: Canvas, canvas: Canvas) -> Canvas:
    """A copy of `start`, with what has been promised on `canvas`."""
    again = start.copy()
    again.promise_most(canvas.promised)
    return again


def _with_surroundings(canvas: Canvas, masked: Array, repair: int, rng: np.random.Generator) -> Array:
    for _ in range(2 + repair // 2):
        masked = masked | sides(masked, False).any(0)
    for rule in reversed(canvas.rules):  # a rule that starts earlier has the last word
        masked = rule.blame(canvas, masked, repair, rng)
    return masked


def blobs(start: Canvas, share: float, rng: np.random.Generator) -> Array:
    """A share of the cells that may change, in blobs: a lone cell would come back the same."""
    free = start.kept == UNDRAWN
    field: Array = rng.standard_normal(free.size).reshape(free.shape)
    for _ in range(4):
        field += sides(field, 0).sum(0)
    field = np.minimum.reduce(images(field, start.request.symmetry or "none"))
    highest = np.quantile(field[free], share, method="lower") if free.any() else 0
    return free & (field <= highest)


def reopened(start: Canvas, tiles: Grid, masked: Array, rng: np.random.Generator) -> Canvas:
    """A copy of `start` with `tiles` in the cells that are not masked, as far as the rules take them."""
    canvas, tileset = start.copy(), start.tileset
    staying = ~masked & (tiles != UNDRAWN) & (start.grid == UNDRAWN)
    cells, chosen = start.cells[staying], tiles[staying]
    # Open cells tell the walls what to leave joined, and the walls then decide how far apart entrances are.
    turn = np.select([tileset.having("wall")[chosen], tileset.having("entrance")[chosen]], [1, 2], 0)
    order = np.argsort(turn + rng.random(len(turn)))
    limits = [(cell, 1 << tile) for cell, tile in zip(cells[order].tolist(), chosen[order].tolist(), strict=True)]
    canvas.narrow_most(limits)
    return canvas
