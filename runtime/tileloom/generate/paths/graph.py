"""The moves over a board, each at a price, and the cheapest ways along them."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tileloom.generate.paths.board import Board
from tileloom.maps import Array, Cell

# Prices are whole numbers, which floats add exactly, so a seed gives the same map on every machine.
IMPOSSIBLE = 2**16  # the price of a need that cannot be met
CELLS_AT_ONCE = 2**14
MOST_REFUSALS = 300
SPREAD = 64  # of the costs of the nodes that are searched from together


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
            costs = by_place[some[:, None] + board.demand_shifts, board.table.demand_needs] @ board.table.demands
            self.costs[some] = np.where(costs < IMPOSSIBLE, costs + board.table.lengths, np.inf)

    @classmethod
    def where(cls, board: Board, met: Array) -> "Graph":
        """Of just the moves whose needs are met."""
        return cls(board, np.where(met, 0, IMPOSSIBLE))

    def reached(self, nodes: Array, backwards: bool = False) -> Array:
        """For each node, whether it can be reached from one of these; or backwards, whether it leads to one."""
        reached = np.zeros(2 * self.board.size, bool)
        reached[nodes] = True
        while len(nodes):
            near = np.concatenate([near[costs < np.inf] for _, near, costs in self._next_to(nodes, backwards)])
            nodes = np.unique(near[~reached[near]])
            reached[nodes] = True
        return reached

    def distances(self, nodes: Array, backwards: bool = False, head_start: Array | float = 0) -> Array:
        """For each node, the cost of the cheapest way from one of these nodes; or backwards, to one of them."""
        distances = np.full(2 * self.board.size, np.inf)
        distances[nodes] = head_start
        self.spread(distances, nodes, backwards)
        return distances

    def spread(self, distances: Array, nodes: Array, backwards: bool = False, until: Array | None = None) -> Array:
        """Bring the distances up to date, after those of these nodes were lowered.

        It stops once the nearest node of `until` is known, and returns the nodes to go on from.
        """
        while len(nodes):
            theirs = distances[nodes]
            nearest = theirs.min()
            if until is not None and distances[until].min() <= nearest:
                break
            is_near = theirs <= nearest + SPREAD  # the others may still get cheaper
            improved = [nodes[~is_near]]
            for some, near, costs in self._next_to(nodes[is_near], backwards):
                through = distances[some, None] + costs
                is_better = through < distances[near]
                improved.append(near[is_better])
                np.minimum.at(distances, improved[-1], through[is_better])
            nodes = np.unique(np.concatenate(improved))
        return nodes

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
            moves, near, costs = self._moves_at(np.array([node]), node % 2, not backwards)
            totals = costs[0] + distances[near[0]] + turning * (moves != move)
            is_possible = totals < np.inf
            options = totals[is_possible].tolist(), near[0, is_possible].tolist(), moves[is_possible].tolist()
            for total, next_node, next_move in zip(*options, strict=True):
                heapq.heappush(waiting, (total, next_node, node, next_move))
        return None

    def route(self, legs: list[Leg]) -> tuple[Cell, ...]:
        """Every cell that the player passes through."""
        cells = [self.board.cell_of(legs[0].node)]
        for node, move in legs:
            x, y = self.board.cell_of(node)
            cells += [(x + across, y + down) for across, down in self.board.moves[move].steps]
        return tuple(cells)

    def _next_to(self, nodes: Array, backwards: bool) -> Iterator[tuple[Array, Array, Array]]:
        """For each state: the nodes in it, and for those [nodes, moves], the nodes next to them and the costs."""
        for state in range(len(self.board.table.leaving)):
            if len(some := nodes[nodes % 2 == state]):
                yield some, *self._moves_at(some, state, backwards)[1:]

    def _moves_at(self, nodes: Array, state: int, backwards: bool) -> tuple[Array, Array, Array]:
        """The moves from nodes in one state, or backwards to them; and [nodes, moves], their other ends and costs."""
        table, shifts = self.board.table, self.board.shifts
        if backwards:
            moves = table.entering[state]
            near = nodes[:, None] - shifts[moves]
            return moves, near, self.costs[near // 2, moves]
        moves = table.leaving[state]
        return moves, nodes[:, None] + shifts[moves], self.costs[nodes[:, None] // 2, moves]


def _legs(came_by: dict[int, tuple[int, Leg] | None], node: int, backwards: bool) -> list[Leg]:
    legs = []
    while link := came_by[node]:
        node, leg = link
        legs.append(leg)
    return legs[::-1] if backwards else legs
