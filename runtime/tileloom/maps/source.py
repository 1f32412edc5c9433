"""A map that a request starts from."""

from dataclasses import dataclass, field

import numpy as np

from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.palette import NO_ID
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True, eq=False)
class Source:
    """It holds all that a redraw and its saving need, so its file may change or go. Arrays are [height, width]."""

    tileset: TileSet = field(repr=False)
    tiles: Grid = field(repr=False)
    locked: Array = field(repr=False)  # the cells that a redraw keeps unless it is told to unlock them
    editor_ids: Array = field(repr=False)  # NO_ID where a cell has none
    # A second tile in a cell, such as the goal under a Sokoban box, and else UNDRAWN. Such a cell is always kept.
    beneath: Grid = field(repr=False)
    # Of a layered map: which cells really are solid, whatever their stacks usually are.
    solid: Array | None = field(default=None, repr=False, kw_only=True)
    # Of a layered map: tiles that are wished for in the cells to draw, and else UNDRAWN.
    sketch: Grid | None = field(default=None, repr=False, kw_only=True)
    file: object = None  # what `tileloom.formats` needs to write a redraw into a copy of the file

    @classmethod
    def of(cls, tiles: Grid, tileset: TileSet) -> "Source":
        """A map that is nothing but its tiles."""
        shape = tiles.shape
        return cls(tileset, tiles, np.zeros(shape, bool), np.full(shape, NO_ID), np.full(shape, UNDRAWN))

    @property
    def is_sketch(self) -> bool:
        """Whether far more is left to draw than it has contents. Walls alone say nothing of those."""
        undrawn = self.tiles == UNDRAWN
        contents = self.tileset.walkable[self.tiles] & ~undrawn
        return bool(undrawn.sum() > 2 * contents.sum())

    @property
    def hidden_counts(self) -> Array:
        """How many of each tile lie beneath another."""
        return np.bincount(self.beneath[self.beneath != UNDRAWN], minlength=len(self.tileset))
