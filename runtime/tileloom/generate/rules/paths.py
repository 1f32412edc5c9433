"""The player can get from each path's start to its goal, and to every item, and gets stuck nowhere.

Most maps are drawn first, and mended where the player cannot get on. A way that would hardly come by chance, such as a
road or a long climb, is laid before anything is drawn.
"""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.selection import Selection
from tileloom.generate.paths.board import Board
from tileloom.generate.paths.checking import Verdict, gap, judge
from tileloom.generate.paths.graph import Graph
from tileloom.generate.paths.journeys import Journey, movement_of, stated_journeys
from tileloom.generate.paths.kept import NAME as KEPT_WAYS
from tileloom.generate.paths.kept import keeps_ways, kept_journeys
from tileloom.generate.paths.laying import Paver
from tileloom.generate.paths.moves import standing
from tileloom.generate.paths.traits import OPEN
from tileloom.generate.rules import Rule
from tileloom.generate.tries import Unfit
from tileloom.maps import Array, Cell, Grid, Routes
from tileloom.maps.bit_sets import from_bit_sets

if TYPE_CHECKING:
    from tileloom.generate.result import Map

LONG_CLIMB = 8  # cells
SELDOM = 1e-6
NO_ROOM = "the rules leave no room for some ways that led through the region, so it may cut the level in two"


class Paths(Rule):
    watches = False

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        request = canvas.request
        return bool(request.path or request.reach or request.no_traps) or keeps_ways(canvas)

    def start(self, canvas: Canvas) -> None:
        self.journeys = stated_journeys(canvas)
        for journey, path in zip(self.journeys, canvas.request.paths, strict=False):
            for end in path.start, path.goal:
                if isinstance(end, tuple):
                    _give_footing(canvas, journey, end)
        for journey in self.journeys:
            _refuse_if_impossible(canvas, journey)
        if keeps_ways(canvas):
            kept, has_lost = kept_journeys(canvas, movement_of(canvas))
            self.journeys += kept
            canvas.notes += [NO_ROOM] if has_lost else []
        self.name = self.journeys[0].name if self.journeys else KEPT_WAYS
        self.boards = list(dict.fromkeys(journey.board for journey in self.journeys))
        # For each board, the chance that the proposer last gave each cell of meeting each need.
        self.chances = {
            board: np.full((len(canvas.choices), len(board.needs)), 0.5, np.float32) for board in self.boards
        }
        self.items = next((journey.items for journey in self.journeys if journey.items is not None), None)
        self.has_begun = self.is_mending = False
        self.routes: Routes = ()

    def steer(self, canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        for board in self.boards:
            self.chances[board][cells] = chances @ board.meets
        if not self.has_begun:
            self.has_begun = True
            if not canvas.promised:
                self._lay(canvas, canvas.grid, [journey for journey in self.journeys if _is_rare(journey)], rng)
            if not isinstance(canvas.tileset, Selection):  # whose patches fit themselves to the promises
                _draw_promised_cells(canvas, cells, chances, rng)
        if self.is_mending and self.items is not None:  # a new item would call for another way, and so on
            chances = chances * np.where(self.items, SELDOM, 1)
        return chances

    def flaw(self, canvas: Canvas) -> str | None:
        verdicts = self._judge(canvas.grid)
        self.routes = tuple(verdict.route for verdict in verdicts[: len(canvas.request.paths)])
        for journey, verdict in zip(self.journeys, verdicts, strict=True):
            if verdict.flaw:
                self.name = journey.name
                return verdict.flaw
        return None

    def mend(self, canvas: Canvas, again: Canvas, rng: np.random.Generator) -> bool:
        """All journeys are laid, the possible ones at no cost, so that drawing part of the map again breaks none."""
        if rule := again.find(Paths):
            rule.chances, rule.is_mending = self.chances, True
        return self._lay(again, canvas.grid, self.journeys, rng)

    def vouch(self, canvas: Canvas, result: "Map") -> "Map":
        routes = self.routes
        if (result.tiles != canvas.grid).any():
            verdicts = self._judge(result.tiles)
            if flaw := next((verdict.flaw for verdict in verdicts if verdict.flaw), None):
                raise Unfit("the paths with the keys in place", flaw)
            routes = tuple(verdict.route for verdict in verdicts[: len(routes)])
        return replace(result, routes=routes)

    def copy(self) -> Rule:
        twin = copy.copy(self)
        twin.chances = {board: chances.copy() for board, chances in self.chances.items()}
        return twin

    def _judge(self, grid: Grid) -> list[Verdict]:
        graphs = {board: Graph.where(board, board.met_by(grid)) for board in self.boards}
        verdicts: list[Verdict] = []
        for journey in self.journeys:
            origin = verdicts[0].route[0] if journey.items is not None and verdicts and verdicts[0].route else None
            verdicts.append(judge(journey, graphs[journey.board], grid, origin))
        return verdicts

    def _lay(self, canvas: Canvas, drawn: Grid, journeys: list[Journey], rng: np.random.Generator) -> bool:
        patience, origins = canvas.patience, list[Cell | None]()
        for journey in journeys:
            chances = self.chances[journey.board][journey.board.cells]
            origin = origins[0] if journey.items is not None and origins else None
            origins.append(Paver(journey, canvas, drawn, chances, rng).lay(origin))
        canvas.patience = patience
        return None not in origins


def _is_rare(journey: Journey) -> bool:
    starts, goals = journey.start.cells, journey.goal and journey.goal.cells
    if starts is None or goals is None:  # where a tile is, only drawing will show
        return False
    climb = np.flatnonzero(starts.any(1))[0] - np.flatnonzero(goals.any(1))[-1]
    return journey.is_confined or (journey.board.movement.gravity and climb >= LONG_CLIMB)


def _give_footing(canvas: Canvas, journey: Journey, end: Cell) -> None:
    """The cell is open, and if it can be, one that the player can stand in."""
    board, (x, y) = journey.board, end
    limits = []
    for (across, down), need in standing(board.movement).items():
        cell = int(canvas.cells[y, x]) + down * canvas.stride + across
        if 0 <= y + down < len(canvas.kept) and not canvas.is_kept[cell]:
            limits.append((cell, board.tiles_that_meet(need)))
    if not canvas.narrow(limits) and not canvas.is_kept[canvas.cells[y, x]]:
        canvas.require([(int(canvas.cells[y, x]), board.tiles_that_meet(OPEN))], journey.name)


def _refuse_if_impossible(canvas: Canvas, journey: Journey) -> None:
    """Even if every cell could be whatever suits each move."""
    board: Board = journey.board
    starts, goals, _ = journey.ends(canvas.grid)
    for end, nodes in (journey.start, starts), (journey.goal, goals):
        if end and not len(nodes):
            raise canvas.clash([journey.name], f"no cell can be {end.name}")
    if journey.least >= canvas.kept.size:
        raise canvas.clash([journey.name], f"there is no room for a way of {journey.least} steps")
    reached = Graph.where(board, board.may_and_must(canvas)[0]).reached(starts)
    wanted = [(journey.goal.name, goals)] if journey.goal else []
    for name, nodes in wanted + journey.places_to_visit(canvas.kept):
        if not reached[nodes].any():
            raise canvas.clash([journey.name], f"whatever is drawn, {gap(journey, starts, reached, nodes, name)}")


def _draw_promised_cells(canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> None:
    """A network sees no promise, only tiles. Once these are drawn, it builds round them."""
    rows = np.flatnonzero(np.isin(cells, [cell for cell, _ in canvas.promised]))
    if len(rows):
        allowed = from_bit_sets([canvas.choices[cell] for cell in cells[rows].tolist()], len(canvas.tileset))
        scores = (chances[rows] + 1e-9) * allowed / rng.standard_exponential(allowed.shape)
        for cell, tile in zip(cells[rows].tolist(), scores.argmax(1).tolist(), strict=True):
            canvas.place(cell, tile)
