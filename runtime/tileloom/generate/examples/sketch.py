"""A sketch is a layered map that is mostly empty. Its painted cells are wishes, which are met as far as they fit."""

import numpy as np

from tileloom.errors import counted
from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.selection import Selection
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.bit_sets import to_bits
from tileloom.maps.stacks import Stacks


def empty_cells(tiles: Grid, stacks: Stacks) -> Array:
    return np.array([not shown for shown in stacks.shown])[tiles]


class Sketch:
    def __init__(self, tiles: Grid, stacks: Stacks, known: Array) -> None:
        """`known` says which stacks finished maps have. A roof that was painted on nothing may have any ground."""
        self.tiles, self.painted = tiles, tiles != UNDRAWN
        with_top: dict[int, list[int]] = {}
        for stack in np.flatnonzero(known).tolist():
            for picture in stacks.shown[stack]:
                with_top.setdefault(picture, []).append(stack)
        self.wishes: dict[int, Array] = {}  # for each painted stack, those that would do
        for stack in np.unique(tiles[self.painted]).tolist():
            self.wishes[stack] = np.zeros(len(known), bool)
            if known[stack]:
                self.wishes[stack][stack] = True
            elif stacks.shown[stack]:
                self.wishes[stack][with_top.get(stacks.shown[stack][-1], [])] = True

    def notes(self) -> list[str]:
        unknown = [stack for stack, wish in self.wishes.items() if not wish.any()]
        cells = np.argwhere(np.isin(self.tiles, unknown))
        if not len(cells):
            return []
        y, x = cells[0]
        return [f"left out {counted(len(cells), 'painted cell')} with tiles that no finished map has, first at {x},{y}"]

    def grant(self, canvas: Canvas, selection: Selection, rng: np.random.Generator) -> None:
        """Tiles that were painted seldom come first: they are houses, and the common ones are rough strokes."""
        allowed = {stack: to_bits(wish[selection.ids]) for stack, wish in self.wishes.items()}
        cells, stacks = canvas.cells[self.painted], self.tiles[self.painted]
        order = np.argsort(np.bincount(stacks)[stacks] + rng.random(len(stacks)))
        for cell, stack in zip(cells[order].tolist(), stacks[order].tolist(), strict=True):
            if canvas.patience >= 0 and not canvas.is_kept[cell]:
                canvas.narrow([(cell, allowed[stack])])
