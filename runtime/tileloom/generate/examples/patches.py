"""The squares of an example that can be placed on a canvas. Each brings along the rest of any thing that it cuts."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.generate.examples.things import NO_THING
from tileloom.maps import UNDRAWN, Array, Grid


class Cut(NamedTuple):
    """All the patches of one size."""

    corners: Array  # [patches, 2]: the row and the column in the example
    tiles: Array  # [patches, cells]
    kinds: Array  # the same, with repeats as UNDRAWN


class Patches:
    def __init__(self, example: Grid, things: Array) -> None:
        """`example` is maps side by side, with UNDRAWN between them. `things` numbers the things in it."""
        self.example, self.things = example, things
        self._cuts: dict[int, Cut] = {}

    def cut(self, size: int) -> Cut:
        if size not in self._cuts:
            fits = min(self.example.shape) >= size
            views = sliding_window_view(self.example, (size, size)) if fits else np.zeros((0, 0, size, size), int)
            corners = np.argwhere((views != UNDRAWN).all((2, 3)))
            tiles = views[tuple(corners.T)].reshape(len(corners), size * size).astype(np.int16)
            kinds = np.sort(tiles)
            kinds[:, 1:][kinds[:, 1:] == kinds[:, :-1]] = UNDRAWN
            self._cuts[size] = Cut(corners, tiles, kinds)
        return self._cuts[size]

    def covered(self, corner: Array, size: int) -> Array:
        """Which cells of the example a patch has, with its things."""
        square = np.s_[corner[0] : corner[0] + size, corner[1] : corner[1] + size]
        covered = np.zeros(self.example.shape, bool)
        covered[square] = True
        for thing in set(self.things[square].ravel().tolist()) - {NO_THING}:
            covered |= self.things == thing
        return covered
