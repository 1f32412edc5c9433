"""The ways that a redraw's source has through its region, as journeys that the redraw must still allow."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.passages import LEAST_AREA
from tileloom.generate.paths.board import Board
from tileloom.generate.paths.graph import Graph
from tileloom.generate.paths.journeys import End, Journey, is_side_view, side_cells
from tileloom.generate.paths.stated import SIDES, spell
from tileloom.generate.paths.traits import traits_of
from tileloom.generate.rules.connectivity import Connectivity
from tileloom.maps import UNDRAWN, Array, Box
from tileloom.maps.connectivity import components
from tileloom.maps.movement import LEDGES, Movement

NAME = "the ways that led through the region (--no-connected drops them)"
CONTEXT = 10  # cells round the region, besides the longest move


def keeps_ways(canvas: Canvas) -> bool:
    """Whether this is the redraw of a finished map, whose ways are known and nothing else keeps open."""
    request, tileset = canvas.request, canvas.tileset
    if UNDRAWN in canvas.source.tiles or UNDRAWN not in canvas.kept or request.connected is False:
        return False
    if request.movement or tileset.game.movement:
        return True
    if is_side_view(canvas) or tileset.walkable.all():
        return False
    # A layered map's plain ways are pinned before it is drawn; see examples/passages.py.
    return bool(tileset.having(*LEDGES).any()) or not (canvas.source.solid is not None or canvas.find(Connectivity))


def kept_journeys(canvas: Canvas, movement: Movement) -> tuple[list[Journey], bool]:
    """From each piece of ground round the region to all those that could be reached from it.

    Also whether the other rules rule out some of them, which are then left out.
    """
    free = canvas.kept == UNDRAWN
    longest = max((abs(n) for arc in movement.jumps for step in arc for n in step), default=0)
    board = Board(canvas, movement, traits_of(canvas.tileset, movement), _around(free, CONTEXT + longest))
    in_source = Graph.where(board, board.met_in_source())
    whatever_is_drawn = Graph.where(board, board.met_by(canvas.kept))
    at_best = Graph.where(board, board.may_and_must(canvas)[0])

    places = _pieces_of_ground(canvas, board) + _redrawn_sides(canvas, board)
    nodes = [place.nodes(board, canvas.kept) for place in places]
    journeys, has_lost = [], False
    for index, (start, start_nodes) in enumerate(zip(places, nodes, strict=True)):
        at_risk = _any_of_each(in_source.reached(start_nodes), nodes)
        at_risk[index] = False
        if at_risk.any():
            at_risk &= ~_any_of_each(whatever_is_drawn.reached(start_nodes), nodes)
        if at_risk.any():
            possible = at_risk & _any_of_each(at_best.reached(start_nodes), nodes)
            has_lost |= bool((at_risk & ~possible).any())
            if stops := tuple(places[other] for other in np.flatnonzero(possible)):
                journeys.append(Journey(NAME, board, start, stops=stops))
    return journeys, has_lost


def _around(free: Array, margin: int) -> Box:
    rows, columns = np.nonzero(free)
    top, left = max(int(rows.min()) - margin, 0), max(int(columns.min()) - margin, 0)
    return slice(top, int(rows.max()) + 1 + margin), slice(left, int(columns.max()) + 1 + margin)


def _pieces_of_ground(canvas: Canvas, board: Board) -> list[End]:
    """One cell of each stretch that the player can walk to and fro on."""
    can_rest = board.footings(canvas.kept)
    has_object = (canvas.source.locked | canvas.tileset.having("item", "entrance")[canvas.kept])[board.box]
    # Under gravity a stretch lies in one row, so each row is a grid of its own.
    pieces = components(can_rest[:, None] if board.movement.gravity else can_rest).reshape(can_rest.shape)
    ends = []
    for piece in np.unique(pieces[can_rest]).tolist():
        if not (board.movement.gravity or has_object[pieces == piece].any() or np.sum(pieces == piece) >= LEAST_AREA):
            continue
        cells = np.arange(pieces.size).reshape(pieces.shape) == piece
        ends.append(End(spell(board.cell_of(2 * int(board.places[cells][0]))), cells, must_rest=True))
    return ends


def _redrawn_sides(canvas: Canvas, board: Board) -> list[End]:
    """Where the region touches a side of the map, a way may have begun or ended in it."""
    free = canvas.kept == UNDRAWN
    touches = free[:, 0].any(), free[:, -1].any(), free[0].any(), free[-1].any()
    sides = [side for side, is_touched in zip(SIDES, touches, strict=True) if is_touched]
    return [End(f"the {side} side", side_cells(side, board), must_rest=True) for side in sides]


def _any_of_each(reached: Array, places: list[Array]) -> Array:
    return np.array([reached[nodes].any() for nodes in places])
