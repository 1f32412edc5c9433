"""What whole maps say about their tiles: which touch, and which may lie at a map's border."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tileloom.maps import UNDRAWN, Array, Grid

BASE = 2**20  # a pair is kept as first * BASE + second


@dataclass(frozen=True, eq=False)
class Library:
    grids: tuple[Grid, ...]
    kinds: tuple[Array, ...]  # the tiles of each grid
    right: Array  # [pairs, 2]: the second is right of the first
    below: Array
    borders: tuple[Array, ...]  # the tiles at the top, bottom, left and right of some grid

    @classmethod
    def of(cls, grids: Sequence[Grid]) -> "Library":
        sides = [(grid[0], grid[-1], grid[:, 0], grid[:, -1]) for grid in grids]
        return cls(
            tuple(grids),
            tuple(_tiles_of([grid]) for grid in grids),
            _pairs([(grid[:, :-1], grid[:, 1:]) for grid in grids]),
            _pairs([(grid[:-1], grid[1:]) for grid in grids]),
            tuple(_tiles_of(side) for side in zip(*sides, strict=True)),
        )

    def knowing(self, grids: Sequence[Grid]) -> "Library":
        """The same maps, with the pairs and the borders of those too."""
        if not grids:
            return self
        other = Library.of(grids)
        right, below = np.concatenate([self.right, other.right]), np.concatenate([self.below, other.below])
        borders = tuple(map(np.concatenate, zip(self.borders, other.borders, strict=True)))
        return Library(self.grids, self.kinds, right, below, borders)

    def share_of(self, tiles: Array) -> Array:
        """For each map, how much of it is these tiles. `tiles` has a weight for each tile id."""
        return np.array([tiles[kinds].sum() for kinds in self.kinds])


def _tiles_of(arrays: Sequence[Array]) -> Array:
    tiles = np.unique(np.concatenate([array.ravel() for array in arrays]))
    return tiles[tiles != UNDRAWN]


def _pairs(shifted: list[tuple[Array, Array]]) -> Array:
    codes = [(first * BASE + second)[(first != UNDRAWN) & (second != UNDRAWN)] for first, second in shifted]
    return np.stack(np.divmod(np.unique(np.concatenate(codes)), BASE), axis=1)
