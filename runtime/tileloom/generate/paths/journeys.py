"""A journey is what the player must be able to do: get from a start to a goal, and to some other places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.canvas import Canvas
from tileloom.generate.paths.board import Board
from tileloom.generate.paths.moves import IN_AIR, RESTING
from tileloom.generate.paths.stated import SIDES, spell
from tileloom.generate.paths.traits import tiles_named, traits_of
from tileloom.maps import UNDRAWN, Array, Cell, Grid
from tileloom.maps.movement import Movement
from tileloom.maps.tileset import TileSet

if TYPE_CHECKING:
    from tileloom.generate.request import Request

ROWS_AT_A_SIDE = 3  # under gravity, the top and the bottom are so many rows, since the player stands on one
ITEMS = "items"
SIDE_VIEW_ROLES = ("ladder", "rope", "platform")
NO_MOVEMENT = "these maps seem to be seen from the side, so choose a movement: platformer, ladders, walk or your own"


class End(NamedTuple):
    """Any one of some cells."""

    name: str
    cells: Array | None = None  # [height, width] of the board
    tiles: Array | None = None  # or else whichever cells have one of these
    must_rest: bool = False  # touching it in a jump or a fall is not enough

    def nodes(self, board: Board, grid: Grid) -> Array:
        """An undrawn cell may still get one of the tiles, so it counts."""
        cells = self.cells if self.tiles is None else (self.tiles[grid] | (grid == UNDRAWN))[board.box]
        places = board.places[cells]
        if self.must_rest or not board.movement.gravity:
            return 2 * places + RESTING
        return np.concatenate([2 * places + RESTING, 2 * places + IN_AIR])


class Ends(NamedTuple):
    """As nodes."""

    starts: Array
    goals: Array
    other_starts: list[Array]  # the player may begin at each of these too, so each must lead on

    @property
    def safety(self) -> Array:
        """What the player must always be able to get to."""
        return self.goals if len(self.goals) else self.starts


@dataclass(frozen=True, eq=False)
class Journey:
    name: str
    board: Board
    start: End
    goal: End | None = None
    least: int = 0
    stops: tuple[End, ...] = ()  # each can be reached from the start
    items: Array | None = None  # and so can every cell with one of these tiles
    has_no_traps: bool = False  # the goal, or else the start, can be reached from wherever the player can rest
    is_confined: bool = False
    starts_low: bool = False  # on the lowest footing at its side, which is the ground and not a roof

    def ends(self, grid: Grid, origin: Cell | None = None) -> Ends:
        """Of several cells with the start's tile, the route begins at the first, unless `origin` names another."""
        starts = self.start.nodes(self.board, grid)
        goals = self.goal.nodes(self.board, grid) if self.goal else starts[:0]
        if UNDRAWN in grid or not len(starts):
            return Ends(starts, goals, [])
        if self.starts_low and len(footings := np.flatnonzero(self.board.footings(grid)[self.start.cells])):
            starts = starts[footings[-1:]]
        others = []
        if origin or self.start.tiles is not None:
            first = self.board.places[origin[1], origin[0]] if origin else starts[0] // 2
            if self.start.tiles is not None:
                others = [starts[starts // 2 == place] for place in np.unique(starts // 2) if place != first]
            starts = starts[starts // 2 == first]
        return Ends(starts, goals[~np.isin(goals // 2, starts // 2)], others)

    def places_to_visit(self, grid: Grid) -> list[tuple[str, Array]]:
        """The name and the nodes of each stop and each item."""
        places = [(stop.name, stop.nodes(self.board, grid)) for stop in self.stops]
        if self.items is not None:
            for place in self.board.places[(self.items[grid] & (grid != UNDRAWN))[self.board.box]].tolist():
                name = f"the item at {spell(self.board.cell_of(2 * place))}"
                places.append((name, np.array([2 * place + RESTING, 2 * place + IN_AIR])))
        return places


def movement_of(canvas: Canvas) -> Movement:
    """The request's, or the tile set's, or else a walk."""
    if movement := canvas.request.movement or canvas.tileset.game.movement:
        assert isinstance(movement, Movement)
        return movement
    if is_side_view(canvas):
        raise RequestError(NO_MOVEMENT)
    return Movement()


def is_side_view(canvas: Canvas) -> bool:
    return canvas.profile.side_view or bool(canvas.tileset.having(*SIDE_VIEW_ROLES).any())


def stated_journeys(canvas: Canvas) -> list[Journey]:
    """One for each path. Items are reached from the first path's start, or without a path, from an entrance."""
    request, tileset, movement = canvas.request, canvas.tileset, movement_of(canvas)
    items = items_named(tileset, request.reach) if request.reach else None
    journeys = []
    for path in request.paths:
        starts, goals = (
            tileset.select([str(end)] if end in path.named_ends else []) for end in (path.start, path.goal)
        )
        board = Board(canvas, movement, traits_of(tileset, movement, path.on, starts, goals))
        start, goal = _end(path.start, path.goal, canvas, board), _end(path.goal, path.start, canvas, board)
        starts_low = movement.gravity and path.start in ("left", "right")
        journeys.append(
            Journey(
                str(path),
                board,
                start,
                goal,
                path.least,
                has_no_traps=request.no_traps,
                is_confined=bool(path.on),
                starts_low=starts_low,
            )
        )

    if items is not None or (request.no_traps and not journeys):
        if journeys:
            start = journeys[0].start
        elif tileset.having("entrance").any():
            start = End("the entrance", tiles=tileset.having("entrance"))
        else:
            raise RequestError("no tile is an entrance, so give a --path to say where the player starts")
        none = np.zeros(len(tileset), bool)
        starts, goals = (none if tiles is None else tiles for tiles in (start.tiles, items))
        board = Board(canvas, movement, traits_of(tileset, movement, (), starts, goals))
        name = f"reaching every {' and '.join(request.reach)}" if request.reach else "having no traps"
        journeys.append(Journey(name, board, start, items=items, has_no_traps=request.no_traps and not journeys))
    return journeys


def tiles_that_matter(request: "Request", tileset: TileSet) -> list[Array]:
    """The sets of tiles that the paths treat apart from the others of their role."""
    movement = request.movement or tileset.game.movement
    by_movement = movement.tiles.values() if isinstance(movement, Movement) else ()
    return [items_named(tileset, request.reach), *(tiles_named(tileset, names) for names in by_movement)]


def items_named(tileset: TileSet, names: Sequence[str]) -> Array:
    """`items` stands for all tiles with that role."""
    if ITEMS in names and ITEMS not in tileset.names:
        return tileset.having("item") | tileset.select(name for name in names if name != ITEMS)
    return tileset.select(names)


def side_cells(side: str, board: Board) -> Array:
    depth = ROWS_AT_A_SIDE if board.movement.gravity else 1
    cells = np.zeros(board.cells.shape, bool)
    {"left": cells[:, 0], "right": cells[:, -1], "top": cells[:depth], "bottom": cells[-depth:]}[side].fill(True)
    return cells


def _end(end: Cell | str, other: Cell | str, canvas: Canvas, board: Board) -> End:
    height, width = canvas.kept.shape
    if isinstance(end, tuple):
        if end[0] >= width or end[1] >= height:
            raise RequestError(f"the path's end at {spell(end)} is not inside the {width}x{height} map")
        cells = np.zeros((height, width), bool)
        cells[end[1], end[0]] = True
        return End(spell(end), cells)
    if end not in SIDES:
        return End(f"the {end}", tiles=canvas.tileset.select(end))

    cells = side_cells(end, board)
    if other in SIDES and (SIDES.index(other) < 2) != (SIDES.index(end) < 2):  # or the path would just cut a corner
        y, x = np.indices((height, width)) / np.reshape([height - 1, width - 1], (2, 1, 1))
        cells &= {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y}[str(other)] >= 1 / 3
    return End(f"the {end} side", cells, must_rest=True)
