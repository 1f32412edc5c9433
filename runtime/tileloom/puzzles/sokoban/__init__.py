"""Sokoban: one player pushes each box onto a goal, a box at a time, and never pulls."""

from collections.abc import Iterator

import numpy as np

from tileloom.errors import counted
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet
from tileloom.puzzles import Choices, Pushes, Verdict
from tileloom.puzzles.sokoban.board import Board, cells_in
from tileloom.puzzles.sokoban.judging import judge
from tileloom.puzzles.sokoban.mending import Mender
from tileloom.puzzles.sokoban.pieces import BOX, GOAL, GROUND, KIND_COUNT, PLAYER, kinds_of

MAX_BOXES = 200
MAX_DISTANCES = 2**22  # the solver holds one from each cell to each goal


class Sokoban:
    kind_count = KIND_COUNT

    def __init__(self, tileset: TileSet) -> None:
        self.kinds = kinds_of(tileset)

    def obstacle(self, choices: Choices, wanted: Pushes) -> str | None:
        return _wrong_counts(choices, wanted) or _lost_piece(choices, wanted)

    def most(self, wanted: Pushes) -> dict[int, int]:
        return {} if wanted.most is None else {GROUND | BOX: wanted.most}

    def judge(self, level: Array, wanted: Pushes) -> Verdict:
        return judge(level, wanted)

    def mended(
        self, level: Array, choices: Choices, wanted: Pushes, rng: np.random.Generator
    ) -> Iterator[tuple[Array, Verdict]]:
        return Mender(level, choices, wanted, rng).levels()


def _wrong_counts(choices: Choices, wanted: Pushes) -> str | None:
    (least_boxes, most_boxes), (least_goals, most_goals) = choices.count(BOX), choices.count(GOAL)
    least_players, most_players = choices.count(PLAYER)
    to_push = max(1, int(choices.least[GROUND | BOX]))
    longest = min(most_boxes, most_goals) * int(choices.may_have(GROUND).sum())
    if not least_players <= 1 <= most_players:
        return f"it needs one player, and would have {least_players}"
    if not choices.most[GROUND | BOX]:
        return "it needs a box that is not on a goal"
    if least_boxes > most_goals:
        return f"it would have {_boxes(least_boxes)} and only {counted(most_goals, 'goal')}"
    if least_goals > most_boxes:
        return f"it would have {counted(least_goals, 'goal')} and only {_boxes(most_boxes)}"
    if least_boxes > (limit := min(MAX_BOXES, MAX_DISTANCES // choices.allowed[0].size)):
        return f"at this size, the solver's limit is {_boxes(limit)}"
    if wanted.most is not None and wanted.most < to_push:
        return f"it would have {_boxes(to_push)} to push"
    if wanted.least > longest:
        return f"the limit is {longest:,}, which is its boxes times its open cells"
    return None


def _lost_piece(choices: Choices, wanted: Pushes) -> str | None:
    """A kept box or goal that is of no use even if every cell still to be drawn is as helpful as it can be."""
    board = Board(choices.may_have(GROUND))
    boxes, goals = board.bits(choices.must_have(BOX)), board.bits(choices.must_have(GOAL))
    if not boxes | goals:
        return None
    may_be_goals = board.bits(choices.may_have(GOAL))
    rings = list(board.spread(may_be_goals, by_pulls=True))
    live = sum(rings)
    if lost := boxes & ~live | board.frozen(boxes, live) & ~may_be_goals:
        return f"the box at {board.spell(next(cells_in(lost)))} can never be pushed to a goal"
    if lost := goals & ~sum(board.spread(board.bits(choices.may_have(BOX)), by_pulls=False)):
        return f"no box can ever be pushed to the goal at {board.spell(next(cells_in(lost)))}"
    needed = sum(pushes * (ring & boxes).bit_count() for pushes, ring in enumerate(rings))
    if wanted.most is not None and needed > wanted.most:
        return f"the kept boxes alone need {needed}"
    return None


def _boxes(count: int) -> str:
    return "1 box" if count == 1 else f"{count:,} boxes"
