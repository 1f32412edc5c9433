"""A movement's moves as arrays, so that all of them can be tried in all cells at once."""

from functools import lru_cache

import numpy as np

from tileloom.generate.paths.moves import IN_AIR, RESTING, moves_of
from tileloom.maps.movement import Movement


class MoveTable:
    def __init__(self, movement: Movement, offered: frozenset[int]) -> None:
        """`offered` is the traits of all tiles. A move that needs what none has, such as a ladder, is left out."""
        every_move = moves_of(movement)
        needs = {need for move in every_move for _, need in move.needs}
        can_be_met = {need for need in needs if any(traits & need == need for traits in offered)}
        self.moves = [move for move in every_move if all(need in can_be_met for _, need in move.needs)]
        self.needs = np.array(sorted(can_be_met), int)

        # Many moves demand the same of one cell, so each demand is priced once.
        demands = sorted({demand for move in self.moves for demand in move.needs})
        self.demand_steps = np.array([step for step, _ in demands], int).reshape(-1, 2)
        self.demand_needs = np.searchsorted(self.needs, [need for _, need in demands])
        self.demands = np.zeros((len(demands), len(self.moves)), np.float32)  # 1 where the move has the demand
        rows = {demand: row for row, demand in enumerate(demands)}
        for column, move in enumerate(self.moves):
            self.demands[[rows[demand] for demand in move.needs], column] = 1

        self.ends = np.array([move.steps[-1] for move in self.moves], int).reshape(-1, 2)
        self.lengths = np.array([len(move.steps) for move in self.moves], np.float32)
        self.before = np.array([move.before for move in self.moves], int)
        self.after = np.array([move.after for move in self.moves], int)
        states = (RESTING, IN_AIR) if movement.gravity else (RESTING,)
        self.leaving = [np.flatnonzero(self.before == state) for state in states]
        self.entering = [np.flatnonzero(self.after == state) for state in states]


table_of = lru_cache(16)(MoveTable)
