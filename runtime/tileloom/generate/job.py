"""A checked request, ready to draw a map for any seed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tileloom.errors import RequestError, RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.intent import Intent, Intents, records_of, stated_labels
from tileloom.generate.opening import opening
from tileloom.generate.profile import Profile, Records
from tileloom.generate.region import kept_cells, variation
from tileloom.generate.repair import complete
from tileloom.generate.request import Request, to_grid
from tileloom.generate.result import Map
from tileloom.generate.rules import build_rules, stated_levels
from tileloom.generate.unmasking import Asking, Unmasking
from tileloom.generate.windows import window_shape
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.conditions import THIRDS
from tileloom.maps.symmetry import SYMMETRIES

FRESH_STARTS = 3
AIMING_TRIES = 4
BOLDER = 1.4  # the temperature rises by this each time that a redraw gives back what was there
AIMED_AT = {"rooms": THIRDS, "branches": THIRDS, "outer-wall": ("no",)}  # no rule holds these; guidance and tries do
FOLLOWS_THE_REST = 0.4  # with this share of cells kept, they speak for the style and the counts


class Job:
    def __init__(
        self, options: Mapping[str, Any], profile: Profile, style_of: Callable[[Grid, bool], Array | None]
    ) -> None:
        """`style_of` encodes a map, and raises if it cannot and is told that it must."""
        self.options, self.profile = dict(options), profile
        self.request = request = Request.of(options)
        self.levels = stated_levels(request, profile)
        self.source, self.kept = kept_cells(request, profile)
        rules = build_rules(request, profile, self.kept, self.levels)
        self.openings = {rules.symmetry: opening(rules)}
        self.symmetry = rules.symmetry

        stated = {name: getattr(request, name) for name in ("steps", "temperature", "guidance")}
        self.sampling = replace(profile.sampling, **{name: v for name, v in stated.items() if v is not None})
        self.whole = window_shape(self.kept.shape, profile) == self.kept.shape
        labels = stated_labels(self.levels, profile)
        self.aimed_at = tuple(
            name for name in labels if self.levels[name] in AIMED_AT.get(name, ()) and not request.raw
        )

        # Left open, symmetry comes as often as in the training maps, but only where it cannot get in a rule's way.
        in_the_way = rules.narrowed_by or request.counts or request.entrance_distance or rules.neighbours
        if (in_the_way or request.source is not None or not self.whole) and not request.raw:
            labels = stated_labels({"symmetry": "none"}, profile) | labels

        self.style: Array | None = None
        self.follows = request.like is None and (self.kept != UNDRAWN).mean() >= FOLLOWS_THE_REST and not request.keep
        records = None if request.raw else profile.records
        if request.like is not None:
            records = self._record_of(to_grid("like", request.like, profile.tileset, request.layer)[0], style_of, True)
        elif (request.vary or request.keep) and not request.raw and (self.source != UNDRAWN).all():
            records, self.follows = self._record_of(self.source, style_of, False), False
        elif self.follows and not request.raw:
            self.style = style_of(self.kept, False)
        self.intents = Intents(profile, rules, labels, records, own=records is not profile.records)

    def draw(self, seed: int, on_step: Callable[[Grid], None] | None = None) -> Asking[Map]:
        rng, accept, sampling = np.random.default_rng(seed), self.request.accept, self.sampling
        passes = failures = misses = rejections = 0
        while True:
            intent = self._intent(rng)
            guided = self.aimed_at if self.sampling.guidance else ()
            unmasking = Unmasking(self.profile, sampling, intent, guided, rng, on_step)
            try:
                canvas, notes = self._opening(intent, rng)
                tiles = yield from complete(canvas, unmasking)
            except RuleError:
                if (failures := failures + 1) == FRESH_STARTS + rejections:
                    raise
                continue
            finally:
                passes += unmasking.passes
            result = Map(tiles, seed, self.options, self.profile, passes, notes)
            missed = any(result.measurements["levels"][name] != self.levels[name] for name in self.aimed_at)
            unchanged = unmasking.passes > 0 and np.array_equal(tiles, self.source)
            if (unchanged or (missed and self.whole)) and (misses := misses + 1) < AIMING_TRIES:
                sampling = replace(sampling, temperature=sampling.temperature * (BOLDER if unchanged else 1))
                continue
            if accept is None or accept(result):
                return result
            if (rejections := rejections + 1) == self.request.tries:
                raise RuleError(f"accept turned down all {rejections} tries for seed {seed}; loosen it or raise tries")

    def _intent(self, rng: np.random.Generator) -> Intent:
        intent = self.intents.draw(rng)
        if self.follows or self.request.raw:
            # What a small region needs depends on what is round it, which the network sees better than a budget.
            return Intent(intent.labels, intent.style if self.style is None else self.style, None)
        return intent

    def _opening(self, intent: Intent, rng: np.random.Generator) -> tuple[Canvas, tuple[str, ...]]:
        request, profile = self.request, self.profile
        if request.vary:
            kept = variation(self.source, self.kept, request.vary, self.symmetry, rng)
            return opening(build_rules(request, profile, kept, self.levels))
        symmetry = SYMMETRIES[intent.labels.get("symmetry", 0)] if "symmetry" not in self.levels else self.symmetry
        symmetry = self.symmetry if request.raw else symmetry
        if symmetry not in self.openings:
            try:
                rules = build_rules(request, profile, self.kept, self.levels | {"symmetry": symmetry})
                self.openings[symmetry] = opening(rules)
            except RuleError:
                self.openings[symmetry] = self.openings[self.symmetry]
        return self.openings[symmetry]

    def _record_of(self, grid: Grid, style_of: Callable[[Grid, bool], Array | None], needed: bool) -> Records:
        if (grid == UNDRAWN).any():
            raise RequestError("the map to draw like has undrawn cells; give a finished one")
        style = style_of(grid, needed)
        unspecified = np.full(self.profile.style_slots, self.profile.style_codes)
        return records_of([grid], (unspecified if style is None else style)[None], self.profile)
