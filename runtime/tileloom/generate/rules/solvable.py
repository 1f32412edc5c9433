"""The level can be solved, by the puzzle that the tile set names."""

from tileloom.errors import RequestError
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule


class Solvable(Rule):
    name = "solvable"
    watches = False

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return bool(canvas.request.solvable) or canvas.request.pushes is not None

    def start(self, canvas: Canvas) -> None:
        raise RequestError("solvable and pushes need a tile set that names its puzzle, and this one names none")
