"""The cells that tiles' own shapes make solid. A large tile's shapes may hang over other cells than its own."""

import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from tileloom.maps import Array, Cell

Steps = tuple[Cell, ...]  # columns and rows from a tile's own cell
CODE_BITS = 2**31 - 1
MAX_GAP = 8  # cells


class TileCollision(NamedTuple):
    solid: Array  # [height, width]
    overhangs: Array  # see `Layers.overhangs`

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> "TileCollision":
        return cls(np.zeros(shape, bool), np.zeros(shape, np.int64))

    def add(self, cells: Array, blocked: Mapping[int, Collection[Cell]], shown: bool = True) -> None:
        """One layer, with the steps that each of its tiles blocks. One that is not shown can be written as needed."""
        alike: dict[Steps, list[int]] = {}
        for tile, reached in blocked.items():
            if reached:
                alike.setdefault(tuple(sorted(set(reached))), []).append(tile)
        height, width = cells.shape
        for steps, tiles in alike.items():
            rows, columns = np.nonzero(np.isin(cells, np.array(tiles, cells.dtype)))
            shape_code = zlib.crc32(repr(steps).encode())
            for step in {*steps, *_around(steps)}:
                x, y = columns + step[0], rows + step[1]
                inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
                place = y[inside], x[inside]
                self.solid[place] |= step in steps
                if shown:
                    self.overhangs[place] |= step in steps
                if steps != ((0, 0),):
                    code = zlib.crc32(repr(step).encode(), shape_code) << 1
                    self.overhangs[place] = (self.overhangs[place] + code) & CODE_BITS


def _around(steps: Steps) -> list[Cell]:
    """The rectangle round them and the tile's own cell, which ties each to the tile through cells that touch."""
    across, down = zip((0, 0), *steps, strict=True)
    columns = range(max(min(across), -MAX_GAP), min(max(across), MAX_GAP) + 1)
    rows = range(max(min(down), -MAX_GAP), min(max(down), MAX_GAP) + 1)
    return [(x, y) for x in columns for y in rows]
