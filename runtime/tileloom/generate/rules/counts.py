"""How often each tile occurs on the whole map."""

import copy
from collections import Counter
from itertools import combinations

import numpy as np

from tileloom.errors import counted
from tileloom.generate.bounds import default_bounds, stated_bounds
from tileloom.generate.canvas import Canvas
from tileloom.generate.chances import steer
from tileloom.generate.rules import Rule
from tileloom.maps import Array

MAX_GROUPS = 7


class Counts(Rule):
    """Counts can be met if and only if no set of tiles has more cells confined to it than it can take (Hall's theorem).

    A cell is confined to a set when all its choices lie in it. This tracks the room left in each set. With more than
    MAX_GROUPS counted tiles it tracks the likeliest sets only: counts still hold, but a dead end may show later.
    """

    name = "the counts"

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return True

    def start(self, canvas: Canvas) -> None:
        self.least, self.most = canvas.census()  # by tile
        stated = stated_bounds(canvas)
        self.bounds = default_bounds(canvas, self.least, self.most) | stated
        while overflow := self._find_room(canvas):
            tiles, excess = overflow
            defaults = [tile for tile in tiles if tile not in stated]
            if not defaults:
                names = [self.bounds[tile].name for tile in tiles]
                raise canvas.clash(names, f"the counts miss by {counted(excess, 'cell')}")
            del self.bounds[max(defaults, key=lambda tile: self.bounds[tile].most)]  # the loosest gives way first
        for tile, bound in self.bounds.items():
            self.least[tile], self.most[tile] = max(self.least[tile], bound.least), min(self.most[tile], bound.most)
        self.watches = bool(self.bounds)
        self._entered: dict[tuple[int, int], list[int]] = {}

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        entered = self._entered.get((old, new))
        if entered is None:
            entered = self._entered[old, new] = [i for i, s in enumerate(self.sets) if old & ~s and not new & ~s]
        fits = True
        for index in entered:
            self.room[index] -= 1
            if self.room[index] < 0:
                self.name = " and ".join(self.bounds[tile].name for tile in self.limited_by[index])
                fits = False
        return fits

    def undo(self, canvas: Canvas, cell: int, old: int, new: int) -> None:
        for index in self._entered[old, new]:
            self.room[index] += 1

    def steer(self, canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        if not self.bounds:
            return chances
        placed, share = canvas.placed(), len(cells) / max(canvas.left, 1)
        return steer(chances, (self.least - placed) * share, (self.most - placed) * share, share)

    def copy(self) -> Rule:
        twin = copy.copy(self)
        twin.room = self.room.copy()
        return twin

    def _find_room(self, canvas: Canvas) -> tuple[list[int], int] | None:
        """Returns the fewest tiles whose counts cannot be met together, and by how many cells they miss."""
        cells = Counter(filter(None, canvas.choices))
        self.sets, self.limited_by, self.room = [], [], []
        for tiles in sorted(self._sets(canvas.everything, cells), key=int.bit_count):
            limit, limited_by = self._limit(tiles, canvas.kept.size)
            if limit < canvas.kept.size:
                self.sets.append(tiles)
                self.limited_by.append(limited_by)
                self.room.append(limit - sum(n for choices, n in cells.items() if not choices & ~tiles))
        over = [(tiles, -room) for tiles, room in zip(self.limited_by, self.room, strict=True) if room < 0]
        return min(over, key=lambda entry: len(entry[0]), default=None)

    def _sets(self, everything: int, cells: Counter[int]) -> set[int]:
        groups = [1 << tile for tile in self.bounds]
        if rest := everything - sum(groups):
            groups.append(rest)
        if len(groups) <= MAX_GROUPS:
            return {sum(some) for size in range(len(groups) + 1) for some in combinations(groups, size)}
        common = [choices for choices, _ in cells.most_common(16)]
        return {0, everything, *groups, *common, *(everything - tiles for tiles in groups + common)}

    def _limit(self, tiles: int, area: int) -> tuple[int, list[int]]:
        """The most cells that these tiles can fill together, and the tiles whose bounds say so."""
        inside = [tile for tile in self.bounds if tiles >> tile & 1]
        owed = [tile for tile, bound in self.bounds.items() if not tiles >> tile & 1 and bound.least]
        limit = area - sum(self.bounds[tile].least for tile in owed), owed
        if len(inside) == tiles.bit_count():
            limit = min(limit, (sum(self.bounds[tile].most for tile in inside), inside))
        return limit
