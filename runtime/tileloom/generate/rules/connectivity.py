"""Every walkable cell can be reached. Undrawn cells count as open, and no wall may cut what is open in two."""

from itertools import islice

import numpy as np

from tileloom.errors import counted
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.generate.rules.counts import Counts
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import components, count_pieces
from tileloom.maps.measures import MIN_ROOM_CELLS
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
        sealed = _sealed_areas(canvas, piece, sizes, staying)
        if not _must_be_one_piece(canvas):
            staying = np.append(staying, sealed)
        elif len(sealed):
            canvas.notes.append(f"kept walls seal off {_spell_pieces(canvas, sealed)}, now filled in")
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
        sealed = _spell_pieces(canvas, largest_first[1:])
        canvas.notes.append(f"kept walls seal off {sealed}; leave a gap in them, or redraw them too")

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


def _sealed_areas(canvas: Canvas, piece: Array, sizes: Array, staying: Array) -> Array:
    """The largest piece of each area that kept walls part from the staying ones, and that is meant to be open.

    It is if a room fits in, and the source has it open or undrawn.
    """
    walkable, kept, source = canvas.tileset.walkable, canvas.kept, canvas.source.tiles
    area = components((kept == UNDRAWN) | walkable[kept])
    is_open = (piece >= 0) & ((source == UNDRAWN) | walkable[source])
    pieces = np.unique(piece[is_open & ~np.isin(area, area.flat[staying])])
    pieces = pieces[sizes[pieces] >= MIN_ROOM_CELLS]
    smallest_first = pieces[np.argsort(sizes[pieces], kind="stable")]
    largest_in = dict(zip(area.flat[smallest_first].tolist(), smallest_first.tolist(), strict=True))
    return np.array(sorted(largest_in.values()), int)


def _must_be_one_piece(canvas: Canvas) -> bool:
    """If the caller says so, or if the map has just one entrance, so that a second piece could have none."""
    counts, is_entrance = canvas.find(Counts), canvas.tileset.having("entrance")
    assert counts  # it starts first
    return bool(canvas.request.connected or canvas.request.chain or counts.most[is_entrance].sum() == 1)


def _spell_pieces(canvas: Canvas, first_cells: Array) -> str:
    places = [canvas.spell(canvas.cells.flat[first_cell]) for first_cell in first_cells[:MOST_NAMED]]
    more = " and elsewhere" if len(first_cells) > MOST_NAMED else ""
    return f"{counted(len(first_cells), 'piece')} of the map (at {'; '.join(places)}{more})"
