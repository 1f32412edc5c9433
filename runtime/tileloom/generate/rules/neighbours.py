"""Tiles touch only as the tile set allows. Choices pass from cell to cell, as in Wave Function Collapse."""

from collections import Counter

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import components, sides

GROUNDS = 2  # of a map's commonest, which a repair may fall back on


class Neighbours(Rule):
    """Two kept cells may touch whatever they are."""

    name = "the allowed neighbours"

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return canvas.tileset.neighbours is not None and canvas.request.neighbours in (None, True)

    def start(self, canvas: Canvas) -> None:
        self.beside, self.steps = canvas.tileset.beside, (1, -1, canvas.stride, -canvas.stride)
        to_draw = canvas.kept == UNDRAWN
        limits = [
            (cell + step, allowed)
            for cell in canvas.cells[to_draw | sides(to_draw, False).any(0)].tolist()
            for step, allowed in zip(self.steps, self.beside[canvas.choices[cell]], strict=True)
            if not canvas.is_kept[cell + step]
        ]
        canvas.require(limits, self.name)

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        choices, is_kept = canvas.choices, canvas.is_kept
        for step, allowed in zip(self.steps, self.beside[new]):  # noqa: B905 (the check would cost a tenth of the time)
            near = cell + step
            if choices[near] & allowed != choices[near] and not is_kept[near]:
                canvas.limit(near, allowed, self)
        return True

    def blame(self, canvas: Canvas, masked: Array, repair: int, rng: np.random.Generator) -> Array:
        """A cliff that stops in the open can be mended nowhere near, so all of it goes.

        Each hole grows until plain ground could fill it: the commonest round it or in the map, whichever takes less.
        """
        holes, is_masked = canvas.framed(components(masked), -1), canvas.framed(masked, False)
        by_hole = np.argsort(holes, kind="stable")[np.sum(holes < 0) :]
        everywhere = self._grounds(canvas.grid)[:GROUNDS]
        for hole in np.split(by_hole, np.flatnonzero(np.diff(holes[by_hole])) + 1):
            grounds = dict.fromkeys(self._grounds(canvas.tiles[hole])[:1] + everywhere)
            grown = [self._growth(canvas, hole, is_masked, ground) for ground in grounds]
            is_masked[min(grown, key=len, default=[])] = True
        return is_masked[canvas.cells]

    def _grounds(self, tiles: Array) -> list[int]:
        """Those of the tiles that can fill an area alone, the commonest first."""
        commonest = [tile for tile, _ in Counter(tiles[tiles != UNDRAWN].tolist()).most_common()]
        return [tile for tile in commonest if all(allowed >> tile & 1 for allowed in self.beside[1 << tile])]

    def _growth(self, canvas: Canvas, hole: Array, masked: Array, ground: int) -> list[int]:
        """The hole's cells, and those that must join them for the ground to fill it."""
        cells, is_masked = hole.tolist(), bytearray(masked)
        for cell in cells:
            for step, allowed in zip(self.steps, self.beside[1 << ground], strict=True):
                near = cell + step
                if not (is_masked[near] or canvas.is_kept[near] or canvas.choices[near] & allowed):
                    is_masked[near] = True
                    cells.append(near)
        return cells
