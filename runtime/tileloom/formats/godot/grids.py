"""From a tile set's coordinates to those of a map, in which a cell's four neighbours are one step away.

An isometric map's x runs down to the right, and its y down to the left, whatever the layout of its tile set.
"""

from dataclasses import dataclass

import numpy as np

from tileloom.maps import Array

STACKED, STACKED_OFFSET, STAIRS_RIGHT, STAIRS_DOWN, DIAMOND_RIGHT, DIAMOND_DOWN = range(6)


@dataclass(frozen=True)
class Lattice:
    cell_size: tuple[int, int] = (16, 16)
    isometric: bool = False
    layout: int = STACKED
    vertical: bool = False  # a stacked layout shifts every other column, instead of every other row

    def to_map(self, x: Array, y: Array) -> tuple[Array, Array]:
        if not self.isometric:
            return x, y
        across, down = self._half_cells(x, y)
        return (down + across) // 2, (down - across) // 2

    def from_map(self, x: Array, y: Array) -> tuple[Array, Array]:
        if not self.isometric or self.layout == DIAMOND_DOWN:
            return x, y
        across, down = x - y, x + y
        if self.layout == DIAMOND_RIGHT:
            return -y, x
        if self.layout == STAIRS_RIGHT:
            return -y, down
        if self.layout == STAIRS_DOWN:
            return across, y
        if self.vertical:
            return across, (down - self._shift(across)) // 2
        return (across - self._shift(down)) // 2, down

    def to_pixels(self) -> Array:
        """[3, 3]: from a cell of the map to its centre in the layer."""
        width, height = self.cell_size
        if not self.isometric:
            return np.array([[width, 0, width / 2], [0, height, height / 2], [0, 0, 1]])
        x, y = width / 2, height / 2
        if self.layout == STACKED_OFFSET:
            x, y = (x, height) if self.vertical else (width, y)
        return np.array([[width / 2, -width / 2, x], [height / 2, height / 2, y], [0, 0, 1]])

    def _half_cells(self, x: Array, y: Array) -> tuple[Array, Array]:
        """How many half cells a cell lies to the right of cell 0,0, and below it."""
        if self.layout == DIAMOND_DOWN:
            return x - y, x + y
        if self.layout == DIAMOND_RIGHT:
            return x + y, y - x
        if self.layout == STAIRS_RIGHT:
            return 2 * x + y, y
        if self.layout == STAIRS_DOWN:
            return x, 2 * y + x
        if self.vertical:
            return x, 2 * y + self._shift(x)
        return 2 * x + self._shift(y), y

    def _shift(self, line: Array) -> Array:
        return line % 2 if self.layout == STACKED else -(line % 2)
