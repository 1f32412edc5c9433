"""Finishing a map whose last cells no tile fits, by masking the cells to blame and drawing them again."""

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.unmasking import Asking, Unmasking
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import sides
from tileloom.maps.symmetry import images

ROUNDS = 16
STEPS = 3
SCATTERED = 8  # cells masked anywhere, for each missing tile and round so far


def complete(start: Canvas, unmasking: Unmasking) -> Asking[Grid]:
    """A whole map that keeps the rules, after at most ROUNDS repairs."""
    canvas = start.copy()
    blamed = yield from unmasking.run(canvas, unmasking.sampling.steps)
    for round_ in range(ROUNDS):
        if not len(canvas.undrawn()):
            break
        owed = _owed(canvas)
        canvas = _without(_blame(canvas, round_, unmasking.rng), canvas.grid, start)
        blamed = yield from unmasking.run(canvas, STEPS + round_ // 4, owed)
    if len(stuck := canvas.undrawn()):
        raise RuleError(
            f"no map was found that keeps {' and '.join(blamed[:4])}: no tile fits the cell at"
            f" {canvas.spell(stuck[0])}; loosen a rule or draw a larger area"
        )
    return canvas.grid


def _owed(canvas: Canvas) -> dict[int, tuple[int, Array]]:
    """How many of each tile are missing, and the cells that did not have it: where it was, it makes up nothing."""
    missing = {tile: bound.least - int((canvas.tiles == tile).sum()) for tile, bound in canvas.rules.bounds.items()}
    return {tile: (count, canvas.tiles != tile) for tile, count in missing.items() if count > 0}


def _blame(canvas: Canvas, round_: int, rng: np.random.Generator) -> Array:
    """The stuck cells' surroundings, wider each round. A count can be made up anywhere, so others are added."""
    rules, grid = canvas.rules, canvas.grid
    masked = stuck = grid == UNDRAWN
    for _ in range(1 + round_ // 2):
        masked = masked | sides(masked, False).any(0)
    if rules.bounds:
        share = SCATTERED * (round_ + 1) * stuck.sum() / (rules.kept == UNDRAWN).sum()
        masked = masked | (rng.random(grid.shape) < min(share, 0.1 + 0.03 * round_))
        # A rare tile may sit just where another one has to go.
        for tile in rules.bounds:
            if (holding := grid == tile).sum() <= SCATTERED:
                masked |= holding & (rng.random(grid.shape) < 0.5)
    return np.logical_or.reduce(images(masked, rules.symmetry))


def _without(masked: Array, grid: Grid, start: Canvas) -> Canvas:
    """`start`, with the drawn cells of `grid` that are not masked."""
    canvas, tileset = start.copy(), start.rules.tileset
    again = ~masked & (start.grid == UNDRAWN)
    cells, tiles = start.cells[again], grid[again]
    # Open cells tell the walls what to leave joined, and the walls then hold the entrances apart.
    order = np.argsort(tileset.having("wall")[tiles] + 2 * tileset.having("entrance")[tiles], kind="stable")
    for cell, tile in zip(cells[order].tolist(), tiles[order].tolist(), strict=True):
        canvas.place(cell, tile)
    return canvas
