"""The maps that one try follows, in the ids of its selection."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tileloom.generate.examples.patches import Patches
from tileloom.generate.examples.selection import Selection
from tileloom.generate.examples.things import NO_THING
from tileloom.maps import UNDRAWN, Array, Box, Grid
from tileloom.maps.stacks import LOOK_FEATURES

BORDER_REACH = 2.0  # cells
FORMER = 0.75  # how far a redraw aims at the tiles that its region had, and not at those of the map round it


class Excerpt(NamedTuple):
    """A map, or part of a large one."""

    grid: Grid
    box: Box
    redrawn: Array | None = None  # where it is the source

    @property
    def tiles(self) -> Grid:
        return self.grid[self.box]


def bearings(y: Array, x: Array, height: int, width: int) -> Array:
    """[..., 5]: how near cells are to each side of their map, and how far down it, from 0 to 1."""
    nearness = [np.exp(-distance / BORDER_REACH) for distance in (y, height - 1 - y, x, width - 1 - x)]
    return np.stack([*nearness, y / max(height - 1, 1)], axis=-1).astype(np.float32)


class Example:
    is_repeat = False

    def __init__(
        self, excerpts: Sequence[Excerpt], things: Sequence[Array], selection: Selection, learned: int
    ) -> None:
        """The first excerpt sets the mix of tiles. `learned` is how many of the whole's tiles the model knows."""
        grid = _side_by_side([selection.places[excerpt.tiles] for excerpt in excerpts], UNDRAWN)
        numbered = [np.where(own == NO_THING, NO_THING, own * len(things) + turn) for turn, own in enumerate(things)]
        self.patches = Patches(grid, _side_by_side(numbered, NO_THING))
        first = selection.places[excerpts[0].tiles]
        counts = np.bincount(first[first != UNDRAWN], minlength=len(selection)) + 0.05
        self.mix = self.wanted = counts / counts.sum()

        self.source_shift: Array | None = None  # with it, a patch would put back what is there
        self.is_stale = np.zeros(grid.shape, bool)  # what a redraw is to replace
        self.displaced: list[Array] = []  # for each thing that it is to move, which cells that has
        left = 0
        for excerpt in excerpts:
            if excerpt.redrawn is not None:
                self._note_source(excerpt.box, excerpt.redrawn, left)
            left += excerpt.tiles.shape[1] + 1

        # Counts that saw a small region would draw just what is there.
        is_hidden = (grid == UNDRAWN) | (self.is_stale & (2 * self.is_stale.sum() < np.sum(grid != UNDRAWN)))
        all_bearings = [bearings(*np.mgrid[excerpt.box], *excerpt.grid.shape) for excerpt in excerpts]
        stacks = selection.whole.stacks
        looks = stacks.looks[selection.ids] / 255 if stacks else np.zeros((len(selection), LOOK_FEATURES))
        self.feeds = {
            "example": np.where(is_hidden, len(selection), grid)[None],
            "example_bearings": _side_by_side(all_bearings, 0)[None],
            "tiles": np.minimum(selection.ids, learned)[None],
            "looks": looks.astype(np.float32)[None],
            "mix": self.mix.astype(np.float32)[None],
        }

    def for_repeat(self) -> "Example":
        """For a try after one that gave back the source."""
        twin = copy.copy(self)
        twin.is_repeat = True
        return twin

    def _note_source(self, box: Box, free: Array, left: int) -> None:
        """`left` is where that part of the source lies in the example."""
        grid, things = self.patches.example, self.patches.things
        redrawn, (height, width) = np.zeros(grid.shape, bool), free[box].shape
        redrawn[:height, left : left + width] = free[box]
        redrawn &= grid != UNDRAWN
        self.source_shift = np.array([-box[0].start, left - box[1].start])
        self.is_stale = redrawn & (things == NO_THING)
        if left == 0 and redrawn.any():  # else the region is to be like another map
            wholly_inside = np.setdiff1d(things[redrawn], np.append(things[~redrawn], NO_THING))
            self.displaced = [things == thing for thing in wholly_inside]
            former = np.bincount(grid[redrawn], minlength=len(self.mix)) / redrawn.sum()
            self.wanted = FORMER * former + (1 - FORMER) * self.mix


def _side_by_side(arrays: Sequence[Array], filler: int) -> Array:
    """Each has a column of `filler` after it."""
    height = max(map(len, arrays))
    margins = [[(0, height - len(array)), (0, 1), (0, 0)][: array.ndim] for array in arrays]
    return np.hstack([np.pad(*pair, constant_values=filler) for pair in zip(arrays, margins, strict=True)])
