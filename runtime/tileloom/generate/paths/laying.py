"""Making a journey possible, by promises that cost as little as they can: the likelier a tile, the cheaper it is.

The proposer draws what is promised, and all round it. So a step comes as part of a ledge, and a road with its verges.
"""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.paths.checking import traps
from tileloom.generate.paths.detours import barrier, fence
from tileloom.generate.paths.graph import IMPOSSIBLE, Graph, Leg
from tileloom.generate.paths.journeys import Ends, Journey
from tileloom.generate.paths.traits import ON, OPEN
from tileloom.maps import UNDRAWN, Array, Cell, Grid
from tileloom.maps.bit_sets import to_bits
from tileloom.maps.connectivity import around

# Prices, in steps of the player:
SURPRISE = 16  # for each factor of e by which a need is unlikely to be met
CHANGE = 48  # for changing a drawn cell at all
LEAST_CHANCE = 1e-3
ROUGHNESS = 1.0  # the logarithm of how much the prices of undrawn cells vary, so that a way does not run dead straight
ROUGH_SIDE = 6  # cells that share one such factor
MOST_BARRIERS = 12
CUT_CORNERS = 6  # steps that may be saved on a road that is drawn wider than its way
MOST_WAYS = 64  # that change the map, in one go


class Paver:
    def __init__(self, journey: Journey, canvas: Canvas, drawn: Grid, chances: Array, rng: np.random.Generator) -> None:
        """It promises on `canvas`, and changes little of `drawn`. `chances` is [height, width, the board's needs]."""
        self.journey, self.board, self.canvas, self.drawn, self.rng = journey, journey.board, canvas, drawn, rng
        self.met = self.board.met_by(drawn)
        is_undrawn = (drawn == UNDRAWN)[self.board.box][..., None]
        surprise = -SURPRISE * np.log(chances.clip(LEAST_CHANCE, 1))
        self.prices = np.rint(np.where(is_undrawn, surprise * self._roughness(), surprise + CHANGE))
        self.turning = 2 * SURPRISE if is_undrawn.any() and not self.board.movement.gravity else 2
        self.joined: set[int] = set()  # the nodes that promises lead to from the start

    def lay(self, origin: Cell | None = None) -> Cell | None:
        """Returns the cell that the player starts in, or None if the rules leave no way."""
        journey, ends = self.journey, self.journey.ends(self.drawn, origin)
        if not len(ends.starts):
            return None
        for nodes in ends.starts, *ends.other_starts:
            self._keep_tile(journey.start.tiles, int(nodes[0]))
        if journey.goal:
            legs = self._lay_to_goal(ends.starts, ends.goals)
            if not legs:
                return None
            ends = ends._replace(starts=np.array([legs[0].node]))
            self._keep_tile(journey.goal.tiles, self._node_after(legs[-1]))
        self.joined.update(ends.starts.tolist())
        if not self._visit_all(ends.starts):
            return None
        if UNDRAWN not in self.drawn and (journey.has_no_traps or ends.other_starts):
            self._open_traps(ends)
        return self.board.cell_of(int(ends.starts[0]))

    def _lay_to_goal(self, starts: Array, goals: Array) -> list[Leg] | None:
        """While the cheapest way is too short, a barrier is put across it."""
        journey, shape = self.journey, self.drawn.shape
        head_start, extra = self._scatter(starts), self._scatter(goals)
        ends, origins = list(zip(extra.tolist(), goals.tolist(), strict=True)), set(starts.tolist())
        is_new_road = journey.is_confined and UNDRAWN in self.drawn
        least = journey.least + CUT_CORNERS if is_new_road and journey.least else journey.least
        prices, barred = self._current_prices(), np.zeros(shape, bool)
        for _ in range(MOST_BARRIERS):
            prices[around(barred) if is_new_road else barred] = IMPOSSIBLE  # a road's verges need room
            graph = Graph(self.board, prices)
            distances = graph.distances(starts, head_start=head_start)
            legs = graph.way(distances, ends, origins, turning=self.turning) if least else None
            if not legs or len(route := graph.route(legs)) > least:
                break
            barred |= barrier(route, least + 1 - len(route), shape, self.rng)

        legs = self._take_way(graph, distances, ends, origins)
        if legs and least:
            blocking = ~self.board.tiles_that_meet(ON if journey.is_confined else OPEN)
            cells = self.canvas.cells[fence(graph.route(legs), shape) if is_new_road else barred]
            self.canvas.promise_most([(cell, blocking) for cell in cells.tolist()])
        return legs

    def _visit_all(self, starts: Array) -> bool:
        """The nearest first, so that later ways can branch off from what was laid for earlier ones."""
        waiting = [nodes for _, nodes in self.journey.places_to_visit(self.drawn)]
        if not waiting:
            return True
        graph, distances, frontier = self._graph(), np.full(2 * self.board.size, np.inf), starts
        distances[starts] = 0
        while waiting:
            frontier = graph.spread(distances, frontier, until=np.concatenate(waiting))
            nodes = waiting.pop(int(np.argmin([min(distances[nodes]) for nodes in waiting])))
            legs = self._take_way(graph, distances, [(0, node) for node in nodes.tolist()], self.joined)
            if legs is None:
                if len(self.joined) == len(starts) or not self._remove_item(nodes):
                    return False
            else:
                laid = np.array([self._node_after(leg) for leg in legs], int)
                distances[laid], frontier = 0, np.append(frontier, laid)
                self._keep_tile(self.journey.items, int(nodes[0]))
        return True

    def _open_traps(self, ends: Ends) -> None:
        """The way out of one trap often frees others, or leads to new ones, so they are taken one at a time."""
        for _ in range(MOST_WAYS):
            prices = self._current_prices()
            stuck = traps(self.journey, Graph.where(self.board, prices == 0), ends, self.drawn)
            if not stuck:
                return
            graph = Graph(self.board, prices)
            distances = graph.distances(ends.safety, backwards=True)
            deepest = [(0.0, node) for node in max(stuck, key=lambda nodes: distances[nodes].min()).tolist()]
            if graph.way(distances, deepest, set(ends.safety.tolist()), True, self._promise, self.turning) is None:
                return

    def _take_way(
        self, graph: Graph, distances: Array, ends: list[tuple[float, int]], origins: set[int]
    ) -> list[Leg] | None:
        legs = graph.way(distances, ends, origins, take=self._promise, turning=self.turning)
        self.joined.update(self._node_after(leg) for leg in legs or ())
        return legs

    def _promise(self, leg: Leg) -> bool:
        return self.canvas.promise(self.board.limits(self.canvas, leg.node, self.board.moves[leg.move]))

    def _keep_tile(self, tiles: Array | None, node: int) -> None:
        if tiles is not None:
            self.canvas.promise([(self._canvas_cell(node), to_bits(tiles))])

    def _remove_item(self, nodes: Array) -> bool:
        items = self.journey.items
        return items is not None and self.canvas.promise([(self._canvas_cell(int(nodes[0])), ~to_bits(items))])

    def _graph(self) -> Graph:
        return Graph(self.board, self._current_prices())

    def _current_prices(self) -> Array:
        may, must = self.board.may_and_must(self.canvas)
        return np.where(may, np.where(must | self.met, 0, self.prices), IMPOSSIBLE)

    def _roughness(self) -> Array:
        height, width = self.board.cells.shape
        coarse = self.rng.normal(0, ROUGHNESS, (height // ROUGH_SIDE + 1, width // ROUGH_SIDE + 1))
        return np.exp(coarse[np.arange(height) // ROUGH_SIDE][:, np.arange(width) // ROUGH_SIDE, None])

    def _scatter(self, nodes: Array) -> Array:
        """On an undrawn map all of a side is alike, so the way is drawn towards one random place in its middle."""
        if UNDRAWN not in self.drawn or not len(nodes):
            return np.zeros(len(nodes))
        places = np.stack(np.divmod(nodes // 2, self.board.stride))
        low, high = places.min(1, keepdims=True), places.max(1, keepdims=True)
        wanted = low + (high - low) * self.rng.uniform(0.2, 0.8, (2, 1))
        return np.rint(np.abs(places - wanted).sum(0)) * 16 * SURPRISE

    def _node_after(self, leg: Leg) -> int:
        return leg.node + int(self.board.shifts[leg.move])

    def _canvas_cell(self, node: int) -> int:
        x, y = self.board.cell_of(node)
        return int(self.canvas.cells[y, x])
