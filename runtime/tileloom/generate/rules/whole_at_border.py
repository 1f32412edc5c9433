"""A map's border cuts no house in half: only what the example maps have at a side may lie there."""

from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.selection import Selection
from tileloom.generate.rules import Rule
from tileloom.generate.rules.neighbours import Neighbours
from tileloom.maps.bit_sets import to_bits


class WholeAtBorder(Rule):
    name = "the tiles that maps have at their border"
    watches = False

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return isinstance(canvas.tileset, Selection) and Neighbours.applies(canvas)

    def start(self, canvas: Canvas) -> None:
        assert isinstance(canvas.tileset, Selection)
        sides = canvas.cells[0], canvas.cells[-1], canvas.cells[:, 0], canvas.cells[:, -1]
        limits = []
        for cells, allowed in zip(sides, map(to_bits, canvas.tileset.borders), strict=True):
            limits += [(cell, allowed) for cell in cells.tolist() if not canvas.is_kept[cell]]
        canvas.require(limits, self.name)
