"""What the network is told for one map: labels, style and counts that fit the request and each other."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tileloom.generate.profile import Profile, Records
from tileloom.generate.rules import Rules, count_limits
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.conditions import labels_of
from tileloom.maps.connectivity import border
from tileloom.maps.measures import count_values, measure, stacks

ENOUGH_RECORDS = 8
MOST_EVIDENCE = 200  # kept cells; past this many, one record would win outright


@dataclass(frozen=True)
class Intent:
    labels: dict[str, int]  # by condition; the others are unspecified
    style: Array | None  # [style slots]
    counts: Array | None  # [tiles], to aim at over the whole map


def records_of(grids: list[Grid], styles: Array, profile: Profile) -> Records:
    tiles = len(profile.tileset)
    counts = np.zeros((len(grids), 2, tiles), np.int64)
    for places, stack in stacks(grids):
        ring = border(*stack.shape[1:])
        counts[places] = np.stack([count_values(stack[:, part], tiles) for part in (ring, ~ring)], axis=1)
    return Records(labels_of(profile.conditions, measure(grids, profile.tileset), profile.tileset), counts, styles)


def stated_labels(levels: Mapping[str, str], profile: Profile) -> dict[str, int]:
    return {c.name: c.label(levels[c.name]) for c in profile.conditions if c.name in levels}


class Intents:
    """Draws each map's intent from the records that match the request.

    A style describes a whole map, so a random one would contradict the request. With `own`, the records are the
    caller's example, and its style holds whatever else is asked.
    """

    def __init__(
        self, profile: Profile, rules: Rules, stated: dict[str, int], records: Records | None, own: bool = False
    ) -> None:
        self.profile, self.rules, self.stated, self.records = profile, rules, dict(stated), records
        self.area = rules.kept.size
        self.least, self.most = count_limits(rules.choices, len(rules.tileset))
        for tile, bound in rules.bounds.items():
            self.least[tile], self.most[tile] = max(self.least[tile], bound.least), min(self.most[tile], bound.most)
        for condition in profile.conditions:
            if condition.is_density and (tile := rules.tileset.id(condition.name)) in rules.bounds:
                low, high = condition.label_of(np.array([self.least[tile], self.most[tile]]) / self.area)
                self.stated.pop(condition.name, None)
                self.stated |= {condition.name: int(low)} if low == high else {}
        if records is not None:
            ring = border(*rules.kept.shape).sum()
            shares = records.counts / records.counts.sum(2, keepdims=True).clip(1)
            self.counts = shares[:, 0] * ring + shares[:, 1] * (self.area - ring)  # [records, tiles] at this size
            self.matched, weights = self._weigh(records)
            self.matched |= own
            self.cumulative = np.cumsum(weights) / weights.sum()

    def draw(self, rng: np.random.Generator) -> Intent:
        if self.records is None:
            return Intent(self.stated, None, None)
        row = min(int(np.searchsorted(self.cumulative, rng.random(), side="right")), len(self.cumulative) - 1)
        counts = self._fit(self.counts[row])
        if not self.matched:
            return Intent(self.stated, None, counts)
        labels = {}
        for condition, label in zip(self.profile.conditions, self.records.labels[row].tolist(), strict=True):
            if condition.is_density:
                label = int(condition.label_of(counts[self.rules.tileset.id(condition.name)] / self.area))
            labels[condition.name] = label
        return Intent(labels | self.stated, self.records.styles[row], counts)

    def _weigh(self, records: Records) -> tuple[bool, Array]:
        """Whether any record has all the stated labels, and how likely each one is to be drawn."""
        misses = np.zeros(len(records.labels))
        for column, condition in enumerate(self.profile.conditions):
            if condition.name in self.stated:
                misses += records.labels[:, column] != self.stated[condition.name]
        chosen = misses == misses.min()
        same_size = records.counts.sum((1, 2)) == self.area
        in_bounds = ((self.counts > self.least - 0.5) & (self.counts < self.most + 0.5)).all(1)
        for better in (same_size, in_bounds):
            chosen = chosen & better if (chosen & better).sum() >= ENOUGH_RECORDS else chosen
        likelihood = np.where(chosen, self._likelihood_of_kept_cells(), -np.inf)
        return not misses.min(), np.exp(likelihood - likelihood.max())

    def _likelihood_of_kept_cells(self) -> Array | float:
        """By the mix of walkable tiles, since a sketch of walls alone says nothing about what lies between them."""
        kept, walkable = self.rules.kept, self.rules.tileset.walkable
        seen = np.bincount(kept[kept != UNDRAWN], minlength=len(walkable))[walkable]
        if not seen.any():
            return 0.0
        mix = self.counts[:, walkable] + 0.5
        return np.log(mix / mix.sum(1, keepdims=True)) @ seen * min(1, MOST_EVIDENCE / seen.sum())

    def _fit(self, counts: Array) -> Array:
        """Scale the counts, each within its bounds, until they fill the map."""
        counts = counts + 1e-3
        for _ in range(12):
            fitted = counts.clip(self.least, self.most)
            if abs(fitted.sum() - self.area) < 0.1:
                break
            counts = counts * (self.area / fitted.sum()) ** 1.5
        return fitted
