"""The moves over a board, each at a price, and the cheapest ways along them."""

import heapq
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

import numpy as np

from tileloom.generate.paths.board import Board
from tileloom.maps import Array, Cell

# Prices are whole numbers, which floats add exactly, so a seed gives the same map on every machine.
IMPOSSIBLE = 2**16  # the price of a need that cannot be met
CELLS_AT_ONCE = 2**14
MOST_REFUSALS = 300


class Leg(NamedTuple):
    node: int  # where it begins
    move: int


class Graph:
    def __init__(self, board: Board, prices: Array) -> None:
        """`prices` [height, width, needs] is what it costs to have a cell meet a need. Each cell of a move costs 1."""
        self.board = board
        by_place = np.full((board.size, len(board.needs)), IMPOSSIBLE, np.float32)
        by_place[board.places] = prices
        self.costs = np.full((board.size, len(board.moves)), np.inf, np.float32)  # by where a move begins
        places = board.places.ravel()
        for first in range(0, len(places), CELLS_AT_ONCE):
            some = places[first : first + CELLS_AT_ONCE]
            costs = by_place[some[:, None] + board.demand_shifts, board.demand_needs] @ board.demands
            self.costs[some] = np.where(costs < IMPOSSIBLE, costs + board.lengths, np.inf)

    @classmethod
    def where(cls, board: Board, met: Array) -> "Graph":
        """Of just the moves whose needs are met."""
        return cls(board, np.where(met, 0, IMPOSSIBLE))

    def distances(self, nodes: Array, backwards: bool = False, head_start: Array | float = 0) -> Array:
        """For each node, the cost of the cheapest way from one of these nodes; or backwards, to one of them."""
        distances = np.full(2 * self.board.size, np.inf)
        distances[nodes] = head_start
        while len(nodes):
            near, costs = self._next_to(nodes, backwards)
            through = distances[nodes, None] + costs
            is_better = through < distances[near]
            near = near[is_better]
            np.minimum.at(distances, near, through[is_better])
            nodes = np.unique(near)
        return distances

    def way(
        self,
        distances: Array,
        ends: Iterable[tuple[float, int]],
        origins: Container[int],
        backwards: bool = False,
        take: Callable[[Leg], bool] = lambda leg: True,
        turning: float = 0,
    ) -> list[Leg] | None:
        """Go down the distances, from the best of the ends (each with its extra cost) to one of the origins.

        `backwards` is as for the distances, and the legs are in the player's order. A leg that `take` refuses is
        left out, and the next best is tried. `turning` is the cost of a leg that is not like the last one.
        """
        came_by: dict[int, tuple[int, Leg] | None] = {}
        waiting = [(distances[node] + extra, node, node, -1) for extra, node in ends if distances[node] < np.inf]
        heapq.heapify(waiting)
        refusals = 0
        while waiting and refusals < MOST_REFUSALS:
            _, node, last, move = heapq.heappop(waiting)
            leg = Leg(last if backwards else node, move)
            if node in came_by:
                continue
            if move >= 0 and not take(leg):
                refusals += 1
                continue
            came_by[node] = (last, leg) if move >= 0 else None
            if node in origins:
                return _legs(came_by, node, backwards)
            [near], [costs] = self._next_to(np.array([node]), not backwards)
            totals = costs + distances[near] + turning
            totals[move] -= turning if move >= 0 else 0
            for next_move in np.flatnonzero(totals < np.inf).tolist():
                heapq.heappush(waiting, (totals[next_move], int(near[next_move]), node, next_move))
        return None

    def route(self, legs: list[Leg]) -> tuple[Cell, ...]:
        """Every cell that the player passes through."""
        cells = [self.board.cell_of(legs[0].node)]
        for node, move in legs:
            x, y = self.board.cell_of(node)
            cells += [(x + across, y + down) for across, down in self.board.moves[move].steps]
        return tuple(cells)

    def _next_to(self, nodes: Array, backwards: bool) -> tuple[Array, Array]:
        """[nodes, moves]: where each move leads, or backwards where it comes from; and its cost."""
        board, states = self.board, nodes[:, None] % 2
        if backwards:
            near = np.where(states == board.after, nodes[:, None] - board.jumps, 0)
            return near, self.costs[near // 2, np.arange(len(board.moves))]
        fits = states == board.before
        return np.where(fits, nodes[:, None] + board.jumps, 0), np.where(fits, self.costs[nodes // 2], np.inf)


def _legs(came_by: dict[int, tuple[int, Leg] | None], node: int, backwards: bool) -> list[Leg]:
    legs = []
    while link := came_by[node]:
        node, leg = link
        legs.append(leg)
    return legs[::-1] if backwards else legs
