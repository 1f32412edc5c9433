"""Whether a drawn map allows a journey."""

from typing import NamedTuple

import numpy as np

from tileloom.generate.paths.graph import Graph
from tileloom.generate.paths.journeys import Ends, Journey
from tileloom.generate.paths.moves import RESTING
from tileloom.generate.paths.stated import spell
from tileloom.generate.paths.traits import FREE, TOUCHED
from tileloom.maps import Array, Cell, Grid

TIE = 0.01  # of two ways that are equally long, the one with fewer turns is shown


class Verdict(NamedTuple):
    flaw: str | None
    route: tuple[Cell, ...] = ()


def judge(journey: Journey, graph: Graph, grid: Grid, origin: Cell | None = None) -> Verdict:
    """`graph` has the moves that `grid` allows. `origin` narrows the start to one cell."""
    board, route = journey.board, tuple[Cell, ...]()
    ends = journey.ends(grid, origin)
    starts, goals = ends.starts, ends.goals
    if not len(starts) or (journey.goal and not len(goals)):
        return Verdict(f"the map lacks {journey.goal.name if journey.goal and len(starts) else journey.start.name}")

    if journey.goal:
        distances = graph.distances(starts)
        legs = graph.way(distances, [(0, goal) for goal in goals.tolist()], set(starts.tolist()), turning=TIE)
        if not legs:
            return Verdict(gap(journey, starts, distances < np.inf, goals, journey.goal.name))
        route, starts = graph.route(legs), np.array([legs[0].node])
        if len(route) - 1 < journey.least:
            return Verdict(f"the shortest way has {len(route) - 1} steps, not {journey.least} or more", route)

    if places := journey.places_to_visit(grid):
        reached = graph.reached(starts)
        for name, nodes in places:
            if not reached[nodes].any():
                return Verdict(gap(journey, starts, reached, nodes, name), route)
    if stuck := traps(journey, graph, ends._replace(starts=starts), grid):
        return Verdict(f"the player can get stuck at {spell(board.cell_of(int(stuck[0][0])))}", route)
    return Verdict(None, route)


def traps(journey: Journey, graph: Graph, ends: Ends, grid: Grid) -> list[Array]:
    """The nodes of each place that the player can be stuck in: other starts, and if it is asked, all resting places."""
    if not (journey.has_no_traps or ends.other_starts):
        return []
    leads_on = graph.reached(ends.safety, backwards=True)
    stuck = [nodes for nodes in ends.other_starts if not leads_on[nodes].any()]
    if journey.has_no_traps and not stuck:
        board, starts = journey.board, np.concatenate([ends.starts, *ends.other_starts])
        is_stuck = graph.reached(starts) & ~leads_on
        is_stuck[starts] = False  # each is here both resting and in the air, and can be only one
        is_stuck[2 * board.places[board.traits[grid] & FREE == TOUCHED] + RESTING] = False
        stuck = list(2 * np.argwhere(is_stuck[RESTING::2]) + RESTING)
    return stuck


def gap(journey: Journey, starts: Array, reached: Array, wanted: Array, name: str) -> str:
    """It names the place nearest to what is wanted where the player can come to rest."""
    board = journey.board
    places = np.setdiff1d(np.flatnonzero(reached[RESTING::2]), starts // 2)
    if not len(places):
        return f"the player cannot get away from {journey.start.name}"
    rows, columns = np.divmod(places, board.stride)
    wanted_rows, wanted_columns = np.divmod(wanted // 2, board.stride)
    down = np.abs(rows - rows.clip(wanted_rows.min(), wanted_rows.max()))
    across = np.abs(columns - columns.clip(wanted_columns.min(), wanted_columns.max()))
    nearest = board.cell_of(2 * int(places[np.argmin(down + across)]))
    return f"from {journey.start.name}, the player gets no nearer to {name} than {spell(nearest)}"
