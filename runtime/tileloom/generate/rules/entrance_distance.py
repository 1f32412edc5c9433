"""There are two entrances or more, and no walk between two of them is shorter than a given distance."""

from collections.abc import Callable

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.generate.rules.counts import Counts
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.bit_sets import to_bits

REOPENED = 0.6  # of the open cells, in a repair
CANDIDATES = 100  # cells tried for one entrance in one step


class EntranceDistance(Rule):
    """The entrances that the map must have are placed first, as far apart as they need to be or can be.

    Where that is not far enough, they are watched: the cells between them must become walls. Any other entrance has to
    be far enough away even if no more walls go up.
    """

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return canvas.request.entrance_distance > 0

    def start(self, canvas: Canvas) -> None:
        self.distance = canvas.request.entrance_distance
        self.name = f"entrance distance {self.distance}"
        self.is_entrance = canvas.tileset.having("entrance")
        if not self.is_entrance.any():
            raise RequestError("an entrance distance needs a tile with the role `entrance`, and this model has none")
        self.entrances = to_bits(self.is_entrance)

        counts = canvas.find(Counts)
        assert counts  # it always applies
        names = [self.name, *(bound.name for tile, bound in counts.bounds.items() if self.is_entrance[tile])]
        self.needed = max(2, int(counts.least[self.is_entrance].sum()))
        if min(counts.most[self.is_entrance].sum(), canvas.allowing(self.entrances).sum()) < 2:
            raise canvas.clash(names, "a distance needs two entrances")
        if self.distance >= canvas.kept.size:
            raise canvas.clash(names, "no walk is longer than the map has cells")

        placed = self._placed(canvas)
        self.watched = [cell for cell in placed if self._has_another_near(canvas, cell, canvas.may_be_open)]
        for cell in self.watched:
            if self._is_too_near(canvas, cell):
                raise canvas.clash([self.name], f"the entrance at {canvas.spell(cell)} has another too near")

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        is_unwatched = canvas.is_among(cell, self.entrances) and cell not in self.watched
        if is_unwatched and self._has_another_near(canvas, cell, canvas.may_be_open):
            return False
        if canvas.is_among(cell, canvas.walkable) and any(self._is_too_near(canvas, at) for at in self.watched):
            return False
        return canvas.left > 0 or len(self._placed(canvas)) >= 2

    def steer(self, canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        while len(placed := self._placed(canvas)) < self.needed:
            scores = chances * self.is_entrance / rng.standard_exponential(chances.shape)
            if not self._place_one(canvas, cells, scores, placed):
                break
        return chances

    def blame(self, canvas: Canvas, masked: Array, repair: int, rng: np.random.Generator) -> Array:
        """Every other time, the entrances and many open cells, but no wall: a masked wall holds nothing apart."""
        if repair % 2 or not any(self in rules for rules in canvas.dead_ends.values()):
            return masked
        grid = canvas.grid
        reopened = canvas.tileset.walkable[grid] & (rng.random(grid.shape) < REOPENED)
        return reopened | self.is_entrance[grid] | (grid == UNDRAWN)

    def _place_one(self, canvas: Canvas, cells: Array, scores: Array, placed: list[int]) -> bool:
        """The first entrance goes far from the likeliest cell, which so stays in reach for the second."""
        starts = placed or [int(cells[scores.max(1).argmax()])]
        walks = np.full(len(canvas.choices), self.distance)
        for cell, distance in canvas.walk(starts, canvas.may_be_open):
            if distance >= self.distance:
                break
            walks[cell] = distance
        order = np.lexsort((-scores.max(1), -walks[cells]))
        is_free = (canvas.tiles == UNDRAWN) & canvas.framed(canvas.allowing(self.entrances), False)
        watched = self.watched
        for row in order[is_free[cells[order]]][:CANDIDATES]:
            cell = int(cells[row])
            self.watched = [*watched, cell] if placed and walks[cell] < self.distance else watched
            if canvas.place(cell, int(scores[row].argmax())):
                return True
        self.watched = watched
        return False

    def _placed(self, canvas: Canvas) -> list[int]:
        grid = canvas.grid
        return canvas.cells[self.is_entrance[grid] & (grid != UNDRAWN)].tolist()

    def _is_too_near(self, canvas: Canvas, entrance: int) -> bool:
        return self._has_another_near(canvas, entrance, lambda cell: canvas.is_among(cell, canvas.walkable))

    def _has_another_near(self, canvas: Canvas, entrance: int, passable: Callable[[int], bool]) -> bool:
        for cell, distance in canvas.walk([entrance], passable):
            if distance >= self.distance:
                break
            if distance and canvas.is_among(cell, self.entrances):
                return True
        return False
