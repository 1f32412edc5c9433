"""Comparing maps by the small squares of tiles that they are made of."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import jensenshannon

from tileloom.maps import Array, Grid

MIXER = np.uint64(0x9E3779B97F4A7C15)  # nine tiles of a large set do not fit in 64 bits, so patterns are hashed


def pattern_counts(grids: Sequence[Grid], side: int) -> csr_array:
    """How often each map has each `side` x `side` pattern that any of them has: [maps, patterns]."""
    codes = [patch_codes(grid, side, side) for grid in grids]
    distinct, columns = np.unique(np.concatenate(codes), return_inverse=True)
    rows = np.repeat(np.arange(len(grids)), [len(part) for part in codes])
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(grids), len(distinct)))


def divergence(first: Sequence[Grid], second: Sequence[Grid], side: int) -> float:
    """The Jensen-Shannon divergence in bits: 0 for the same mix of patterns, and 1 for none in common."""
    counts = pattern_counts([*first, *second], side)
    return float(jensenshannon(counts[: len(first)].sum(0), counts[len(first) :].sum(0), base=2) ** 2)


def pattern_distances(grids: Sequence[Grid], side: int = 2) -> Array:
    """The Hellinger distance, from 0 to 1, between the patterns of every two maps: [maps, maps]."""
    counts = pattern_counts(grids, side)
    roots = (counts / counts.sum(1)[:, None]).sqrt()
    return np.sqrt((1 - (roots @ roots.T).toarray()).clip(0))


def patch_codes(grid: Grid, rows: int, columns: int) -> Array:
    """A number for each patch of that size, row by row. Equal patches have equal numbers."""
    height, width = max(0, len(grid) - rows + 1), max(0, grid.shape[1] - columns + 1)
    tiles, codes = grid.astype(np.uint64), np.zeros((height, width), np.uint64)
    for y, x in np.ndindex(rows, columns):
        codes = codes * MIXER + tiles[y : y + height, x : x + width]
    return codes.ravel()
