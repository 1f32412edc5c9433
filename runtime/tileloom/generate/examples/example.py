"""The maps that one try follows, in the ids of its selection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tileloom.generate.examples.patches import Patches
from tileloom.generate.examples.selection import Selection
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.stacks import LOOK_FEATURES

Box = tuple[slice, slice]


class Excerpt(NamedTuple):
    """A map, or part of a large one."""

    grid: Grid
    box: Box
    redrawn: Array | None = None  # where it is the source

    @property
    def tiles(self) -> Grid:
        return self.grid[self.box]


class Example:
    def __init__(self, excerpts: Sequence[Excerpt], selection: Selection, learned: int) -> None:
        """The first excerpt sets the mix of tiles. `learned` is how many of the whole's tiles the model knows."""
        height = max(len(excerpt.tiles) for excerpt in excerpts) + 2
        grids: list[Array] = []
        heights, shifts = [], []
        for excerpt in excerpts:  # side by side, each with a rim that says whether its map goes on
            rows, columns = excerpt.box
            tiles = selection.places[excerpt.tiles]
            if excerpt.redrawn is not None:  # what is there would just come back
                shifts.append((1 - rows.start, 1 - columns.start + sum(grid.shape[1] for grid in grids)))
                if (redrawn := excerpt.redrawn[excerpt.box]).mean() < 0.5:
                    tiles[redrawn] = UNDRAWN
            height_in_map = np.linspace(0, 1, len(excerpt.grid))[:, None].repeat(excerpt.grid.shape[1], 1)
            with_rim = np.pad(height_in_map, 1, constant_values=np.nan)
            below = (0, height - 2 - len(tiles)), (0, 0)
            grids.append(np.pad(tiles, np.add(below, 1), constant_values=UNDRAWN))
            heights.append(np.pad(with_rim[rows.start : rows.stop + 2, columns.start : columns.stop + 2], below))
        grid = np.hstack(grids)
        self.patches = Patches(grid, np.hstack(heights), len(selection), shifts)

        first = selection.places[excerpts[0].tiles]
        counts = np.bincount(first[first != UNDRAWN], minlength=len(selection)) + 0.05
        self.mix = counts / counts.sum()
        stacks = selection.whole.stacks
        looks = stacks.looks[selection.ids] / 255 if stacks else np.zeros((len(selection), LOOK_FEATURES))
        self.feeds = {
            "example": np.where(grid == UNDRAWN, len(selection), grid)[None],
            "tiles": np.minimum(selection.ids, learned)[None],
            "looks": looks.astype(np.float32)[None],
            "mix": self.mix.astype(np.float32)[None],
        }
