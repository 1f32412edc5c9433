"""What a set of maps says about its game, besides what the network learns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tileloom.generate.priors import usual_profile
from tileloom.generate.profile import MAPS_FOR_COUNT_RULES, Profile
from tileloom.maps import Grid
from tileloom.maps.measures import measure
from tileloom.maps.tileset import TileSet
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.maskgit.levels import fit_conditions
from tileloom_models.maskgit.style import VIEWS
from tileloom_models.turns import turn, turns

MAX_WINDOW = 20
MAX_RECORDS, MAX_RECORD_COUNTS = 1500, 40_000
TWIN = 0.45  # of the usual difference between two maps
COMPARED_CELLS = 256


def fit_profile(grids: Sequence[Grid], tileset: TileSet, config: NetworkConfig, window: int = MAX_WINDOW) -> Profile:
    sides = sorted(max(grid.shape) for grid in grids)
    window = min(window, max(sides[len(sides) * 9 // 10], 8))
    return replace(
        usual_profile(grids, tileset),
        window=window,
        period=_period(grids, tileset) if sides[len(sides) // 2] > window else None,
        conditions=fit_conditions(measure(grids, tileset), tileset),
        style_slots=VIEWS * config.style_slots,
        style_codes=config.style_codes,
    )


def maps_to_record(grids: Sequence[Grid], tileset: TileSet) -> list[Grid]:
    """The maps whose summaries new maps borrow from.

    A network learns a layout by heart if the maps repeat it, and would draw it again from one of their summaries.
    So maps with a near twin are left out, unless most have one.
    """
    grids = list(grids[: min(MAX_RECORDS, MAX_RECORD_COUNTS // len(tileset))])
    by_shape = defaultdict(list)
    for index, grid in enumerate(grids):
        by_shape[grid.shape].append(index)
    twinned = set()
    for shape, members in by_shape.items():
        stack = np.array([grids[index] for index in members], np.min_scalar_type(len(tileset)))
        cells = np.random.default_rng(0).permutation(stack[0].size)[:COMPARED_CELLS]
        views = [turn(stack, how) for how in turns(tileset.flips) if turn(stack, how).shape[1:] == shape]
        bank = np.array([view.reshape(len(stack), -1).T[cells] for view in views])  # [turns, cells, maps]
        for row, index in enumerate(members):
            differences = np.delete((bank != bank[0, :, row, None]).sum(1, np.uint16).min(0), row)
            if len(differences) and differences.min() < TWIN * np.median(differences):
                twinned.add(index)
    return grids if 2 * len(twinned) > len(grids) else [grid for i, grid in enumerate(grids) if i not in twinned]


def _period(grids: Sequence[Grid], tileset: TileSet) -> tuple[int, int] | None:
    """The size that all maps are multiples of. Windows that know their place in it agree on where rooms lie."""
    rows, columns = np.gcd.reduce([grid.shape for grid in grids]).tolist()
    if "diagonal" in tileset.flips:
        rows = columns = int(np.gcd(rows, columns))
    return (rows, columns) if len(grids) >= MAPS_FOR_COUNT_RULES and max(rows, columns) > 2 else None
