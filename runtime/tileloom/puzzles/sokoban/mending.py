"""Putting a level right. Its walls stay, its goals stay if they can, and its boxes are pulled back from them."""

from collections.abc import Iterator
from itertools import accumulate, islice
from math import comb

import numpy as np

from tileloom.maps import Array
from tileloom.puzzles import Choices, Pushes, Verdict
from tileloom.puzzles.sokoban.board import Board, cells_in
from tileloom.puzzles.sokoban.judging import judge
from tileloom.puzzles.sokoban.pairing import Pairing
from tileloom.puzzles.sokoban.pieces import BOX, GOAL, GROUND, PLAYER
from tileloom.puzzles.sokoban.pulling import Position, best_positions, every_position

ROUNDS = 5  # some goals move after each
PLACES_TRIED = 30
DETOURS = 1.3  # how much longer than its boxes' longest straight ways a solution is likely to get
OFFERS = 3  # levels from one search
PATIENCE = 8  # pulls that bring nothing better, after which a search stops
SMALL = 30_000  # ways to place the boxes, of which every one can be tried
MISPLACED = 6  # what a box where none may be, or the lack of a kept one, costs in pulls
FAIR_WAY = 4  # pulls from the nearest goal
SPREAD = 1.3  # the aim is anywhere from the least pushes asked for to this many times as many


class Mender:
    def __init__(self, level: Array, choices: Choices, wanted: Pushes, rng: np.random.Generator) -> None:
        self.choices, self.wanted, self.rng = choices, wanted, rng
        self.board = board = Board(level & GROUND != 0)
        self.drawn = {piece: board.bits(level & piece != 0) for piece in (BOX, GOAL, PLAYER)}
        self.allowed = [board.bits(cells) for cells in choices.allowed]  # by kind
        for piece in BOX, PLAYER:  # more of them on goals would change the counts
            self.allowed[GROUND | GOAL | piece] &= self.drawn[GOAL] & self.drawn[piece]
        self.goals, self.stuck = self.drawn[GOAL], 0
        self.aim = min(int(wanted.least * rng.uniform(1, SPREAD)), wanted.most or wanted.least * 2)
        self.has_range = wanted != Pushes(1, None)

    def levels(self) -> Iterator[tuple[Array, Verdict]]:
        if not self._fit_goals_to_boxes():
            return
        for tried in range(1, ROUNDS + 1):
            self.stuck = 0
            if self._may_be_long_enough():
                yield from self._searched()
                if not self.stuck:
                    yield from self._enumerated()
            before = self.goals, self.board
            self._ease(tried)
            if before == (self.goals, self.board):
                return

    def _ease(self, tried: int) -> None:
        """After a round that gave no level."""
        if self.stuck:
            self._move_goals(self.stuck, self.stuck.bit_count())
        elif self.has_range:
            self._move_goals_far()
        if tried > ROUNDS // 2 or self.choices.must_have(BOX).any():  # new walls may be in a kept box's way
            self._open_walls()

    def _open_walls(self) -> None:
        board = self.board
        walls = board.beside(board.ground) & ~board.ground & self.allowed[GROUND]
        if walls:
            self.board = Board(board.mask(board.ground | self._some(walls, (walls.bit_count() + 2) // 3)))

    def _may_be_long_enough(self) -> bool:
        return DETOURS * sum(map(self._farthest_pull, cells_in(self.goals))) >= self.wanted.least

    def _farthest_pull(self, goal: int) -> int:
        return sum(1 for _ in self.board.spread(1 << goal, by_pulls=True)) - 1

    def _fit_goals_to_boxes(self) -> bool:
        (least_boxes, most_boxes), (least_goals, most_goals) = self.choices.count(BOX), self.choices.count(GOAL)
        count = min(max(self.drawn[BOX].bit_count(), least_boxes, least_goals, 1), most_boxes, most_goals)
        missing = count - self.goals.bit_count()
        if missing >= 0:
            return self._move_goals(0, missing)
        return self._move_goals(self._some(self.goals & self.allowed[GROUND], -missing), 0)

    def _move_goals(self, removed: int, added: int) -> bool:
        places = self._places_for_goals(added)
        if removed & ~self.allowed[GROUND] or places.bit_count() < added:
            return False
        self.goals = self.goals & ~removed | self._some(places, added)
        return True

    def _move_goals_far(self) -> None:
        """For more pushes: some goals go to the cells that a box can be pulled farthest from."""
        count = (self.goals.bit_count() + 2) // 3
        movable = self.goals & self.allowed[GROUND]
        removed = sorted(cells_in(movable), key=self._farthest_pull)[:count]
        places = self._some(self._places_for_goals(count), count + PLACES_TRIED)
        added = sorted(cells_in(places), key=self._farthest_pull, reverse=True)
        for old, new in zip(removed, added, strict=False):
            self.goals ^= 1 << old | 1 << new

    def _places_for_goals(self, needed: int) -> int:
        """Where a box can be pulled off again, and if possible not where the boxes or the player were."""
        room = max(self.board.regions(0), key=int.bit_count, default=0) & ~self.goals
        places = self.allowed[GROUND | GOAL] & room & self.board.pullable(room)
        unused = places & ~self.drawn[BOX] & ~self.drawn[PLAYER]
        return unused if unused.bit_count() >= needed else places

    def _searched(self) -> Iterator[tuple[Array, Verdict]]:
        """Away from the goals until the pushes are in range; or with no range, towards the boxes as they were drawn."""
        board, goals, drawn = self.board, self.goals, self.drawn[BOX]
        may_be_boxes, must_be_boxes = self._cells_for(BOX), self._occupied() & ~self._cells_for(PLAYER)
        near_goals = list(accumulate(islice(board.spread(goals, by_pulls=True), FAIR_WAY)))

        def worth(boxes: int) -> float:
            """A box that cannot get to a drawn one's cell still goes a fair way."""
            misplaced = boxes & ~may_be_boxes | must_be_boxes & ~boxes
            way = sum([(boxes & ~near).bit_count() for near in near_goals])
            return (boxes & drawn).bit_count() + way / 2 - MISPLACED * misplaced.bit_count()

        goes_away = self.has_range or drawn.bit_count() != goals.bit_count()
        pairing = Pairing(board, goals, goals) if goes_away else Pairing(board, goals, drawn, by_pulls=True)
        direction, aim = (1, self.aim if self.has_range else 3 * goals.bit_count()) if goes_away else (-1, 0)
        found = []
        self.stuck = goals & ~may_be_boxes
        best, best_at = -np.inf, 0
        for pulls, layer in enumerate(best_positions(board, goals, pairing, direction, worth, self.rng), 1):
            for position, paired in layer:
                self.stuck = min(self.stuck, position.boxes & goals & ~may_be_boxes, key=int.bit_count)
                progress = worth(position.boxes) - abs(paired.cost - aim)
                if progress > best:
                    best, best_at = progress, pulls
                if pulls >= self.wanted.least and self._player_cells(position):
                    found.append((progress, -pulls, position))
            if pulls > best_at + PATIENCE:
                break
        for _, minus_pulls, position in sorted(found, reverse=True)[:OFFERS]:
            level = self._level(position)
            verdict = judge(level, self.wanted, known=-minus_pulls)
            if not verdict.flaw:
                yield level, verdict

    def _enumerated(self) -> Iterator[tuple[Array, Verdict]]:
        """In a small room. This also finds the levels that are long because boxes are in each other's way."""
        live = sum(self.board.spread(self.goals, by_pulls=True))
        if comb(live.bit_count(), self.goals.bit_count()) > SMALL:
            return
        found = []
        layers = islice(every_position(self.board, self.goals), self.aim if self.has_range else None)
        for pushes, layer in enumerate(layers, 1):
            if pushes >= self.wanted.least:
                found += [(position, pushes) for position in layer if self._player_cells(position)]
        found.sort(key=lambda entry: entry[1] + (entry[0].boxes & self.drawn[BOX]).bit_count(), reverse=True)
        for position, pushes in found[:OFFERS]:
            yield self._level(position), Verdict(None, pushes)

    def _cells_for(self, piece: int) -> int:
        return self.goals & self.allowed[GROUND | GOAL | piece] | ~self.goals & self.allowed[GROUND | piece]

    def _occupied(self) -> int:
        """The cells that must have a box or the player."""
        return self.board.ground & ~self._cells_for(0)

    def _player_cells(self, position: Position) -> int:
        """Where the player may start; nowhere if the boxes may not."""
        left = self._occupied() & ~position.boxes
        if position.boxes == self.goals or position.boxes & ~self._cells_for(BOX) or left.bit_count() > 1:
            return 0
        return position.reach & self._cells_for(PLAYER) & (left or self.board.ground)

    def _level(self, position: Position) -> Array:
        cells = self._player_cells(position)
        player = self._some(cells & self.drawn[PLAYER] or cells, 1)
        pieces = {GROUND: self.board.ground, GOAL: self.goals, BOX: position.boxes, PLAYER: player}
        return np.sum([piece * self.board.mask(cells) for piece, cells in pieces.items()], axis=0)

    def _some(self, cells: int, count: int) -> int:
        return sum(1 << cell for cell in self.rng.permutation(list(cells_in(cells)))[:count].tolist())
