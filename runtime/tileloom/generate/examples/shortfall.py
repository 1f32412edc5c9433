"""Which tiles a drawing is short of. A proposer sees only nearby cells, and would let a sea or a forest take over."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.maps import Array

AHEAD = 1024  # cells; a larger map is owed its tiles as it grows, so that its houses do not all come first
SPARE = 0.1  # of a tile's share, which is still wanted once the map has all of it


class Shortfall:
    def __init__(self, canvas: Canvas, wanted: Array) -> None:
        """`wanted` is the share of each tile among the cells to draw."""
        self.wanted, self.cells, self.before = wanted, canvas.left, canvas.placed()

    def owed(self, canvas: Canvas) -> Array:
        """For each tile, how many more there should be."""
        drawn = canvas.placed() - self.before
        return np.maximum(self.wanted * min(self.cells, drawn.sum() + AHEAD) - drawn, 0)

    def logits(self, canvas: Canvas) -> Array:
        """How much more or less of each tile is wanted now than at the start."""
        owed = self.owed(canvas) + SPARE * self.wanted * min(self.cells, AHEAD)
        return np.log(owed / owed.sum() / self.wanted)
