"""Large maps cut into pieces, so that a few long levels still give many samples."""

import numpy as np

from tileloom.maps import Grid

SIDE = 16


def pieces_of(grid: Grid) -> list[Grid]:
    """In reading order, never overlapping, and reaching both ends. A side too short for two pieces stays whole."""
    rows, columns = map(_spans, grid.shape)
    return [grid[down, across] for down in rows for across in columns]


def _spans(length: int) -> list[slice]:
    if length < 2 * SIDE:
        return [slice(None)]
    return [slice(start, start + SIDE) for start in np.linspace(0, length - SIDE, length // SIDE).astype(int)]
