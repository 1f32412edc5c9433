"""Every walkable cell can be reached. Undrawn cells count as open, and no wall may cut what is open in two."""

from itertools import islice

import numpy as np

from tileloom.errors import counted
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import components, count_pieces
from tileloom.maps.walls import Walls

DWARFS = 4  # an undrawn piece this many times the size of any open one is the map, and those are sealed off from it
MAX_POCKET = 48
MOST_NAMED = 5


class Connectivity(Rule):
    name = "connectivity"
    walls: Walls | None = None  # until the pieces that nothing could reach are filled

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        stated = canvas.request.connected
        return canvas.profile.connected if stated is None else stated

    def start(self, canvas: Canvas) -> None:
        passable = canvas.allowing(canvas.walkable)
        piece = components(passable)  # each is named by its first cell
        sizes = np.bincount(piece[passable], minlength=1)
        staying = np.flatnonzero(np.bincount(piece[passable & ~canvas.allowing(~canvas.walkable)]))
        if passable.any() and sizes.max() > DWARFS * sizes[staying].max(initial=0):
            staying = np.append(staying, sizes.argmax())
        if len(staying) > 1:
            self._allow_sealed_pieces(canvas, piece, staying[np.argsort(-sizes[staying], kind="stable")])

        filled = passable & ~np.isin(piece, staying)
        if filled.any():
            canvas.require([(cell, ~canvas.walkable) for cell in canvas.cells[filled].tolist()], self.name)
            passable = canvas.allowing(canvas.walkable)
            if count_pieces(passable) != len(staying):
                raise canvas.clash([self.name], "walls divide the map into pieces that must stay open")
        self.walls = Walls(canvas.framed(~passable, True).reshape(-1, canvas.stride))

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        """A wall may cut off a pocket in which nothing is open yet, which is then filled."""
        walls = self.walls
        if new & canvas.walkable or walls is None or walls.solid[cell]:
            return True
        while not walls.close(cell, cause=cell):
            pocket = self._smallest_pocket(canvas, walls, cell)
            if not pocket:
                return False
            for inside in reversed(pocket):  # the farthest first, since it cuts nothing off
                walls.close(inside, cause=cell)
                canvas.limit(inside, ~canvas.walkable, self)
        return True

    def undo(self, canvas: Canvas, cell: int, old: int, new: int) -> None:
        if self.walls and old & canvas.walkable:
            self.walls.undo(cause=cell)

    def copy(self) -> Rule:
        twin = Connectivity()
        twin.walls = self.walls and self.walls.copy()
        return twin

    def _allow_sealed_pieces(self, canvas: Canvas, piece: Array, largest_first: Array) -> None:
        """Only kept walls may divide the map, and not between two entrances if the caller asked for this rule."""
        tileset, kept = canvas.tileset, canvas.kept
        by_kept_walls = components((kept == UNDRAWN) | tileset.walkable[kept]).flat[largest_first]
        if len(set(by_kept_walls)) < len(largest_first):
            raise canvas.clash([self.name], "the walls that they call for divide the map")

        entrances = tileset.having("entrance")[kept] & (kept != UNDRAWN)
        entrance_in = dict(zip(piece[entrances].tolist(), canvas.cells[entrances].tolist(), strict=True))
        if canvas.request.connected and len(entrance_in) > 1:
            first, second, *_ = map(canvas.spell, entrance_in.values())
            raise canvas.clash([self.name], f"kept walls part the entrances at {first} and {second}; widen the region")
        sealed = [canvas.spell(canvas.cells.flat[first_cell]) for first_cell in largest_first[1:]]
        places = "; ".join(sealed if len(sealed) <= MOST_NAMED else [*sealed[:MOST_NAMED], "..."])
        canvas.notes.append(
            f"kept walls seal off {counted(len(sealed), 'piece')} that this redraw cannot join, at {places}"
        )

    def _smallest_pocket(self, canvas: Canvas, walls: Walls, wall: int) -> list[int]:
        def is_passable(cell: int) -> bool:
            return cell != wall and not walls.solid[cell]

        pockets = []
        for side in filter(is_passable, (wall - canvas.stride, wall - 1, wall + 1, wall + canvas.stride)):
            piece = []
            for cell, _ in islice(canvas.walk([side], is_passable), MAX_POCKET):
                piece.append(cell)
                if canvas.is_among(cell, canvas.walkable):
                    break
            if len(piece) < MAX_POCKET and not canvas.is_among(piece[-1], canvas.walkable):
                pockets.append(piece)
        return min(pockets, key=len, default=[])
