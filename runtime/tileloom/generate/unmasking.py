"""The unmasking loop for one map. It yields each question for the network, so that many maps can share a pass."""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.chances import nudge, softmax, steer
from tileloom.generate.order import dither, reveal_count
from tileloom.generate.profile import Sampling
from tileloom.generate.prompts import Prompt
from tileloom.generate.windows import cut_windows, window_shape
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.bit_sets import from_bit_sets

UNSPECIFIED = -1.0  # in the budget
T = TypeVar("T")
Feeds = dict[str, Array]  # the graph's inputs, one row for each window
Drawing = Generator[Feeds, Array, T]  # yields feeds, is sent their logits, and returns a T


@dataclass
class Unmasking:
    sampling: Sampling
    guided: list[str]  # the conditions that guidance pushes towards
    rng: np.random.Generator
    on_step: Callable[[Grid], None] | None = None
    passes: int = 0
    refusals: Counter[int] = field(default_factory=Counter)  # by tile

    def begin(self, canvas: Canvas, prompt: Prompt) -> None:
        """Before a fresh try's first run."""
        self.refusals.clear()

    def run(self, canvas: Canvas, prompt: Prompt, steps: int) -> Drawing[None]:
        """Draw the undrawn cells. Those that no tile fits are left in `canvas.dead_ends`."""
        spacing = dither(len(canvas.tiles) // canvas.stride, canvas.stride, 1, self.rng).ravel()
        cells = np.flatnonzero(canvas.tiles == UNDRAWN)
        cells = cells[np.argsort(spacing[cells], kind="stable")]
        steps = min(steps, (len(cells) + 1) // 2)
        for step in range(steps):
            count = reveal_count(len(cells), step, steps)
            chances = yield from self.ask(canvas, prompt, cells, count)
            self.passes += 1
            for rule in canvas.rules:
                chances = rule.steer(canvas, cells[: len(chances)], chances, self.rng)
            # Ranking tiles by chance over an exponential variate samples one, and after a refusal, one of the rest.
            scores = chances[:count] / self.rng.standard_exponential((count, chances.shape[1]))
            tried = self._reveal(canvas, cells[:count], scores, stop_at=0 if step == steps - 1 else canvas.left - count)
            if self.on_step:
                self.on_step(canvas.grid)
            cells = cells[tried:][canvas.tiles[cells[tried:]] == UNDRAWN]
            if not len(cells) or (canvas.dead_ends and canvas.patience < 0):
                break

    def ask(self, canvas: Canvas, prompt: Prompt, cells: Array, count: int) -> Drawing[Array]:
        """The network's chances [cells, tiles], for the first `count` of the undrawn cells at least."""
        tiles, grid, counts = len(canvas.tileset), canvas.grid, prompt.counts
        shape = window_shape(grid.shape, canvas.profile)
        budget = np.full(tiles, UNSPECIFIED)
        if counts is not None:  # once one tile overshoots, the others give way
            budget = np.maximum(counts - canvas.placed(), 1e-4)
            budget *= len(cells) / budget.sum()
        is_whole = shape == grid.shape  # a window's share of the budget is unknown, so its chances are steered instead

        y, x = np.divmod(cells, canvas.stride)
        windows = cut_windows(np.where(grid == UNDRAWN, tiles, grid), y - 1, x - 1, shape, self.rng)
        feeds = {"tokens": windows.tokens, "edges": windows.edges, "origin": windows.origin}
        many = len(windows.tokens)
        feeds["budget"] = np.full((many, tiles), budget if is_whole else UNSPECIFIED, np.float32)
        if self.guided:
            feeds = {name: np.concatenate([rows, rows]) for name, rows in feeds.items()}
        told = self._told(canvas, prompt, is_whole)
        answer = yield feeds | (told if many == 1 else {name: rows.repeat(many, 0) for name, rows in told.items()})
        logits = answer[windows.where]
        if self.guided:
            logits += self.sampling.guidance * (logits - answer[many:][windows.where])
        chances = self.chances(canvas, cells, logits)
        if is_whole or counts is None:
            return chances
        # A hard push speckles a map with stray tiles, unless they are art that the allowed neighbours make fit in.
        is_terrain = canvas.tileset.has_art and canvas.tileset.neighbours
        return steer(chances, budget, budget) if is_terrain else nudge(chances, budget)

    def chances(self, canvas: Canvas, cells: Array, logits: Array) -> Array:
        logits = logits.astype(np.float64) / self.sampling.temperature
        choices = [canvas.choices[cell] for cell in cells.tolist()]
        if choices.count(canvas.everything) < len(choices):
            logits[~from_bit_sets(choices, len(canvas.tileset))] = -np.inf
        return softmax(logits)

    def _told(self, canvas: Canvas, prompt: Prompt, is_whole: bool) -> Feeds:
        """The labels and the style; under guidance, then a second row without the guided conditions."""
        profile = canvas.profile
        rows = [prompt.labels if is_whole else {**prompt.labels, "symmetry": 0}]  # no window is symmetric
        if self.guided:
            rows.append({name: label for name, label in rows[0].items() if name not in self.guided})
        feeds = {
            c.name: np.array([row.get(c.name, c.unspecified) for row in rows], np.int64) for c in profile.conditions
        }
        style = profile.style_codes if prompt.style is None else prompt.style
        return feeds | {"style": np.full((len(rows), profile.style_slots), style, np.int64)}

    def _reveal(self, canvas: Canvas, cells: Array, scores: Array, stop_at: int) -> int:
        """Give cells their best tiles that the rules take, until `stop_at` are undrawn. Returns how many were tried.

        So the cells that a tile settles along with its own, such as its mirror images, count towards the step's share.
        """
        around = [y * canvas.stride + x for y in (-2, -1, 0, 1, 2) for x in (-2, -1, 0, 1, 2)]
        for row, (cell, best) in enumerate(zip(cells.tolist(), scores.argmax(1).tolist(), strict=True)):
            if canvas.left <= stop_at or (canvas.dead_ends and canvas.patience < 0):
                return row
            if canvas.dead_ends and any(cell + step in canvas.dead_ends for step in around):
                continue  # a repair will mask it anyway
            if canvas.tiles[cell] == UNDRAWN and not canvas.place(cell, best):
                self._place_another(canvas, cell, np.argsort(-scores[row]).tolist())
        return len(cells)

    def _place_another(self, canvas: Canvas, cell: int, ranked: list[int]) -> None:
        """The first of the ranked tiles has just been refused. Ruling each out may show a dead end early."""
        refusers = []
        for tile in ranked:
            if not canvas.choices[cell] >> tile & 1:
                continue
            if tile != ranked[0] and canvas.place(cell, tile):
                return
            self.refusals[tile] += 1
            refusers.append(canvas.refused_by)
            if canvas.tileset.neighbours and not canvas.narrow([(cell, ~(1 << tile))]):
                break
        canvas.dead_ends[cell] = list(filter(None, refusers))
