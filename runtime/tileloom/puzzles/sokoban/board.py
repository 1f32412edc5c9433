"""The moves of Sokoban. A set of cells is one integer with a bit for each, so that a shift moves all of them a step."""

from collections.abc import Iterator

import numpy as np

from tileloom.maps import Array
from tileloom.maps.bit_sets import from_bit_sets, to_bits

CELLS_LIKE_A_BOX = 100  # this many cells slow a move as much as one more box does


def cells_in(cells: int) -> Iterator[int]:
    while cells:
        cell = cells.bit_length() - 1
        yield cell
        cells ^= 1 << cell


def shifted(cells: int, step: int) -> int:
    return cells << step if step > 0 else cells >> -step


class Board:
    """The ground that the player and the boxes can stand on. Beyond the map's edge is wall."""

    def __init__(self, ground: Array) -> None:
        self.height, self.width = ground.shape
        self.stride = self.width + 1  # the spare column keeps a step from wrapping round
        self.steps = (1, -1, self.stride, -self.stride)
        self.ground = self.bits(ground)

    def bits(self, mask: Array) -> int:
        spaced = np.zeros((self.height, self.stride), bool)
        spaced[:, :-1] = mask
        return to_bits(spaced.ravel())

    def mask(self, cells: int) -> Array:
        return from_bit_sets([cells], self.height * self.stride).reshape(self.height, self.stride)[:, :-1]

    def spell(self, cell: int) -> str:
        return f"{cell % self.stride},{cell // self.stride}"

    def slowness(self, boxes: int) -> int:
        """What one move of a search costs, roughly."""
        return boxes.bit_count() + self.ground.bit_length() // CELLS_LIKE_A_BOX

    def beside(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def reach(self, player: int, boxes: int) -> int:
        """The cells that the player, who is on one of the cells `player`, can walk to."""
        free, stride, reached = self.ground & ~boxes, self.stride, player
        while True:
            wider = (reached | reached << 1 | reached >> 1 | reached << stride | reached >> stride) & free
            if wider == reached:
                return reached
            reached = wider

    def regions(self, boxes: int) -> Iterator[int]:
        """Each reach that the player could have."""
        left = self.ground & ~boxes
        while left:
            region = self.reach(left & -left, boxes)
            yield region
            left &= ~region

    def pushes(self, boxes: int, reach: int, onto: int) -> Iterator[tuple[int, int]]:
        """Each box that can be pushed onto one of those cells, and the step that it takes."""
        for step in self.steps:
            for box in cells_in(boxes & shifted(reach, step) & shifted(onto & ~boxes, -step)):
                yield box, step

    def pulls(self, boxes: int, reach: int) -> Iterator[tuple[int, int]]:
        """Each box that can be pulled, which undoes a push, and the step that it takes."""
        for step in self.steps:
            for box in cells_in(boxes & shifted(reach, -step) & shifted(reach, -2 * step)):
                yield box, step

    def pullable(self, room: int) -> int:
        """The cells from which a box can be pulled into the room."""
        cells = 0
        for step in self.steps:
            cells |= shifted(room, -step) & shifted(room, -2 * step)
        return cells

    def spread(self, start: int, by_pulls: bool) -> Iterator[int]:
        """The cells that a lone box on one of `start` could first get to with no move, with one, with two..."""
        movers = []  # for each step, the cells from which a box can take it
        for step in self.steps:
            room_for_player = shifted(self.ground, -2 * step if by_pulls else step)
            movers.append((step, shifted(self.ground, -step) & room_for_player))
        seen = ring = start
        while ring:
            yield ring
            moved = 0
            for step, cells in movers:
                moved |= shifted(ring & cells, step)
            ring = moved & ~seen
            seen |= ring

    def frozen(self, boxes: int, live: int) -> int:
        """The boxes that walls and one another hold for ever, if boxes may only go onto the cells `live`."""
        stride, held = self.stride, boxes
        along = live << 1 | live >> 1
        across = live << stride | live >> stride
        while True:
            free = self.ground & ~held
            loose = held & (free << 1 & free >> 1 & along | free << stride & free >> stride & across)
            if not loose:
                return held
            held ^= loose
