"""Tiles touch only as the tile set allows. Choices pass from cell to cell, as in Wave Function Collapse."""

from collections import Counter

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import components, sides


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

        Each hole grows until the ground that is commonest round it could fill it.
        """
        holes, is_masked = canvas.framed(components(masked), -1), bytearray(canvas.framed(masked, False))
        by_hole = np.argsort(holes, kind="stable")[np.sum(holes < 0) :]
        for hole in np.split(by_hole, np.flatnonzero(np.diff(holes[by_hole])) + 1):
            ground, cells = self._ground(canvas.tiles[hole]), hole.tolist()
            for cell in cells if ground else ():
                for step, allowed in zip(self.steps, self.beside[ground], strict=True):
                    near = cell + step
                    if not (is_masked[near] or canvas.is_kept[near] or canvas.choices[near] & allowed):
                        is_masked[near] = True
                        cells.append(near)
        return np.frombuffer(is_masked, bool)[canvas.cells]

    def _ground(self, tiles: Array) -> int:
        """The commonest of the tiles that can fill an area alone, as a set; or the empty set."""
        for tile, _ in Counter(tiles[tiles != UNDRAWN].tolist()).most_common():
            if all(allowed >> tile & 1 for allowed in self.beside[1 << tile]):
                return 1 << tile
        return 0
