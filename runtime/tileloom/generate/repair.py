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
        if not len(canvas.undrawn()) or canvas.patience < 0:
            break
        if canvas.distance_rule in blamed and round_ % 2 == 0:
            canvas, owed = _without_entrances(canvas, start, unmasking.rng)
        else:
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
    return masked


def _without_entrances(
    canvas: Canvas, start: Canvas, rng: np.random.Generator
) -> tuple[Canvas, dict[int, tuple[int, Array]]]:
    """Mask the entrances and many open cells, but no wall, since a masked wall holds nothing apart.

    The entrances are then owed, remote cells first: from there, the rest of the map is farthest.
    """
    grid, tileset = canvas.grid, canvas.rules.tileset
    masked = tileset.walkable[grid] & (rng.random(grid.shape) < 0.6) | tileset.having("entrance")[grid]
    remoteness = np.ones(len(canvas.tiles))
    for cell, distance in canvas.walk(int(rng.choice(canvas.undrawn())), canvas.may_be_open):
        remoteness[cell] += float(distance) ** 16
    canvas = _without(masked, grid, start)
    owed = {tile: count for tile, (count, _) in _owed(canvas).items() if canvas.entrances >> tile & 1}
    return canvas, {tile: (count, remoteness) for tile, count in owed.items()}


def _without(masked: Array, grid: Grid, start: Canvas) -> Canvas:
    """`start`, with the drawn cells of `grid` that are not masked."""
    canvas, tileset = start.copy(), start.rules.tileset
    again = ~np.logical_or.reduce(images(masked | (grid == UNDRAWN), start.rules.symmetry)) & (start.grid == UNDRAWN)
    cells, tiles = start.cells[again], grid[again]
    # Open cells tell the walls what to leave joined, and the walls then hold the entrances apart.
    order = np.argsort(tileset.having("wall")[tiles] + 2 * tileset.having("entrance")[tiles], kind="stable")
    for cell, tile in zip(cells[order].tolist(), tiles[order].tolist(), strict=True):
        canvas.place(cell, tile)
    return canvas
