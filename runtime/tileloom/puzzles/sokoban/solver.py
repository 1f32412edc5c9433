"""A bounded search for the fewest pushes that solve a level."""

from heapq import heappop, heappush
from itertools import count

from tileloom.puzzles import Pushes
from tileloom.puzzles.sokoban.board import Board
from tileloom.puzzles.sokoban.pairing import NEVER, Pairing

EFFORT = 60_000  # moves tried, times their slowness: counted and not timed, so that a seed repeats on any machine
HASTE = 4


class Solver:
    def __init__(self, board: Board, goals: int, boxes: int, player: int) -> None:
        self.board, self.goals, self.boxes, self.player = board, goals, boxes, player
        self.pairing = Pairing(board, boxes, goals)
        self.effort = EFFORT // board.slowness(boxes)

    def fewest_pushes(self, known: int | None = None, give_up_past: int | None = None) -> Pushes | None:
        """None if there is no solution. `known` is the length of one; with none known or found, `most` is None."""
        enough = min(NEVER if known is None else known, NEVER if give_up_past is None else give_up_past + 1)
        least, is_solved = self._search(1, enough)
        if least >= NEVER:
            return None
        if is_solved:
            return Pushes(least, least)
        if known is None and least < enough:
            found, is_solved = self._search(HASTE, NEVER)
            if found >= NEVER:
                return None
            known = found if is_solved else None
        return Pushes(least, known)

    def _search(self, haste: int, enough: int) -> tuple[int, bool]:
        """A*, by pushes made plus `haste` times the pairing's cost. Returns the last such sum, and whether it solved.

        With a haste of 1, no solution is shorter than that sum. A move waits in the queue with the best sum that it
        could have, so most moves are never paired at all.
        """
        board, live = self.board, self.pairing.live
        pairings = {self.boxes: self.pairing}
        visited: dict[int, int] = {}  # for each set of boxes, where the player has been
        order = count(0, -1)
        # The sum; a guess at the pushes left; the order; pushes made; the boxes before the move; its box and step.
        queue = [(haste * self.pairing.cost, 0, next(order), 0, self.boxes, self.player.bit_length() - 1, 0)]
        for _ in range(self.effort):
            if not queue:
                return NEVER, False
            hoped, _, _, made, before, player, step = heappop(queue)
            if hoped >= enough:
                return hoped, False
            boxes = before ^ 1 << player ^ 1 << player + step if step else before
            if visited.get(boxes, 0) >> player & 1:
                continue
            if boxes not in pairings:
                if board.frozen(boxes, live) & ~self.goals:
                    continue
                pairings[boxes] = pairings[before].moved(player, step)
            pairing = pairings[boxes]
            total = made + haste * pairing.cost
            if total > hoped:
                heappush(queue, (total, pairing.cost, next(order), made, before, player, step))
                continue
            if not pairing.cost:
                return made, True
            reach = board.reach(1 << player, boxes)
            visited[boxes] = visited.get(boxes, 0) | reach
            for box, step in board.pushes(boxes, reach, live):
                guess = pairing.cost + pairing.guess_change(box, step)
                heappush(queue, (total + 1 - haste, guess, next(order), made + 1, boxes, box, step))
        return min(queue[0][0] if queue else NEVER, NEVER), False
