"""Counts under symmetry. Most cells are drawn two or four at a time, so other counts need cells on an axis."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.generate.rules.counts import Counts
from tileloom.generate.rules.symmetry import Symmetry
from tileloom.maps import UNDRAWN


class MirroredCounts(Rule):
    """A cell and its mirror images are a group, for which the first of them stands."""

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return Symmetry.applies(canvas)

    def start(self, canvas: Canvas) -> None:
        symmetry, counts = canvas.find(Symmetry), canvas.find(Counts)
        assert symmetry and counts  # they start first
        self.bounds, self.name = counts.bounds, f"the counts under {symmetry.name}"
        images = np.array([canvas.framed(canvas.cells, 0), *symmetry.mirrors])  # [images, cells]
        self.firsts = np.flatnonzero((images[0] == images.min(0)) & (images[0] > 0))
        self.full = len(images)
        self.sizes = self.full // (images == images[0]).sum(0)[self.firsts]
        is_small = self.sizes < self.full
        self.small = dict(zip(self.firsts[is_small].tolist(), self.sizes[is_small].tolist(), strict=True))
        if tiles := self._out_of_reach(canvas):
            because = f"tiles come {self.full} at a time, and too few cells are their own mirror image"
            raise canvas.clash([*(self.bounds[tile].name for tile in tiles), symmetry.name], because)

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        return cell not in self.small or not self._out_of_reach(canvas)

    def _out_of_reach(self, canvas: Canvas) -> list[int]:
        """Tiles that need more of the small, undrawn groups than may take them."""
        placed = np.bincount(canvas.tiles[self.firsts] + 1, self.sizes, len(canvas.tileset) + 1)[1:].astype(int)
        need_one, need_two, need_either = [], [], []  # a group of that many cells
        for tile, bound in self.bounds.items():
            least, most = max(bound.least - placed[tile], 0), bound.most - placed[tile]
            remainders = {left % self.full for left in range(least, min(most, least + self.full) + 1)}
            if 0 in remainders:
                continue
            if remainders <= {1, 3}:
                need_one.append(tile)
            if 1 not in remainders:
                need_two.append(tile)
            elif 2 in remainders:
                need_either.append(tile)

        free = [(size, canvas.choices[cell]) for cell, size in self.small.items() if canvas.tiles[cell] == UNDRAWN]
        for sizes, tiles in ({1}, need_one), ({2}, need_two), ({1, 2}, need_one + need_two + need_either):
            for some in (*([tile] for tile in tiles), tiles):
                wanted = sum(1 << tile for tile in set(some))
                if sum(1 for size, choices in free if size in sizes and choices & wanted) < len(some):
                    return some
        return []
