"""Which rules finished maps keep. The maps themselves are checked, by other code than that which enforces rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import binary_dilation

from tileloom.generate.canvas import Canvas
from tileloom.generate.generator import Generator
from tileloom.generate.request import Request
from tileloom.generate.rules.allowed_tiles import AllowedTiles
from tileloom.generate.rules.connectivity import Connectivity
from tileloom.generate.rules.counts import Counts
from tileloom.generate.rules.neighbours import Neighbours
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import count_pieces
from tileloom.maps.measures import count_values, stacks
from tileloom.maps.symmetry import images

ALL = "all rules"
MOST_COUNT_ROWS = 8


def satisfaction(grids: Sequence[Grid], request: Request, generator: Generator) -> dict[str, float]:
    """For each rule of the request, the model's default rules included, the share of maps that keep it."""
    broken: dict[str, Array] = defaultdict(lambda: np.zeros(len(grids), bool))
    for places, stack in stacks(grids):
        _, height, width = stack.shape
        canvas = generator.resolve(replace(request, height=height, width=width, like=None)).canvas
        for name, holds in check(stack, canvas).items():
            broken[name][places] = ~holds
    if not broken:
        return {}
    broken[ALL] = np.any(list(broken.values()), axis=0)
    return {name: float(1 - maps.mean()) for name, maps in broken.items()}


def check(stack: Array, canvas: Canvas) -> dict[str, Array]:
    """Whether each map of `stack` [maps, height, width] keeps each rule that is on."""
    request, tileset, holds = canvas.request, canvas.tileset, {}
    if canvas.find(Connectivity):
        holds["connected"] = count_pieces(tileset.walkable[stack]) <= 1
    counts, counted = count_values(stack, len(tileset)), canvas.find(Counts)
    within = {
        f"count of {tileset.names[tile]}": (bound.least <= counts[:, tile]) & (counts[:, tile] <= bound.most)
        for tile, bound in (counted.bounds if counted else {}).items()
    }
    holds |= within if len(within) <= MOST_COUNT_ROWS else {"counts": np.all(list(within.values()), axis=0)}
    if request.symmetry not in (None, "none"):
        holds["symmetry"] = (stack == np.stack(images(stack, str(request.symmetry)))).all((0, 2, 3))
    if request.source is not None or canvas.find(AllowedTiles):
        choices = np.array(canvas.choices, object)[canvas.cells]
        holds["allowed tiles"] = (choices >> stack.astype(object) & 1).astype(bool).all((1, 2))
    if canvas.find(Neighbours):
        holds["allowed neighbours"] = _neighbours_fit(stack, canvas)
    if request.entrance_distance:
        holds["entrance distance"] = np.array([_entrances_are_apart(grid, canvas) for grid in stack])
    return holds


def _neighbours_fit(stack: Array, canvas: Canvas) -> Array:
    """Two kept cells may touch whatever they are."""
    fits, is_kept = np.ones(len(stack), bool), canvas.kept != UNDRAWN
    steps = {"right": (np.s_[..., :-1], np.s_[..., 1:]), "below": (np.s_[..., :-1, :], np.s_[..., 1:, :])}
    for side, pairs in (canvas.tileset.neighbours or {}).items():
        here, there = steps[side]
        allowed = np.zeros((len(canvas.tileset),) * 2, bool)
        allowed[tuple(np.array(pairs, int).reshape(-1, 2).T)] = True
        fits &= (allowed[stack[here], stack[there]] | is_kept[here] & is_kept[there]).all((1, 2))
    return fits


def _entrances_are_apart(grid: Grid, canvas: Canvas) -> bool:
    walkable, entrances = canvas.tileset.walkable[grid], canvas.tileset.having("entrance")[grid]
    too_near = canvas.request.entrance_distance - 1
    for y, x in np.argwhere(entrances) if too_near else ():
        start = np.zeros_like(entrances)
        start[y, x] = True
        if (binary_dilation(start, iterations=too_near, mask=walkable) & entrances).sum() > 1:
            return False
    return bool(entrances.sum() >= 2)
