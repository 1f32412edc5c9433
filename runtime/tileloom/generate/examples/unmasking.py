"""The unmasking loop for a drawing by example: patches first, and questions about just the cells to reveal."""

from math import isqrt

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.example import bearings
from tileloom.generate.examples.layout import Layout
from tileloom.generate.examples.places import places
from tileloom.generate.examples.shortfall import Shortfall
from tileloom.generate.prompts import Prompt
from tileloom.generate.unmasking import Drawing, Unmasking
from tileloom.maps import UNDRAWN, Array

REFUSED = 4.0  # logits, for each refusal of a tile as against each use: some fit pair by pair, yet can never be closed
SHORT = 1.0  # how far a cell's chances lean towards the tiles that the map is short of
PLAIN = 0.5  # how far they lean towards the common tiles instead, for each setback, so that repairs settle down
MOST_SETBACKS = 4  # with so many, they lean no farther, and no more patches are placed
AS_BEFORE = 3.0  # logits against a cell's own tile, once a redraw has given back its source
CONTEXT = 10  # cells round those that are asked about
PLACES_A_STEP = 16  # as `on_step` sees them, which can cancel


class ExampleUnmasking(Unmasking):
    def begin(self, canvas: Canvas, prompt: Prompt) -> None:
        super().begin(canvas, prompt)
        assert prompt.example
        self.example, self.setbacks = prompt.example, 0  # a setback is a run that met a dead end
        self.shortfall = Shortfall(canvas, self.example.wanted)
        self.layout = Layout(self.example, self.shortfall, self.rng)
        self.displaced = sorted(self.example.displaced, key=np.sum)  # the largest is taken first

    def run(self, canvas: Canvas, prompt: Prompt, steps: int) -> Drawing[None]:
        if canvas.left and self.setbacks < MOST_SETBACKS and not canvas.request.raw:
            yield from self._lay_out(canvas)
        yield from super().run(canvas, prompt, min(steps, isqrt(canvas.left // 2) + 1))  # few cells need few steps
        if canvas.left:
            self.setbacks = min(self.setbacks + 1, MOST_SETBACKS)
            self.layout.learn_from_dead_ends(canvas)

    def ask(self, canvas: Canvas, prompt: Prompt, cells: Array, count: int) -> Drawing[Array]:
        logits = yield from self._logits(canvas, cells[:count])
        if self.setbacks:
            logits += PLAIN * self.setbacks * np.log(self.example.mix)
        else:
            logits += SHORT * self.shortfall.logits(canvas)
        return self.chances(canvas, cells[:count], logits)

    def _lay_out(self, canvas: Canvas) -> Drawing[None]:
        cells, patience = np.flatnonzero(canvas.tiles == UNDRAWN), canvas.patience
        for rule in canvas.rules:  # so that what must come first does
            rule.steer(canvas, cells, np.broadcast_to(self.example.mix, (len(cells), len(canvas.tileset))), self.rng)
        while self.displaced:
            yield from self.layout.move(canvas, self.displaced.pop(), self._ask_for_patch)
        for number, place in enumerate(places(canvas, self.sampling.gap, self.rng), 1):
            yield from self.layout.fill(canvas, place, self._ask_for_patch)
            if self.on_step and number % PLACES_A_STEP == 0:
                self.on_step(canvas.grid)
        canvas.patience = patience
        if self.on_step:
            self.on_step(canvas.grid)

    def _ask_for_patch(self, canvas: Canvas, cells: Array) -> Drawing[Array]:
        self.passes += 1
        return self._logits(canvas, cells)

    def _logits(self, canvas: Canvas, cells: Array) -> Drawing[Array]:
        height, width = canvas.kept.shape
        y, x = np.divmod(cells, canvas.stride) - np.ones((2, 1), int)
        top, bottom = max(y.min() - CONTEXT, 0), min(y.max() + 1 + CONTEXT, height)
        left, right = max(x.min() - CONTEXT, 0), min(x.max() + 1 + CONTEXT, width)
        tokens = canvas.tiles[canvas.cells[top:bottom, left:right]]
        answer = yield self.example.feeds | {
            "tokens": np.where(tokens == UNDRAWN, len(canvas.tileset), tokens)[None],
            "edges": np.array([[top == 0, bottom == height, left == 0, right == width]], np.float32),
            "cells": ((y - top) * (right - left) + x - left)[None],
            "bearings": bearings(y, x, height, width)[None],
        }
        refusals = np.zeros(len(canvas.tileset))
        refusals[list(self.refusals)] = list(self.refusals.values())
        logits = answer[0] - REFUSED * refusals / (canvas.placed() + 1)
        if self.example.is_repeat:
            logits -= AS_BEFORE * (canvas.source.tiles[y, x, None] == np.arange(len(canvas.tileset)))
        return logits
