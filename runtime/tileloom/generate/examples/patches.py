"""Placing whole patches of the example. Drawn cell by cell, a map soon has no room left for a house."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.generate.canvas import Canvas
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.bit_sets import from_bit_sets

TRIED = 4  # patches, for each place
# What makes a patch likelier, in logits:
NEW_TILE = 0.6  # each tile of it that the map lacks so far
MATCH = 0.2  # each of its cells that is already drawn just so
SAME_BORDER = 5.0  # each side at which it is at the example's border if and only if the place is at the map's
SAME_HEIGHT = 4.0  # lying as high up in the example as the place does in the map, since the ground is below the sky
FAILED = 0.5  # a patch that the rules refuse counts as this much of a use
UNUSED = 4.0  # not having been placed yet


class Patches:
    def __init__(self, example: Grid, heights: Array, tiles: int, barred: Sequence[tuple[int, int]]) -> None:
        """`example` is maps side by side, with UNDRAWN round each.

        `heights` runs from 0 in a map's top row to 1 in its last, and is NaN beyond its border.
        A shift is from a patch's place in the map to its place in the example. None has one that is `barred`.
        """
        self.example, self.heights, self.tiles, self.barred = example, heights, tiles, barred
        self._by_size: dict[int, tuple[Array, Array, Array, Array]] = {}

    def place(self, canvas: Canvas, size: int, used: Array, rng: np.random.Generator) -> Iterator[None]:
        """Cover most undrawn cells with patches of one size, a little apart. It pauses before each place.

        `used` counts the uses of each of the example's cells.
        """
        contents, corners, borders, distinct = self._cut(size)
        height, width = canvas.kept.shape
        shifts = list(self.barred)  # and then those used, since a second patch with one shift makes a large copy
        for top, left in _places(canvas, size, rng) if len(contents) else ():
            yield
            cells = canvas.cells[top : top + size, left : left + size].ravel()
            drawn = canvas.tiles[cells]
            is_open = drawn == UNDRAWN
            if 3 * is_open.sum() < len(cells):
                continue
            allowed = from_bit_sets([canvas.choices[cell] for cell in cells[is_open].tolist()], self.tiles)
            fitting = np.flatnonzero(allowed[np.arange(len(allowed)), contents[:, is_open]].all(1))
            is_barred = np.zeros(self.example.shape, bool)
            barred = np.array(shifts, int).reshape(-1, 2) + np.array([top, left])
            is_barred[tuple(barred[((barred >= 0) & (barred < is_barred.shape)).all(1)].T)] = True
            fitting = fitting[~is_barred[tuple(corners[fitting].T)]]
            if not len(fitting):
                continue

            at_border = top == 0, top + size == height, left == 0, left + size == width
            middle = (top + size // 2) / (height - 1)
            uses = sliding_window_view(used, (size, size))[tuple(corners[fitting].T)].mean((1, 2))
            scores = rng.gumbel(size=len(fitting)) - UNUSED * uses
            scores += SAME_BORDER * (borders[fitting] == at_border).sum(1)
            scores += NEW_TILE * np.append(canvas.placed() == 0, False)[distinct[fitting]].sum(1)
            scores -= SAME_HEIGHT * np.abs(self.heights[tuple((corners[fitting] + size // 2).T)] - middle)
            scores += MATCH * (contents[fitting] == drawn).sum(1)
            scores += _wanted(canvas, cells, rng)[contents[fitting]].mean(1) * size
            for patch in fitting[np.argsort(-scores)[:TRIED]]:
                y, x = corners[patch]
                chosen = zip(cells[is_open].tolist(), contents[patch, is_open].tolist(), strict=True)
                if canvas.narrow([(cell, 1 << tile) for cell, tile in chosen]):
                    used[y : y + size, x : x + size] += 1
                    shifts.append((y - top, x - left))
                    break
                used[y : y + size, x : x + size] += FAILED

    def _cut(self, size: int) -> tuple[Array, Array, Array, Array]:
        """All patches' tiles, their corners, which sides are at a border, and their tiles with repeats as UNDRAWN."""
        if size not in self._by_size:
            fits = min(self.example.shape) >= size
            views = sliding_window_view(self.example, (size, size)) if fits else np.zeros((0, 0, size, size), int)
            corners = np.argwhere((views != UNDRAWN).all((2, 3)))
            y, x = corners.T
            contents = views[y, x].reshape(len(corners), size * size).astype(np.int16)
            borders = np.isnan(self.heights)[[y - 1, y + size, y, y], [x, x, x - 1, x + size]].T
            distinct = np.sort(contents)
            distinct[:, 1:][distinct[:, 1:] == distinct[:, :-1]] = UNDRAWN
            self._by_size[size] = contents, corners, borders, distinct
        return self._by_size[size]


def _places(canvas: Canvas, size: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Corners spread over the undrawn cells. Those at the map's border come last: houses need the room more."""
    undrawn = np.argwhere(canvas.grid == UNDRAWN)
    if not len(undrawn):
        return []
    lines = []
    for first, last, length in zip(undrawn.min(0), undrawn.max(0) + 1 - size, canvas.kept.shape, strict=True):
        starts = np.linspace(first, last, max(0, last - first) // (size + 1) + 2).astype(int)
        lines.append(np.unique(starts.clip(0, length - size)).tolist())
    corners = [(top, left) for top in lines[0] for left in lines[1]]
    rng.shuffle(corners)
    height, width = canvas.kept.shape
    return sorted(corners, key=lambda corner: 0 in corner or corner[0] + size == height or corner[1] + size == width)


def _wanted(canvas: Canvas, cells: Array, rng: np.random.Generator) -> Array:
    """How much more or less of each tile the rules ask for, in logits."""
    even = chances = np.full((1, len(canvas.tileset)), 1 / len(canvas.tileset))
    for rule in canvas.rules:
        chances = rule.steer(canvas, cells[:1], chances, rng)
    return np.log(chances / even + 1e-3)[0]
