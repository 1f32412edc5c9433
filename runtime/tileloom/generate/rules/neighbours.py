"""Tiles touch only as the tile set allows. Choices pass from cell to cell, as in Wave Function Collapse."""

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule

MAX_REMEMBERED = 50_000


class Neighbours(Rule):
    name = "the allowed neighbours"

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return canvas.tileset.neighbours is not None and canvas.request.neighbours in (None, True)

    def start(self, canvas: Canvas) -> None:
        pairs, stride = canvas.tileset.neighbours or {}, canvas.stride
        self.beside = {step: [0] * len(canvas.tileset) for step in (1, -1, stride, -stride)}
        for step, side in (1, "right"), (stride, "below"):
            for first, second in pairs[side]:
                self.beside[step][first] |= 1 << second
                self.beside[-step][second] |= 1 << first
        self.remembered: dict[int, list[tuple[int, int]]] = {}
        limits = (limit for cell in canvas.cells.ravel().tolist() for limit in self._limits(canvas, cell))
        canvas.require(limits, self.name)

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        for near, allowed in self._limits(canvas, cell):
            canvas.limit(near, allowed, self)
        return True

    def _limits(self, canvas: Canvas, cell: int) -> list[tuple[int, int]]:
        """What a cell's choices leave for the cells beside it. Two kept cells may touch whatever they are."""
        choices = canvas.choices[cell]
        if choices not in self.remembered:
            if len(self.remembered) == MAX_REMEMBERED:
                self.remembered.clear()
            allowed = dict.fromkeys(self.beside, 0)
            for tile in range(choices.bit_length()):
                if choices >> tile & 1:
                    for step, rows in self.beside.items():
                        allowed[step] |= rows[tile]
            self.remembered[choices] = list(allowed.items())
        return [(cell + step, tiles) for step, tiles in self.remembered[choices] if not canvas.is_kept[cell + step]]
