"""Whether a drawn map allows a journey."""

from typing import NamedTuple

import numpy as np

from tileloom.generate.paths.graph import Graph
from tileloom.generate.paths.journeys import Journey
from tileloom.generate.paths.moves import RESTING
from tileloom.generate.paths.stated import spell
from tileloom.maps import Array, Cell, Grid

TIE = 0.01  # of two ways that are equally long, the one with fewer turns is shown


class Verdict(NamedTuple):
    flaw: str | None
    route: tuple[Cell, ...] = ()


def judge(journey: Journey, graph: Graph, grid: Grid, origin: Cell | None = None) -> Verdict:
    """`graph` has the moves that `grid` allows. `origin` narrows the start to one cell."""
    board, route = journey.board, tuple[Cell, ...]()
    starts, goals = journey.ends(grid)
    if origin:
        starts = starts[starts // 2 == board.places[origin[1], origin[0]]]
    if not len(starts) or (journey.goal and not len(goals)):
        return Verdict(f"the map lacks {journey.goal.name if journey.goal and len(starts) else journey.start.name}")
    distances = graph.distances(starts)

    if journey.goal:
        legs = graph.way(distances, [(0, goal) for goal in goals.tolist()], set(starts.tolist()), turning=TIE)
        if not legs:
            return Verdict(gap(journey, distances, goals, journey.goal.name))
        route = graph.route(legs)
        if len(route) - 1 < journey.least:
            return Verdict(f"the shortest way has {len(route) - 1} steps, not {journey.least} or more", route)
        if journey.has_no_traps and len(np.unique(starts // 2)) > 1:
            distances = graph.distances(np.array([legs[0].node]))

    for name, nodes in journey.places_to_visit(grid):
        if (distances[nodes] == np.inf).all():
            return Verdict(gap(journey, distances, nodes, name), route)
    if journey.has_no_traps and len(stuck := traps(graph, distances, goals if journey.goal else starts)):
        return Verdict(f"the player can get stuck at {spell(board.cell_of(int(stuck[0])))}", route)
    return Verdict(None, route)


def traps(graph: Graph, from_start: Array, goals: Array) -> Array:
    """The nodes where the player can come to rest, and cannot reach a goal from."""
    stuck = np.flatnonzero((from_start < np.inf) & (graph.distances(goals, backwards=True) == np.inf))
    return stuck[stuck % 2 == RESTING]


def gap(journey: Journey, distances: Array, wanted: Array, name: str) -> str:
    """It names the place nearest to what is wanted that the player can get to."""
    board = journey.board
    reached = np.flatnonzero(distances[RESTING::2] < np.inf)
    reached = reached[distances[RESTING::2][reached] > 0]
    if not len(reached):
        return f"the player cannot get away from {journey.start.name}"
    rows, columns = np.divmod(reached, board.stride)
    wanted_rows, wanted_columns = np.divmod(wanted // 2, board.stride)
    down = np.abs(rows - rows.clip(wanted_rows.min(), wanted_rows.max()))
    across = np.abs(columns - columns.clip(wanted_columns.min(), wanted_columns.max()))
    nearest = board.cell_of(2 * int(reached[np.argmin(down + across)]))
    return f"from {journey.start.name}, the player gets no nearer to {name} than {spell(nearest)}"
