"""Playing backwards: boxes are pulled off their goals, so every position on the way can be solved."""

from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from tileloom.puzzles.sokoban.board import Board
from tileloom.puzzles.sokoban.pairing import Pairing

WIDEST_BEAM = 8  # positions that go on after each pull
BEAM_EFFORT = 200  # a larger level gets a narrower beam: this, over its slowness
TRIED = 3  # pulls tried for each place in the beam
FREEDOM = 3  # what it is worth, in pulls of each box, that the player can get everywhere


class Position(NamedTuple):
    boxes: int
    reach: int  # the player's


def every_position(board: Board, goals: int) -> Iterator[list[Position]]:
    """All those whose fewest pushes are 1, then 2, and so on."""
    layer = [Position(goals, region) for region in board.regions(goals)]
    visited = {goals: board.ground}  # for each set of boxes, where the player has been
    while layer:
        following = []
        for before, reach in layer:
            for box, step in board.pulls(before, reach):
                boxes, player = before ^ 1 << box ^ 1 << box + step, 1 << box + 2 * step
                been = visited.get(boxes, 0)
                if not been & player:
                    position = Position(boxes, board.reach(player, boxes))
                    visited[boxes] = been | position.reach
                    following.append(position)
        layer = following
        yield layer


def best_positions(
    board: Board,
    goals: int,
    pairing: Pairing,
    direction: int,
    worth: Callable[[int], float],
    rng: np.random.Generator,
) -> Iterator[list[tuple[Position, Pairing]]]:
    """A few that one pull leads to, then two, and so on, the best first.

    A position is as good as the `worth` of its boxes, plus the pairing's cost times `direction`, and better while the
    player can still get everywhere.
    """

    def hope(pull: tuple[Position, Pairing, int, int]) -> float:
        (before, reach), pairing, box, step = pull
        cost = pairing.cost + pairing.guess_change(box, step)
        return worth(before ^ 1 << box ^ 1 << box + step) + direction * cost + freedom(reach) + rng.random()

    def merit(entry: tuple[Position, Pairing]) -> float:
        (boxes, reach), pairing = entry
        return worth(boxes) + direction * pairing.cost + freedom(reach) + rng.random()

    def freedom(reach: int) -> float:
        return FREEDOM * goals.bit_count() * reach.bit_count() / board.ground.bit_count()

    beam = max(1, min(WIDEST_BEAM, BEAM_EFFORT // board.slowness(goals)))
    layer = [(Position(goals, region), pairing) for region in board.regions(goals)]
    visited = {goals: board.ground}
    while layer:
        pulls = [(position, paired, *pull) for position, paired in layer for pull in board.pulls(*position)]
        following = []
        for (before, _), paired, box, step in sorted(pulls, key=hope, reverse=True):
            boxes, player = before ^ 1 << box ^ 1 << box + step, 1 << box + 2 * step
            been = visited.get(boxes, 0)
            if not been & player:
                position = Position(boxes, board.reach(player, boxes))
                visited[boxes] = been | position.reach
                following.append((position, paired.moved(box, step)))
            if len(following) == TRIED * beam:
                break
        layer = nlargest(beam, following, key=merit)
        yield layer
