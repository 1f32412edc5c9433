"""The count rules, kept within reach while cells narrow their choices."""

import copy
from collections import Counter
from itertools import combinations

from tileloom.generate.rules import Rules

MAX_GROUPS = 7


class Tally:
    """Counts can be met if and only if no set of tiles has more cells confined to it than it can take (Hall's theorem).

    A cell is confined to a set when all its choices lie in it. This tracks the room left in each set. With more than
    MAX_GROUPS counted tiles it tracks the likeliest sets only: counts still hold, but a dead end may show later.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        cells = Counter(rules.choices.ravel().tolist())
        limits = {tiles: self._limit(tiles) for tiles in self._sets(cells)}
        self.sets = [tiles for tiles, (limit, _) in limits.items() if limit < rules.choices.size]
        self.names = [limits[tiles][1] for tiles in self.sets]
        self.room = [limits[s][0] - sum(n for choices, n in cells.items() if not choices & ~s) for s in self.sets]
        self._entered: dict[tuple[int, int], list[int]] = {}

    def copy(self) -> "Tally":
        twin = copy.copy(self)
        twin.room = self.room.copy()
        return twin

    def narrow(self, old: int, new: int, cells: int = 1) -> bool:
        """Note that a cell's choices went from `old` to `new`; -1 `cells` takes it back. False if a set overflows."""
        entered = self._entered.get((old, new))
        if entered is None:
            entered = self._entered[old, new] = [i for i, s in enumerate(self.sets) if old & ~s and not new & ~s]
        room, fits = self.room, True
        for index in entered:
            room[index] -= cells
            if room[index] < 0:
                fits = False
        return fits

    def overflow(self) -> tuple[list[str], int]:
        """The fewest count rules that cannot be met together, and by how many cells they miss."""
        over = [(names, -room) for names, room in zip(self.names, self.room, strict=True) if room < 0]
        return min(over, key=lambda entry: len(entry[0]), default=([], 0))

    def _sets(self, cells: Counter[int]) -> set[int]:
        everything = (1 << len(self.rules.tileset)) - 1
        groups = [1 << tile for tile in self.rules.bounds]
        groups += [rest] if (rest := everything - sum(groups)) else []
        if len(groups) <= MAX_GROUPS:
            return {sum(some) for size in range(len(groups) + 1) for some in combinations(groups, size)}
        common = [choices for choices, _ in cells.most_common(16)]
        return {0, everything, *groups, *common, *(everything - tiles for tiles in groups + common)}

    def _limit(self, tiles: int) -> tuple[int, list[str]]:
        """The most cells that these tiles can fill together, and the rules that say so."""
        area = self.rules.choices.size
        inside = [bound for tile, bound in self.rules.bounds.items() if tiles >> tile & 1]
        owed = [bound for tile, bound in self.rules.bounds.items() if not tiles >> tile & 1 and bound.least]
        limit = area - sum(bound.least for bound in owed), [bound.name for bound in owed]
        if len(inside) == tiles.bit_count():
            limit = min(limit, (sum(bound.most for bound in inside), [bound.name for bound in inside]))
        return limit


def unfit_counts(rules: Rules, placed: dict[int, int], orbit: int, small: list[tuple[int, int]]) -> list[str]:
    """The count rules that symmetry puts out of reach.

    Most cells are drawn `orbit` at a time, so a count that is no multiple of it needs cells on an axis or at the
    centre. `small` has the size and the choices of each such group of cells that is still undrawn.
    """
    needs: dict[tuple[int, ...], list[int]] = {(1,): [], (2,): [], (1, 2): []}  # sizes that would serve -> tiles
    for tile, bound in rules.bounds.items():
        least, most = max(bound.least - placed[tile], 0), bound.most - placed[tile]
        remainders = {left % orbit for left in range(least, min(most, least + orbit) + 1)}
        if 0 in remainders:
            continue
        if remainders <= {1, 3}:
            needs[1,].append(tile)
        if 1 not in remainders:
            needs[2,].append(tile)
        elif 2 in remainders:
            needs[1, 2].append(tile)
    needs[1, 2] += needs[1,] + needs[2,]
    for sizes, tiles in needs.items():
        for some in (*([tile] for tile in tiles), tiles):
            wanted = sum(1 << tile for tile in set(some))
            if sum(size in sizes and bool(choices & wanted) for size, choices in small) < len(some):
                return [rules.bounds[tile].name for tile in some]
    return []
