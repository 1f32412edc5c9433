"""How much maps differ from each other."""

from collections.abc import Sequence

import numpy as np

from tileloom.maps import Grid
from tileloom.maps.measures import stacks
from tileloom_models.evaluation.patterns import pattern_distances

MOST_COMPARED = 300


def identity(grid: Grid) -> tuple[tuple[int, ...], bytes]:
    return grid.shape, grid.astype(np.int16).tobytes()


def distinct_share(grids: Sequence[Grid]) -> float:
    return len(set(map(identity, grids))) / len(grids)


def cell_difference(grids: Sequence[Grid]) -> float | None:
    """The mean share of cells in which a map differs from the next of its size. None if no two have one size."""
    shares = np.concatenate([(stack[1:] != stack[:-1]).mean((1, 2)) for _, stack in stacks(grids)])
    return float(shares.mean()) if len(shares) else None


def pattern_distance(grids: Sequence[Grid]) -> float | None:
    """The mean distance between two maps' 2x2 patterns, which neither size nor a shift by a cell changes."""
    distances = pattern_distances(grids[:MOST_COMPARED])
    return float(distances[np.triu_indices_from(distances, 1)].mean()) if len(grids) > 1 else None
