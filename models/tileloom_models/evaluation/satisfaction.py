"""Which rules finished maps keep. The maps themselves are checked, by other code than that which enforces rules."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_dilation

from tileloom.generate.profile import Profile
from tileloom.generate.region import kept_cells
from tileloom.generate.request import Request
from tileloom.generate.rules import Rules, build_rules, stated_levels
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import count_pieces
from tileloom.maps.measures import count_values, stacks
from tileloom.maps.symmetry import images

ALL = "all rules"
MOST_COUNT_ROWS = 8


def satisfaction(grids: Sequence[Grid], request: Request, profile: Profile) -> dict[str, float]:
    """For each rule of the request, the model's default rules included, the share of maps that keep it."""
    levels = stated_levels(request, profile)
    kept = None if request.source is None else kept_cells(request, profile)[1]
    broken: dict[str, Array] = defaultdict(lambda: np.zeros(len(grids), bool))
    for places, stack in stacks(grids):
        rules = build_rules(request, profile, np.full(stack.shape[1:], UNDRAWN) if kept is None else kept, levels)
        for name, holds in check(stack, rules).items():
            broken[name][places] = ~holds
    if not broken:
        return {}
    broken[ALL] = np.any(list(broken.values()), axis=0)
    return {name: float(1 - maps.mean()) for name, maps in broken.items()}


def check(stack: Array, rules: Rules) -> dict[str, Array]:
    """Whether each map of `stack` [maps, height, width] keeps each rule that is on."""
    tileset, holds = rules.tileset, {}
    if rules.connected:
        holds["connected"] = count_pieces(tileset.walkable[stack]) <= 1
    counts = count_values(stack, len(tileset))
    within = {
        f"count of {tileset.names[tile]}": (bound.least <= counts[:, tile]) & (counts[:, tile] <= bound.most)
        for tile, bound in rules.bounds.items()
    }
    holds |= within if len(within) <= MOST_COUNT_ROWS else {"counts": np.all(list(within.values()), axis=0)}
    if rules.symmetry != "none":
        holds["symmetry"] = (stack == np.stack(images(stack, rules.symmetry))).all((0, 2, 3))
    if rules.narrowed_by:
        holds["allowed tiles"] = (rules.choices >> stack.astype(object) & 1).astype(bool).all((1, 2))
    if rules.neighbours:
        holds["allowed neighbours"] = _neighbours_fit(stack, rules)
    if rules.entrance_distance:
        holds["entrance distance"] = np.array([_entrances_are_apart(grid, rules) for grid in stack])
    return holds


def _neighbours_fit(stack: Array, rules: Rules) -> Array:
    """Two kept cells may touch whatever they are."""
    fits, is_kept = np.ones(len(stack), bool), rules.kept != UNDRAWN
    steps = {"right": (np.s_[..., :-1], np.s_[..., 1:]), "below": (np.s_[..., :-1, :], np.s_[..., 1:, :])}
    for side, pairs in (rules.tileset.neighbours or {}).items():
        here, there = steps[side]
        allowed = np.zeros((len(rules.tileset),) * 2, bool)
        allowed[tuple(np.array(pairs, int).reshape(-1, 2).T)] = True
        fits &= (allowed[stack[here], stack[there]] | is_kept[here] & is_kept[there]).all((1, 2))
    return fits


def _entrances_are_apart(grid: Grid, rules: Rules) -> bool:
    walkable, entrances = rules.tileset.walkable[grid], rules.tileset.having("entrance")[grid]
    too_near = rules.entrance_distance - 1
    for y, x in np.argwhere(entrances) if too_near else ():
        start = np.zeros_like(entrances)
        start[y, x] = True
        if (binary_dilation(start, iterations=too_near, mask=walkable) & entrances).sum() > 1:
            return False
    return True
