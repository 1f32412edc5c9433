"""The unmasking loop for a drawing by example: patches first, and questions about just the cells to reveal."""

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.prompts import Prompt
from tileloom.generate.unmasking import Drawing, Unmasking
from tileloom.maps import UNDRAWN, Array

REFUSED = 4.0  # logits, for each refusal of a tile as against each use: some fit pair by pair, yet can never be closed
CONTEXT = 10  # cells round those that are asked about
PATCHES_A_STEP = 32  # as `on_step` sees them, which can cancel
PATCH_SIDES = (3, 8)  # at the least and the most; within them, a quarter of the map's


class ExampleUnmasking(Unmasking):
    def begin(self, canvas: Canvas, prompt: Prompt) -> None:
        super().begin(canvas, prompt)
        assert prompt.example
        if not canvas.left or canvas.request.raw:
            return
        cells, patches, patience = np.flatnonzero(canvas.tiles == UNDRAWN), prompt.example.patches, canvas.patience
        for rule in canvas.rules:  # so that what must come first does
            rule.steer(canvas, cells, np.broadcast_to(prompt.example.mix, (len(cells), len(canvas.tileset))), self.rng)
        used = np.zeros(patches.example.shape)
        size = min(int(np.clip(np.sqrt(canvas.kept.size) / 4, *PATCH_SIDES)), *canvas.kept.shape)
        for side in (size, size * 2 // 3):
            for place, _ in enumerate(patches.place(canvas, side, used, self.rng) if side >= PATCH_SIDES[0] else ()):
                if self.on_step and place % PATCHES_A_STEP == PATCHES_A_STEP - 1:
                    self.on_step(canvas.grid)
        canvas.patience = patience
        if self.on_step:
            self.on_step(canvas.grid)

    def ask(self, canvas: Canvas, prompt: Prompt, cells: Array, count: int) -> Drawing[Array]:
        assert prompt.example
        height, width = canvas.kept.shape
        y, x = np.divmod(cells[:count], canvas.stride) - np.ones((2, 1), int)
        top, bottom = max(y.min() - CONTEXT, 0), min(y.max() + 1 + CONTEXT, height)
        left, right = max(x.min() - CONTEXT, 0), min(x.max() + 1 + CONTEXT, width)
        tokens = canvas.tiles[canvas.cells[top:bottom, left:right]]
        answer = yield prompt.example.feeds | {
            "tokens": np.where(tokens == UNDRAWN, len(canvas.tileset), tokens)[None],
            "edges": np.array([[top == 0, bottom == height, left == 0, right == width]], np.float32),
            "cells": ((y - top) * (right - left) + x - left)[None],
        }
        refusals = np.zeros(len(canvas.tileset))
        refusals[list(self.refusals)] = list(self.refusals.values())
        return self.chances(canvas, cells[:count], answer[0] - REFUSED * refusals / (canvas.placed() + 1))
