"""A proposer that needs no training. It counts what the example has in the places that are most like a cell's own."""

import numpy as np

from tileloom.engine.batching import Capacity, Feeds
from tileloom.maps import Array

REACH = 2
OFFSETS = [(y, x) for y in range(-REACH, REACH + 1) for x in range(-REACH, REACH + 1) if 0 < abs(y) + abs(x) <= REACH]
BESIDE, FARTHER = 1.5, 0.6  # what each neighbour that matches adds to the logarithm of a place's weight
BEARINGS = 2.0  # how much it takes from that to lie elsewhere in its map
UNSEEN = 1e-3  # the weight of a tile that the example lacks
UNKNOWN = -1  # matches nothing
CELLS_AT_ONCE = 256


class Counted:
    """It stands where a network would, and answers the same feeds."""

    device = "cpu"
    capacity = Capacity(1, 1)

    def forward(self, feeds: Feeds) -> Array:
        """Logits [1, cells, tiles]."""
        [tokens], [example], [cells], tiles = feeds["tokens"], feeds["example"], feeds["cells"], feeds["mix"].shape[1]
        places = np.flatnonzero(example < tiles)
        places = places[np.argsort(example.flat[places], kind="stable")]
        kinds, starts = np.unique(example.flat[places], return_index=True)
        there = _neighbours(example, places, outside=tiles)  # [offsets, places]
        here = _neighbours(np.where(tokens == tiles, UNKNOWN, tokens), cells, UNKNOWN)  # [offsets, cells]
        bearings_here = feeds["bearings"][0] * BEARINGS
        bearings_there = feeds["example_bearings"].reshape(example.size, -1)[places] * BEARINGS
        is_beside = np.abs(OFFSETS).sum(1) == 1

        counts = np.full((len(cells), tiles), UNSEEN, np.float32)
        for first in range(0, len(cells), CELLS_AT_ONCE):
            rows = slice(first, first + CELLS_AT_ONCE)
            matches = here[:, rows, None] == there[:, None]  # [offsets, cells, places]
            beside, farther = matches[is_beside].sum(0, np.uint8), matches[~is_beside].sum(0, np.uint8)
            apart = (bearings_there**2).sum(1) - 2 * bearings_here[rows] @ bearings_there.T  # squared, less a constant
            apart -= apart.min(1, keepdims=True)
            weights = np.exp(beside * np.float32(BESIDE) + farther * np.float32(FARTHER) - apart)
            counts[rows, kinds] += np.add.reduceat(weights, starts, axis=1)
        return np.log(counts)[None]

    forward_alone = forward

    def encode_style(self, tokens: Array, needed: bool) -> Array | None:
        return None


def _neighbours(grid: Array, cells: Array, outside: int) -> Array:
    padded = np.full(np.add(grid.shape, 2 * REACH), outside, np.int16)
    padded[REACH:-REACH, REACH:-REACH] = grid
    y, x = np.divmod(cells, grid.shape[1])
    down, across = np.array(OFFSETS).T[:, :, None] + REACH
    return padded[y + down, x + across]
