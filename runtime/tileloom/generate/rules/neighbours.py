"""Tiles touch only as the tile set allows. Choices pass from cell to cell, as in Wave Function Collapse."""

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN
from tileloom.maps.connectivity import sides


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
