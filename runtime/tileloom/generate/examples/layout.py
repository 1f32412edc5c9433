"""Laying a map out in patches of the example. Drawn cell by cell, it would soon have no room left for a house.

At each place the proposer says what it expects there, given all that is drawn so far. A patch is the likelier, the more
it expects that patch's tiles here than anywhere else.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.generate.canvas import Canvas
from tileloom.generate.chances import softmax
from tileloom.generate.examples.example import Example
from tileloom.generate.examples.shortfall import Shortfall
from tileloom.generate.examples.things import NO_THING
from tileloom.generate.unmasking import Drawing
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.bit_sets import from_bit_sets
from tileloom.maps.connectivity import sides

LEAST_OPEN = 0.7  # the undrawn share of a place that is worth a patch
LOOKED_AT, TRIED = 40, 4  # patches for each place: the likeliest, and those of them that the rules are asked about
ODDS = (0.1, 50)  # the bounds of a tile's chance over its usual one, so that no one cell decides
# The weights in a patch's score, which is in logits:
EXPECTED = 26.0  # of the logarithm of those odds, in its mean cell
SHORT = 6.0  # of the map's shortfall of its mean tile
OWED = 14.0  # of the square root of how many kinds of tile it has that the map is owed, which a house has most of
TROUBLE = 20.0  # of its kinds of tile having lain at dead ends
USED = 4.0  # of how often its mean cell has been placed
FAILED = 0.5  # a patch that the rules refuse counts as this much of a use
NOISE = 1.0  # the scale of the noise that is added to it
FIRST_NOISE = 4.0  # the first patch decides much of the rest, so seeds must differ in it
MOVES = np.argwhere(np.ones((13, 13))) - 6  # how a redraw may move a thing

Ask = Callable[[Canvas, Array], Drawing[Array]]  # the proposer's logits [cells, tiles] for some cells


class Layout:
    """The patches of one try."""

    def __init__(self, example: Example, shortfall: Shortfall, rng: np.random.Generator) -> None:
        self.mix, self.patches, self.shortfall, self.rng = example.mix, example.patches, shortfall, rng
        self.uses = example.is_stale.astype(float)  # of each of the example's cells
        # From a patch's place in the map to its place in the example. Two with one shift would make a large copy.
        self.source_shift = example.source_shift
        self.shifts = [] if self.source_shift is None else [self.source_shift]
        self.trouble = np.zeros(len(example.mix))  # by tile

    def fill(self, canvas: Canvas, place: Array, ask: Ask) -> Drawing[None]:
        """Put a patch on that square of cells, if one fits."""
        is_open = canvas.tiles[place.ravel()] == UNDRAWN
        if is_open.mean() < LEAST_OPEN:
            return
        cells, corner = place.ravel()[is_open], np.array(divmod(place[0, 0], canvas.stride)) - 1
        allowed = from_bit_sets([canvas.choices[cell] for cell in cells.tolist()], len(self.mix))  # [cells, tiles]
        cut, rows = self.patches.cut(len(place)), np.arange(len(cells))
        fitting = allowed[rows, cut.tiles[:, is_open]].all(1) & self._has_new_shift(cut.corners, corner)
        if not fitting.any():
            return
        origins, tiles, kinds = cut.corners[fitting], cut.tiles[fitting][:, is_open], cut.kinds[fitting]

        worth = yield from self._expected(canvas, cells, allowed, ask)
        worth += SHORT * self.shortfall.logits(canvas) + len(place) * self._asked_by_rules(canvas, cells)
        noise = NOISE + FIRST_NOISE / (1 + len(self.shifts)) ** 2
        scores = worth[rows, tiles].mean(1) + noise * self.rng.gumbel(size=len(tiles))
        scores += OWED * np.sqrt(_sum_over(kinds, self.shortfall.owed(canvas).clip(0, 1)))
        scores -= TROUBLE * _sum_over(kinds, self.trouble)
        scores -= USED * sliding_window_view(self.uses, place.shape)[tuple(origins.T)].mean((1, 2))
        best = origins[np.argsort(-scores)[:LOOKED_AT]]
        self._place_first(canvas, ((self.patches.covered(origin, len(place)), origin - corner) for origin in best))

    def move(self, canvas: Canvas, thing: Array, ask: Ask) -> Drawing[None]:
        """Give a thing of the source a new place nearby, or else its old one. Patches would seldom leave it room."""
        assert self.source_shift is not None
        shifts, tiles = self.source_shift + MOVES, self.patches.example[thing]
        targets = np.argwhere(thing) - shifts[:, None]  # [shifts, cells, 2]
        is_inside = ((targets >= 0) & (targets < canvas.kept.shape)).all((1, 2))
        shifts, targets = shifts[is_inside], canvas.cells[targets[is_inside, :, 0], targets[is_inside, :, 1]]
        has_room = (canvas.tiles[targets] == UNDRAWN).all(1)
        if not has_room.any() or not self.shortfall.owed(canvas)[tiles].any():  # another may have brought it along
            return
        shifts, targets = shifts[has_room], targets[has_room]
        cells = np.unique(targets)
        allowed = from_bit_sets([canvas.choices[cell] for cell in cells.tolist()], len(self.mix))
        worth = yield from self._expected(canvas, cells, allowed, ask)
        scores = worth[np.searchsorted(cells, targets), tiles].mean(1) + NOISE * self.rng.gumbel(size=len(shifts))
        scores[(shifts == self.source_shift).all(1)] = -np.inf
        self._place_first(canvas, ((thing, shift) for shift in shifts[np.argsort(-scores)]))

    def learn_from_dead_ends(self, canvas: Canvas) -> None:
        """Some terrain, such as cliffs on cliffs, seldom joins up. Its tiles lie at dead ends more than others do."""
        near = stuck = canvas.grid == UNDRAWN
        for _ in range(2):
            near = near | sides(near, False).any(0)
        near &= ~stuck
        shares = np.bincount(canvas.grid[near], minlength=len(self.mix)) / (canvas.placed() + 1)
        self.trouble += np.maximum(shares - near.mean(), 0)

    def _expected(self, canvas: Canvas, cells: Array, allowed: Array, ask: Ask) -> Drawing[Array]:
        """[cells, tiles]: the proposer's part of a score."""
        logits = yield from ask(canvas, cells)
        odds = softmax(np.where(allowed, logits, -np.inf)) / softmax(np.where(allowed, np.log(self.mix), -np.inf))
        return EXPECTED * np.log(odds.clip(*ODDS))

    def _has_new_shift(self, origins: Array, corner: Array) -> Array:
        is_new = np.ones(self.uses.shape, bool)
        barred = np.array(self.shifts, int).reshape(-1, 2) + corner
        is_new[tuple(barred[((barred >= 0) & (barred < is_new.shape)).all(1)].T)] = False
        return is_new[tuple(origins.T)]

    def _asked_by_rules(self, canvas: Canvas, cells: Array) -> Array:
        """How much more or less of each tile the rules ask for, in logits."""
        even = chances = np.full((1, len(self.mix)), 1 / len(self.mix))
        for rule in canvas.rules:
            chances = rule.steer(canvas, cells[:1], chances, self.rng)
        return np.log(chances / even + 1e-3)[0]

    def _place_first(self, canvas: Canvas, patches: Iterable[tuple[Array, Array]]) -> None:
        """The first that has room, and that the rules take. Each is which cells of the example it has, and a shift."""
        refused = 0
        for covered, shift in patches:
            limits = self._limits(canvas, covered, shift)
            if not limits:
                continue
            if canvas.narrow(limits):
                self.uses[covered] += 1
                self.shifts.append(shift)
                return
            self.uses[covered] += FAILED
            refused += 1
            if refused == TRIED:
                return

    def _limits(self, canvas: Canvas, covered: Array, shift: Array) -> list[tuple[int, int]]:
        """What copies those cells of the example to the canvas; or nothing, if one of its things has no room."""
        targets = np.argwhere(covered) - shift
        if (targets < 0).any() or (targets >= canvas.kept.shape).any():
            return []
        cells, tiles = canvas.cells[tuple(targets.T)], self.patches.example[covered]
        needed = (canvas.tiles[cells] == UNDRAWN) | (self.patches.things[covered] != NO_THING)
        limits = [(cell, 1 << tile) for cell, tile in zip(cells[needed].tolist(), tiles[needed].tolist(), strict=True)]
        return limits if all(canvas.choices[cell] & tile for cell, tile in limits) else []


def _sum_over(kinds: Array, values: Array) -> Array:
    """For each patch, the sum of its kinds' values."""
    return np.append(values, 0)[kinds].sum(1)  # the last is for UNDRAWN
