"""The maps that one try follows, in the ids of its selection."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tileloom.generate.examples.patches import Patches
from tileloom.generate.examples.selection import Selection
from tileloom.generate.examples.things import NO_THING
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.stacks import LOOK_FEATURES

Box = tuple[slice, slice]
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
        lefts = np.cumsum([0, *(excerpt.tiles.shape[1] + 1 for excerpt in excerpts)])
        shape = max(len(excerpt.tiles) for excerpt in excerpts), lefts[-1]
        grid, all_things = np.full(shape, UNDRAWN), np.full(shape, NO_THING)  # side by side, a column apart
        all_bearings, redrawn = np.zeros((*shape, 5), np.float32), np.zeros(shape, bool)
        self.source_shift = None  # with it, a patch would put back what is there
        for excerpt, own_things, left in zip(excerpts, things, lefts[:-1], strict=True):
            rows, columns = excerpt.box
            place = np.s_[: len(own_things), left : left + own_things.shape[1]]
            grid[place] = selection.places[excerpt.tiles]
            all_things[place] = np.where(own_things == NO_THING, NO_THING, own_things + all_things.max() + 1)
            all_bearings[place] = bearings(*np.mgrid[rows, columns], *excerpt.grid.shape)
            if excerpt.redrawn is not None:
                redrawn[place] = excerpt.redrawn[excerpt.box]
                self.source_shift = np.array([-rows.start, left - columns.start])
        self.patches = Patches(grid, all_things)
        self.is_stale = redrawn & (all_things == NO_THING)  # a redraw may move a house, but should not shuffle all else

        self.mix = self.wanted = _shares(grid[:, : lefts[1]], len(selection))
        self.displaced: list[Array] = []  # which cells each thing has that lies wholly in the source's region
        if excerpts[0].redrawn is not None:
            inside = np.setdiff1d(all_things[redrawn], [NO_THING, *all_things[~redrawn]])
            self.displaced = [all_things == thing for thing in inside]
        former = grid[redrawn & (grid != UNDRAWN)]
        if len(former) and excerpts[0].redrawn is not None:
            self.wanted = FORMER * np.bincount(former, minlength=len(selection)) / len(former) + (1 - FORMER) * self.mix
        # Counts that saw a small region would draw just what is there.
        seen = np.where(self.is_stale, UNDRAWN, grid) if 2 * len(former) < np.sum(grid != UNDRAWN) else grid
        stacks = selection.whole.stacks
        looks = stacks.looks[selection.ids] / 255 if stacks else np.zeros((len(selection), LOOK_FEATURES))
        self.feeds = {
            "example": np.where(seen == UNDRAWN, len(selection), seen)[None],
            "example_bearings": all_bearings[None],
            "tiles": np.minimum(selection.ids, learned)[None],
            "looks": looks.astype(np.float32)[None],
            "mix": self.mix.astype(np.float32)[None],
        }

    def for_repeat(self) -> "Example":
        """For a try after one that gave back the source."""
        twin = copy.copy(self)
        twin.is_repeat = True
        return twin


def _shares(tiles: Array, kinds: int) -> Array:
    counts = np.bincount(tiles[tiles != UNDRAWN], minlength=kinds) + 0.05
    return counts / counts.sum()
