"""The unmasking loop for one map. It yields each question for the network, so that many maps can share a pass."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tileloom.generate.budget import UNSPECIFIED, nudge, remaining, softmax, steer
from tileloom.generate.canvas import Canvas
from tileloom.generate.intent import Intent
from tileloom.generate.order import dither, reveal_count
from tileloom.generate.profile import Profile, Sampling
from tileloom.generate.rules import unpack
from tileloom.generate.windows import cut_windows, window_shape
from tileloom.maps import UNDRAWN, Array, Grid

T = TypeVar("T")
Feeds = dict[str, Array]  # the graph's inputs, one row for each window
Asking = Generator[Feeds, Array, T]  # yields feeds, is sent their logits, and returns a T


@dataclass
class Unmasking:
    profile: Profile
    sampling: Sampling
    intent: Intent
    guided: tuple[str, ...]  # the conditions that guidance pushes towards
    rng: np.random.Generator
    on_step: Callable[[Grid], None] | None = None
    passes: int = 0

    def run(self, canvas: Canvas, steps: int, owed: Mapping[int, tuple[int, Array]] | None = None) -> Asking[list[str]]:
        """Draw the undrawn cells, and return the rules that left any of them without a tile.

        `owed` has tiles to place first: how many of each, and which cells are worth trying.
        """
        rules = canvas.rules
        self.shape = window_shape(rules.kept.shape, self.profile)
        self.fixed = self._fixed_feeds(whole=self.shape == rules.kept.shape)
        self.least, self.most = np.zeros(len(rules.tileset)), np.full(len(rules.tileset), np.inf)
        for tile, bound in rules.bounds.items():
            self.least[tile], self.most[tile] = bound.least, bound.most
        spacing = dither(len(canvas.tiles) // canvas.stride, canvas.stride, 1, self.rng).ravel()
        stuck: dict[int, list[str]] = {}
        cells = canvas.undrawn()
        cells = cells[np.argsort(spacing[cells], kind="stable")]
        steps = min(steps, (len(cells) + 1) // 2)
        for step in range(steps):
            chances = yield from self._chances(canvas, cells)
            # Ranking tiles by chance over an exponential variate samples one, and after a refusal, one of the rest.
            scores = chances / self.rng.standard_exponential(chances.shape)
            for tile, (count, worth_trying) in (owed or {}).items():
                _place_at_best(canvas, cells, scores[:, tile] * worth_trying[cells], tile, count)
            owed = None
            count = reveal_count(len(cells), step, steps)
            stuck |= _reveal(canvas, cells[:count], scores[:count])
            if self.on_step:
                self.on_step(canvas.grid)
            cells = cells[count:][canvas.tiles[cells[count:]] == UNDRAWN]
            if not len(cells) or (stuck and canvas.patience < 0):
                break
        return list(dict.fromkeys(name for names in stuck.values() for name in names))

    def _chances(self, canvas: Canvas, cells: Array) -> Asking[Array]:
        """[cells, tiles]"""
        tiles, grid = len(self.profile.tileset), canvas.grid
        tokens = np.where(grid == UNDRAWN, tiles, grid)
        census = np.bincount(tokens.ravel(), minlength=tiles + 1)
        placed, undrawn = census[:tiles], census[tiles]
        least, most = self.least - placed, self.most - placed
        aim = None if self.intent.counts is None else remaining(self.intent.counts, placed, undrawn)
        whole = self.shape == grid.shape  # a window's share of the budget is unknown, so its map is nudged instead
        budget = aim if whole and aim is not None else np.where(whole & (least == most), most, UNSPECIFIED)

        y, x = np.divmod(cells, canvas.stride)
        windows = cut_windows(tokens, y - 1, x - 1, self.shape, self.rng)
        feeds = {"tokens": windows.tokens, "edges": windows.edges, "origin": windows.origin}
        feeds["budget"] = budget.astype(np.float32)[None].repeat(len(windows.tokens), 0)
        if self.guided:
            feeds = {name: np.concatenate([rows, rows]) for name, rows in feeds.items()}
        many = len(windows.tokens)
        answer = yield feeds | (self.fixed if many == 1 else {n: v.repeat(many, 0) for n, v in self.fixed.items()})
        self.passes += 1
        logits = answer[windows.where].astype(np.float64)
        if self.guided:  # both halves have the same budget term, so guidance does not scale it
            logits += self.sampling.guidance * (logits - answer[many:][windows.where])

        logits /= self.sampling.temperature
        if canvas.rules.narrowed_by or canvas.neighbours:
            logits[~np.array([unpack(canvas.choices[cell], tiles) for cell in cells.tolist()])] = -np.inf
        chances, weights = softmax(logits) + 1e-12, canvas.weight[cells]
        if not whole and aim is not None:
            # A hard push speckles a map with stray tiles, unless the allowed neighbours make each one fit in.
            chances = steer(chances, weights, aim, aim) if canvas.neighbours else nudge(chances, weights, aim)
        return steer(chances, weights, least, most)

    def _fixed_feeds(self, whole: bool) -> Feeds:
        """The labels and the style; under guidance, then a second row without the guided conditions."""
        profile, labels = self.profile, self.intent.labels | ({} if whole else {"symmetry": 0})
        rows = [labels] + [{name: labels[name] for name in labels if name not in self.guided}] * bool(self.guided)
        feeds = {
            c.name: np.array([row.get(c.name, c.unspecified) for row in rows], np.int64) for c in profile.conditions
        }
        feeds["style"] = np.full((len(rows), profile.style_slots), profile.style_codes, np.int64)
        if self.intent.style is not None:
            feeds["style"][0] = self.intent.style
        return feeds


def _reveal(canvas: Canvas, cells: Array, scores: Array) -> dict[int, list[str]]:
    """Give each cell its best tile that the rules take. Returns the cells that none fits, with the rules to blame."""
    stuck = {}
    for row, (cell, best) in enumerate(zip(cells.tolist(), scores.argmax(1).tolist(), strict=True)):
        if canvas.place(cell, best) or canvas.tiles[cell] != UNDRAWN:
            continue
        blamed = []
        for tile in np.argsort(-scores[row]).tolist():
            if canvas.choices[cell] >> tile & 1:
                if canvas.place(cell, tile):
                    break
                blamed += canvas.refused_by
        else:
            stuck[cell] = blamed
            if canvas.patience < 0:
                break
    return stuck


def _place_at_best(canvas: Canvas, cells: Array, scores: Array, tile: int, count: int) -> None:
    for row in np.argsort(-scores)[: np.count_nonzero(scores)]:
        if count <= 0 or canvas.patience < 0:
            break
        if canvas.tiles[cells[row]] == UNDRAWN and canvas.place(int(cells[row]), tile):
            count -= canvas.weight[cells[row]]
