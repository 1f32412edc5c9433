"""Where a game's rooms lie on a grid, two tiles touch only as they do at that place in its rooms."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.bit_sets import to_bits
from tileloom.maps.connectivity import sides
from tileloom.maps.room_grid import RoomGrid

MOST_OFF_GRID = 0.05  # of a source's seams; with more, its rooms lie some other way


class WholeRooms(Rule):
    """It is only a guess from the training maps, so it gives way to a source or a rule that it cannot meet."""

    name = "the grid of rooms"
    is_laid_out = False

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return canvas.profile.room_grid is not None and canvas.request.neighbours in (None, True)

    def start(self, canvas: Canvas) -> None:
        grid = canvas.profile.room_grid
        assert grid
        (height, width), (rows, columns) = canvas.kept.shape, grid.room
        kinds = grid.kinds_over(height, width)
        self.beside = grid.beside
        self.seams = [(1, canvas.framed(kinds[0], 0).tolist()), (canvas.stride, canvas.framed(kinds[1], 0).tolist())]
        fits = height >= rows and width >= columns and _share_off_grid(canvas, grid, kinds) <= MOST_OFF_GRID
        if fits and canvas.narrow(self._first_limits(canvas, grid)):
            canvas.causes.append(self.name)
        else:
            self.seams, self.watches, self.is_laid_out = [], False, True
            canvas.notes.append(f"this map does not fit the game's grid of {columns}x{rows} rooms, so walls may break")

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        for near, allowed in self._limits(cell, new):
            if not canvas.is_kept[near]:
                canvas.limit(near, allowed, self)
        return True

    def steer(self, canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        """First it settles where rooms lie. One cell decides a whole room, so left to chance they would lie apart."""
        grid = canvas.profile.room_grid
        if self.is_laid_out or not grid or not grid.is_void.any():
            return chances
        self.is_laid_out = True
        if not _lay_out(canvas, grid, 1 - chances[:, grid.is_void].sum(1).mean(), rng):
            return chances
        chances = np.where(grid.is_void, 1e-12, chances)  # they allowed for there being no room, and now there is one
        return chances / chances.sum(1, keepdims=True)

    def _limits(self, cell: int, choices: int) -> list[tuple[int, int]]:
        """What the four cells round this one may be."""
        limits = []
        for step, kinds in self.seams:
            limits.append((cell + step, self.beside[kinds[cell]][choices][0]))
            limits.append((cell - step, self.beside[kinds[cell - step]][choices][1]))
        return limits

    def _first_limits(self, canvas: Canvas, grid: RoomGrid) -> list[tuple[int, int]]:
        """A kept tile that the game never has at its place asks nothing of the cells round it."""
        limits = [
            (near, allowed)
            for cell in canvas.cells.ravel().tolist()
            for near, allowed in self._limits(cell, canvas.choices[cell])
            if allowed and not canvas.is_kept[near]
        ]
        return limits + _empty_margin(canvas, grid)


def _lay_out(canvas: Canvas, grid: RoomGrid, share: float, rng: np.random.Generator) -> bool:
    """Put rooms in that share of the open places, each beside another, and void in the rest. Says if any was open."""
    void = to_bits(grid.is_void)
    corners = np.s_[:: grid.room[0], :: grid.room[1]]
    cells, is_room = canvas.cells[corners], ~canvas.allowing(void)[corners]
    is_open = canvas.allowing(~void)[corners] & ~is_room
    places = int(is_open.sum())
    rooms_left = int(share * places + rng.random())
    while is_open.any():
        beside_rooms = is_open & sides(is_room, False).any(0)
        place = rng.choice(np.flatnonzero(beside_rooms if beside_rooms.any() else is_open))
        is_open.flat[place] = False
        is_wanted = rooms_left > 0 or not is_room.any()
        if canvas.narrow([(int(cells.flat[place]), ~void if is_wanted else void)]) and is_wanted:
            is_room.flat[place] = True
            rooms_left -= 1
    return places > 0


def _empty_margin(canvas: Canvas, grid: RoomGrid) -> list[tuple[int, int]]:
    """A room that the border would cut is left out, if the game has a tile for where no room is."""
    (height, width), (rows, columns) = canvas.kept.shape, grid.room
    void = to_bits(grid.is_void)
    is_margin = np.ones((height, width), bool)
    is_margin[: height - height % rows, : width - width % columns] = False
    if not void or (canvas.kept[is_margin] != UNDRAWN).any():
        return []
    return [(cell, void) for cell in canvas.cells[is_margin].tolist()]


def _share_off_grid(canvas: Canvas, grid: RoomGrid, kinds: Array) -> float:
    """Of the seams between two drawn cells of the source."""
    tiles, seams, off_grid = canvas.source.tiles, 0, 0
    for kind, first, second in (kinds[0, :, :-1], tiles[:, :-1], tiles[:, 1:]), (kinds[1, :-1], tiles[:-1], tiles[1:]):
        is_drawn = (first != UNDRAWN) & (second != UNDRAWN)
        seams += is_drawn.sum()
        off_grid += (is_drawn & ~grid.allowed[kind, first, second]).sum()
    return off_grid / max(seams, 1)
