"""How near maps come to the ones that a model learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tileloom.maps import Array, Grid
from tileloom.maps.measures import stacks
from tileloom.maps.tileset import TileSet
from tileloom_models.evaluation.pieces import pieces_of
from tileloom_models.turns import turn, turns

BLANK_SHARE = 0.9  # of one tile: open sky or solid rock matches any level, and is no sign of copying
PAIRS_AT_ONCE = 2**18


@dataclass(frozen=True)
class Match:
    difference: float  # the share of cells that differ
    piece: Grid  # turned to lie as the original does
    original: Grid


def nearest_matches(grids: Sequence[Grid], corpus: Sequence[Grid], tileset: TileSet) -> list[Match]:
    """For each map, or each piece of a large one, the nearest part of the corpus at any offset and allowed turn.

    The nearest match comes first. A piece that fits inside no map of the corpus has none.
    """
    small = np.min_scalar_type(len(tileset) - 1)
    pieces = [
        piece.astype(small) for grid in grids for piece in pieces_of(grid) if piece.size == grid.size or _busy(piece)
    ]
    hows = turns(tileset.flips)
    turned = [turn(piece, how) for piece in pieces for how in hows]
    originals = [stack for _, stack in stacks([grid.astype(small) for grid in corpus])]
    best: dict[int, Match] = {}
    for places, queries in stacks(turned):
        height, width = queries.shape[1:]
        for stack in originals:
            if stack.shape[1] < height or stack.shape[2] < width:
                continue
            for place, (same, index, y, x) in zip(places, _search(queries, stack), strict=True):
                piece, difference = place // len(hows), (height * width - same) / (height * width)
                if piece not in best or difference < best[piece].difference:
                    best[piece] = Match(difference, turned[place], stack[index, y : y + height, x : x + width])
    return sorted(best.values(), key=lambda match: match.difference)


def _busy(piece: Grid) -> bool:
    return np.bincount(piece.ravel()).max() < BLANK_SHARE * piece.size


def _search(queries: Array, stack: Array) -> list[list[int]]:
    """For each query, the most cells that it has in common with any part of `stack`, and that part's map, y and x."""
    height, width = queries.shape[1:]
    offsets = len(stack), stack.shape[1] - height + 1, stack.shape[2] - width + 1
    size, found = int(np.prod(offsets)), []
    for block in np.array_split(queries, min(len(queries), 1 + len(queries) * size // PAIRS_AT_ONCE)):
        same = np.zeros((len(block), size), np.uint16)
        for y in range(height):
            in_row = np.zeros(same.shape, np.uint8)  # adding bytes is several times faster
            for x in range(width):
                cells = stack[:, y : y + offsets[1], x : x + offsets[2]].ravel()
                in_row += (block[:, y, x, None] == cells).view(np.uint8)
            same += in_row
        found += np.stack([same.max(1), *np.unravel_index(same.argmax(1), offsets)], axis=1).tolist()
    return found
