"""A map being drawn. It takes a tile only if every rule can still hold."""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from tileloom.generate.neighbours import Neighbours
from tileloom.generate.rules import Rules, bits
from tileloom.generate.tally import Tally, unfit_counts
from tileloom.generate.walls import Walls
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.symmetry import images

MAX_POCKET = 48
PATIENCE = 50  # a cell; rules that refuse a tile only after spreading it over the map would cost the square of its size
CONNECTED, NEIGHBOURS = "connectivity", "the allowed neighbours"


class Canvas:
    """Each cell has a set of choices, which only narrows; with one left, the cell is drawn.

    A cell is a flat index into the grid with a frame round it. The frame has no choices.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        height, width = rules.kept.shape
        self.stride = width + 2
        self.cells = np.arange((height + 2) * self.stride).reshape(-1, self.stride)[1:-1, 1:-1]  # [height, width]
        self.choices: list[int] = self._framed(rules.choices, 0).tolist()
        self.tiles = np.array([_only(choices) for choices in self.choices])
        self.is_kept = bytes(self._framed(rules.kept != UNDRAWN, True))
        self.walkable, self.entrances = bits(rules.tileset.walkable), bits(rules.tileset.having("entrance"))

        orbits = np.stack([self._framed(image, 0) for image in images(self.cells, rules.symmetry)])
        self.mirrors: list[list[int]] = orbits[1:].tolist()
        # How many cells are drawn together with each one; 0 for all but the first of them.
        self.weight = len(orbits) // (orbits == orbits[0]).sum(0) * (orbits[0] == orbits.min(0)) * (orbits[0] > 0)
        self.on_axis = set(np.flatnonzero((self.weight > 0) & (self.weight < len(orbits))).tolist())

        self.tally = Tally(rules)
        self.neighbours = Neighbours(rules.tileset, self.stride) if rules.neighbours else None
        self.walls: Walls | None = None  # set up by `opening`, once the first choices have narrowed
        self.distance_rule = f"entrance distance {rules.entrance_distance}"
        self.near_entrances: list[int] = []  # kept entrances that only new walls can hold far enough apart
        self.refused_by: list[str] = []  # the rules behind the last refusal
        self.refused_at = 0
        self.patience = PATIENCE * len(self.choices)  # for changes that are taken back

    def copy(self) -> "Canvas":
        twin = copy.copy(self)
        twin.choices, twin.tiles, twin.tally = self.choices.copy(), self.tiles.copy(), self.tally.copy()
        twin.walls = self.walls and self.walls.copy()
        return twin

    @property
    def grid(self) -> Grid:
        return self.tiles[self.cells]

    def undrawn(self) -> Array:
        """The cells still to draw, one of each set of mirror images."""
        return np.flatnonzero((self.tiles == UNDRAWN) & (self.weight > 0))

    def spell(self, cell: int) -> str:
        return f"{cell % self.stride - 1},{cell // self.stride - 1}"

    def place(self, cell: int, tile: int) -> bool:
        return self.narrow([(cell, 1 << tile)])

    def narrow(self, limits: Iterable[tuple[int, int]]) -> bool:
        """Limit each cell to those choices, with all that follows from it; or change nothing and return False."""
        changes: list[tuple[int, int, int]] = []  # cell, old choices, new choices
        fits = self._propagate(deque(limits), changes)
        for cell, _, new in changes:
            self.tiles[cell] = _only(new)
        if fits and self._counts_fit_symmetry(changes) and self._entrances_stay_apart(changes):
            if self.walls:
                self.walls.commit()
            return True
        self.patience -= len(changes)
        for cell, old, new in reversed(changes):
            self.choices[cell], self.tiles[cell] = old, _only(old)
            self.tally.narrow(old, new, -1)
        if self.walls:
            self.walls.undo()
        return False

    def beside(self, cell: int) -> list[tuple[int, int]]:
        """The limits that a cell puts on its neighbours. Kept cells stay as they are, whatever touches them."""
        limits = self.neighbours.of(self.choices[cell]) if self.neighbours else []
        return [(cell + step, allowed) for step, allowed in limits if not self.is_kept[cell + step]]

    def walk(self, start: int, passable: Callable[[int], object]) -> Iterator[tuple[int, int]]:
        """Each cell that can be reached from `start`, with its distance, nearest first."""
        seen, queue = {start}, deque([(start, 0)])
        while queue:
            cell, distance = queue.popleft()
            yield cell, distance
            for near in (cell - self.stride, cell - 1, cell + 1, cell + self.stride):
                if near not in seen and passable(near):
                    seen.add(near)
                    queue.append((near, distance + 1))

    def may_be_open(self, cell: int) -> int:
        return self.choices[cell] & self.walkable

    def is_open(self, cell: int) -> bool:
        return self.choices[cell] & self.walkable == self.choices[cell] != 0

    def is_entrance(self, cell: int) -> bool:
        return self.choices[cell] & self.entrances == self.choices[cell] != 0

    def has_entrance_near(self, start: int, passable: Callable[[int], object]) -> bool:
        for cell, distance in self.walk(start, passable):
            if distance >= self.rules.entrance_distance:
                break
            if distance and self.is_entrance(cell):
                return True
        return False

    def unfit_counts(self) -> list[str]:
        placed = np.bincount(self.tiles + 1, minlength=len(self.rules.tileset) + 1)[1:]
        small = [(int(self.weight[cell]), self.choices[cell]) for cell in self.on_axis if self.tiles[cell] == UNDRAWN]
        return unfit_counts(self.rules, dict(enumerate(placed.tolist())), len(self.mirrors) + 1, small)

    def _propagate(self, todo: deque[tuple[int, int]], changes: list[tuple[int, int, int]]) -> bool:
        choices, walkable = self.choices, self.walkable
        while todo:
            cell, limit = todo.popleft()
            old = choices[cell]
            new = old & limit
            if new == old:
                continue
            if not new:
                return self._refuse(cell, [NEIGHBOURS] if self.neighbours else list(self.rules.narrowed_by))
            if self.walls and old & walkable and not new & walkable and not self.walls.close(cell):
                if not (pocket := self._pocket(cell)):
                    return self._refuse(cell, [CONNECTED])
                todo.appendleft((cell, limit))
                todo.extendleft((inside, ~walkable) for inside in pocket)  # the farthest first: it cuts nothing off
                continue
            choices[cell] = new
            changes.append((cell, old, new))
            if not self.tally.narrow(old, new):
                return self._refuse(cell, self.tally.overflow()[0])
            for mirror in self.mirrors:
                todo.append((mirror[cell], new))
            if self.neighbours:
                todo.extend(self.beside(cell))
        return True

    def _pocket(self, wall: int) -> list[int]:
        """The smallest piece that a wall would cut off and that can be filled in, as nothing in it is open yet."""
        pockets = []
        for side in filter(self.may_be_open, (wall - self.stride, wall - 1, wall + 1, wall + self.stride)):
            piece = []
            for cell, _ in islice(self.walk(side, lambda near: near != wall and self.may_be_open(near)), MAX_POCKET):
                if self.is_open(cell):
                    break
                piece.append(cell)
            else:
                pockets += [piece] if len(piece) < MAX_POCKET else []
        return min(pockets, key=len, default=[])

    def _counts_fit_symmetry(self, changes: list[tuple[int, int, int]]) -> bool:
        if self.on_axis and any(cell in self.on_axis for cell, _, _ in changes) and (names := self.unfit_counts()):
            return self._refuse(changes[0][0], [*names, f"symmetry={self.rules.symmetry}"])
        return True

    def _entrances_stay_apart(self, changes: list[tuple[int, int, int]]) -> bool:
        """A new entrance must be far enough away even if no more walls go up."""
        if self.rules.entrance_distance and changes:
            new = (cell for cell, _, _ in changes if self.is_entrance(cell) and cell not in self.near_entrances)
            if any(self.has_entrance_near(cell, self.may_be_open) for cell in new) or any(
                self.has_entrance_near(cell, self.is_open) for cell in self.near_entrances
            ):
                return self._refuse(changes[0][0], [self.distance_rule])
        return True

    def _refuse(self, cell: int, names: list[str]) -> bool:
        self.refused_at, self.refused_by = cell, names
        return False

    def _framed(self, values: Array, frame: object) -> Array:
        framed = np.full((len(values) + 2) * self.stride, frame, values.dtype)
        framed[self.cells] = values
        return framed


def _only(choices: int) -> int:
    """The one tile among the choices, or UNDRAWN."""
    return UNDRAWN if choices & (choices - 1) else choices.bit_length() - 1
