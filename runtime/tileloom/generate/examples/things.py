"""Finding the things that must stay whole, such as houses.

Neighbours alone would let a building with a row of like windows grow to any length, and run off the map.
"""

import numpy as np

from tileloom.generate.examples.library import Library
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import components
from tileloom.maps.tileset import TileSet

NO_THING = -1
LEAST_CELLS = 9  # the neighbours keep a smaller thing whole
LONGEST = 18  # cells; what is longer is terrain, such as a river or a cliff


class ThingFinder:
    """Two solid cells are of one thing unless the art of either can face open ground on that side."""

    def __init__(self, tileset: TileSet, library: Library) -> None:
        self.solid = np.append(~tileset.walkable, False)  # the last is for UNDRAWN
        art = np.arange(len(tileset))
        if tileset.stacks:  # a wall is the same wall on any ground
            art = np.array([shown[-1] if shown else UNDRAWN for shown in tileset.stacks.shown])
        is_ground = tileset.walkable.copy()
        for pairs in library.right, library.below:
            is_ground &= np.isin(np.arange(len(tileset)), pairs[pairs[:, 0] == pairs[:, 1], 0])

        def facing_ground(tiles: Array, beside: Array) -> Array:
            return np.isin(art, art[tiles[is_ground[beside]]])

        (left, right), (upper, lower) = library.right.T, library.below.T
        self.ends_right, self.ends_left = facing_ground(left, right), facing_ground(right, left)
        self.ends_below, self.ends_above = facing_ground(upper, lower), facing_ground(lower, upper)

    def find(self, grid: Grid) -> Array:
        """[height, width]: a number for each thing, and NO_THING elsewhere."""
        joined = np.zeros(2 * np.array(grid.shape) - 1, bool)  # the cells, and between them their links
        joined[::2, ::2] = self.solid[grid]
        joined[::2, 1::2] = ~self.ends_right[grid[:, :-1]] & ~self.ends_left[grid[:, 1:]]
        joined[1::2, ::2] = ~self.ends_below[grid[:-1]] & ~self.ends_above[grid[1:]]
        pieces = components(joined)[::2, ::2]
        things = np.full(grid.shape, NO_THING)
        for piece in np.flatnonzero(np.bincount(pieces[pieces >= 0]) >= LEAST_CELLS):
            cells = pieces == piece
            if np.ptp(np.argwhere(cells), axis=0).max() < LONGEST:
                things[cells] = piece
        return things
