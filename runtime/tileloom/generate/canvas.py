"""A map being drawn. It takes a tile only if every rule can still hold."""

import copy
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.profile import Profile
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.bit_sets import from_bit_sets, to_bits
from tileloom.maps.source import Source

if TYPE_CHECKING:
    from tileloom.generate.request import Request

PATIENCE = 50  # a cell; rules that refuse a tile only after spreading it over the map would cost the square of its size
KEPT_CELLS = "the kept cells"
R = TypeVar("R", bound=Rule)


class Canvas:
    """Each cell has a set of choices, which only narrows; with one left, the cell is drawn.

    A cell is a flat index into the grid with a frame round it. The frame has no choices.
    """

    def __init__(
        self, request: "Request", profile: Profile, source: Source, kept: Grid, drawn: Grid | None = None
    ) -> None:
        """`kept` is UNDRAWN in the cells to draw. With `drawn`, they have its tiles, and the rules judge those.

        Rules that plainly clash raise a RuleError here, before the network runs.
        """
        self.request, self.profile, self.source, self.kept = request, profile, source, kept
        self.tileset = profile.tileset
        height, width = kept.shape
        self.stride = width + 2
        self.cells = np.arange((height + 2) * self.stride).reshape(-1, self.stride)[1:-1, 1:-1]  # [height, width]
        self.everything = (1 << len(self.tileset)) - 1
        self.walkable = to_bits(self.tileset.walkable)

        first = kept if drawn is None else drawn
        choices_of = np.array([*(1 << tile for tile in range(len(self.tileset))), self.everything], object)
        self.choices: list[int] = self.framed(choices_of[first], 0).tolist()
        self.tiles = self.framed(first, len(self.tileset))
        self.is_kept = bytes(self.framed(kept != UNDRAWN, True))
        self.left = int(np.sum(first == UNDRAWN))  # undrawn cells
        self.patience = PATIENCE * len(self.choices)  # for changes that are taken back

        self.causes = [KEPT_CELLS] if (kept != UNDRAWN).any() else []  # what narrowed the first choices
        self.notes: list[str] = []  # what the rules cannot put right
        self.promised: list[tuple[int, int]] = []  # limits that hold through the repairs of this try
        self.refused_at = 0
        self.refused_by: Rule | None = None
        self.dead_ends: dict[int, list[Rule]] = {}  # the cells that no tile fits, and the rules that refused
        self._queue: deque[int] = deque()  # the cells that must narrow
        self._limits: dict[int, tuple[int, Rule | None]] = {}  # for each of those, its new choices and their last cause
        self.rules: list[Rule] = []
        self._watching = self.rules
        for rule_type in request.rules():
            if rule_type.applies(self):
                self.rules.append(rule := rule_type())
                rule.start(self)
        self._watching = [rule for rule in self.rules if rule.watches]

    def copy(self) -> "Canvas":
        twin = copy.copy(self)
        twin.choices, twin.tiles, twin.dead_ends = self.choices.copy(), self.tiles.copy(), {}
        twin.promised, twin._queue, twin._limits = self.promised.copy(), deque(), {}
        twin.rules = [rule.copy() for rule in self.rules]
        twin._watching = [rule for rule in twin.rules if rule.watches]
        return twin

    @property
    def grid(self) -> Grid:
        return self.tiles[self.cells]

    def find(self, rule_type: type[R]) -> R | None:
        return next((rule for rule in self.rules if isinstance(rule, rule_type)), None)

    def place(self, cell: int, tile: int) -> bool:
        return self.narrow([(cell, 1 << tile)])

    def narrow(self, limits: Iterable[tuple[int, int]]) -> bool:
        """Limit each cell to those choices, with all that follows from it; or change nothing and return False."""
        for cell, allowed in limits:
            self.limit(cell, allowed, None)
        changes: list[tuple[int, int, int]] = []  # cell, old choices, new choices
        if self._propagate(changes):
            return True
        self._queue.clear()
        self._limits.clear()
        self.patience -= len(changes)
        for cell, old, new in reversed(changes):
            self.choices[cell] = old
            if self.tiles[cell] != UNDRAWN:
                self.tiles[cell] = UNDRAWN
                self.left += 1
            for rule in self._watching:
                rule.undo(self, cell, old, new)
        return False

    def promise(self, limits: list[tuple[int, int]]) -> bool:
        """As `narrow`, but the limits still hold when those cells are drawn again."""
        is_possible = self.narrow(limits)
        if is_possible:
            self.promised += limits
        return is_possible

    def narrow_most(self, limits: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """By those of the limits that the rules take, which it returns. It first tries all, which is far less work."""
        patience = self.patience
        if self.narrow(limits):
            return limits
        self.patience = patience
        return [limit for limit in limits if self.narrow([limit])]

    def promise_most(self, limits: list[tuple[int, int]]) -> None:
        self.promised += self.narrow_most(limits)

    def limit(self, cell: int, allowed: int, by: Rule | None) -> None:
        """For `Rule.narrow`: this cell must narrow too."""
        if waiting := self._limits.get(cell):
            self._limits[cell] = waiting[0] & allowed, by
        elif (new := self.choices[cell] & allowed) != self.choices[cell]:
            self._limits[cell] = new, by
            self._queue.append(cell)

    def require(self, limits: Iterable[tuple[int, int]], name: str) -> None:
        """For `Rule.start`: narrow these cells for the sake of `name`, or raise."""
        limits = [(cell, allowed) for cell, allowed in limits if self.choices[cell] & ~allowed]
        if not self.narrow(limits):
            cell = self.refused_at
            because = f"no tile fits the cell at {self.spell(cell)}"
            if self.is_kept[cell]:
                because = f"the {self.tileset.names[self.tiles[cell]]} at {self.spell(cell)} is kept"
            raise self.clash([name, self.refused_by.name] if self.refused_by else [name], because)
        if limits:
            self.causes.append(name)

    def clash(self, names: list[str], because: str) -> RuleError:
        causes = self.causes or ["the {1}x{0} size".format(*self.kept.shape)]
        *others, last = dict.fromkeys(names + causes)
        subject = f"{', '.join(others)} and {last} clash" if others else f"{last} cannot be met"
        return RuleError(f"{subject}: {because}")

    def spell(self, cell: int) -> str:
        return f"{cell % self.stride - 1},{cell // self.stride - 1}"

    def framed(self, values: Array, frame: object) -> Array:
        """Values [height, width], by cell."""
        framed = np.full((len(values) + 2, self.stride), frame, values.dtype)
        framed[1:-1, 1:-1] = values
        return framed.ravel()

    def allowing(self, tiles: int) -> Array:
        """[height, width]: where one of the tiles is among the choices."""
        return np.array([choices & tiles != 0 for choices in self.choices])[self.cells]

    def placed(self) -> Array:
        """How many cells have each tile."""
        return np.bincount(self.tiles + 1, minlength=len(self.tileset) + 2)[1:-1]

    def census(self) -> tuple[Array, Array]:
        """For each tile, how many cells must have it, and how many may."""
        kinds = Counter(self.choices)
        allowed = from_bit_sets(kinds, len(self.tileset))  # [kinds, tiles]
        cells = np.array(list(kinds.values()))
        return (cells * (allowed.sum(1) == 1)) @ allowed, cells @ allowed

    def may_be_open(self, cell: int) -> bool:
        return self.choices[cell] & self.walkable != 0

    def is_among(self, cell: int, tiles: int) -> bool:
        return self.choices[cell] & tiles == self.choices[cell] != 0

    def walk(self, starts: list[int], passable: Callable[[int], object]) -> Iterator[tuple[int, int]]:
        """Each cell that can be reached from the starts, with its distance, nearest first."""
        seen, queue = set(starts), deque((start, 0) for start in starts)
        while queue:
            cell, distance = queue.popleft()
            yield cell, distance
            for near in (cell - self.stride, cell - 1, cell + 1, cell + self.stride):
                if near not in seen and passable(near):
                    seen.add(near)
                    queue.append((near, distance + 1))

    def _propagate(self, changes: list[tuple[int, int, int]]) -> bool:
        choices, queue, fits = self.choices, self._queue, True
        while fits and queue:
            cell = queue.popleft()
            new, cause = self._limits.pop(cell)
            if not new:
                self.refused_at, self.refused_by = cell, cause
                return False
            old, choices[cell] = choices[cell], new
            changes.append((cell, old, new))
            if new.bit_count() == 1:
                self.tiles[cell] = new.bit_length() - 1
                self.left -= 1
            for rule in self._watching:  # all of them, so that each has a call to undo
                if not rule.narrow(self, cell, old, new):
                    self.refused_at, self.refused_by, fits = cell, rule, False
        return fits
