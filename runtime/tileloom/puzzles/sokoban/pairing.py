"""The cheapest way to give each box a target of its own, if no box were in another's way. No solution is shorter."""

import copy
from collections import defaultdict

from tileloom.puzzles.sokoban.board import Board, cells_in

NEVER = 10**6  # the distance to a target that a box cannot get to


class Pairing:
    """By the Hungarian method, which keeps a price for each target. Moving one box then costs one round of it."""

    def __init__(self, board: Board, boxes: int, targets: int, by_pulls: bool = False) -> None:
        """The boxes get to the targets by pushes, or else `by_pulls`."""
        count = targets.bit_count()
        self.distances: dict[int, list[int]] = defaultdict(lambda: [NEVER] * count)  # by cell, to each target
        self.live = 0  # the cells from which a box can get to a target
        for target, target_cell in enumerate(cells_in(targets)):
            for distance, ring in enumerate(board.spread(1 << target_cell, by_pulls=not by_pulls)):
                self.live |= ring
                for cell in cells_in(ring):
                    self.distances[cell][target] = distance
        self.boxes: list[int] = [-1] * count  # the cell of each target's box, or -1
        self.prices = [0] * count
        for box in cells_in(boxes):
            self._add(box)
        self.cost = self._total()

    def moved(self, box: int, step: int) -> "Pairing":
        twin = copy.copy(self)
        twin.boxes, twin.prices = self.boxes.copy(), self.prices.copy()
        twin.boxes[self.boxes.index(box)] = -1
        twin._add(box + step)
        twin.cost = twin._total()
        return twin

    def guess_change(self, box: int, step: int) -> int:
        """How the cost would change if the box kept its target."""
        target = self.boxes.index(box)
        return self.distances[box + step][target] - self.distances[box][target]

    def _total(self) -> int:
        return sum([self.distances[box][target] for target, box in enumerate(self.boxes)])

    def _add(self, box: int) -> None:
        """The box takes a target, whose box takes another, and so on to a free one, by the cheapest such chain."""
        boxes, prices = self.boxes, self.prices
        costs = [distance - price for distance, price in zip(self.distances[box], prices, strict=True)]
        taken_from: dict[int, int] = {}
        waiting = sorted(range(len(boxes)), key=boxes.__getitem__)  # the free ones first, so that they win ties
        passed = []
        while boxes[target := min(waiting, key=costs.__getitem__)] >= 0:
            waiting.remove(target)
            passed.append(target)
            distances = self.distances[boxes[target]]
            so_far = costs[target] - distances[target] + prices[target]
            for other in waiting:
                cost = so_far + distances[other] - prices[other]
                if cost < costs[other]:
                    costs[other], taken_from[other] = cost, target
        for other in passed:
            prices[other] += costs[other] - costs[target]
        while target in taken_from:
            boxes[target] = boxes[taken_from[target]]
            target = taken_from[target]
        boxes[target] = box
