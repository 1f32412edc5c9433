"""What the network is told for one map: labels, a style and counts that fit the request and each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.profile import Summaries
from tileloom.generate.rules.counts import Counts
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import border

if TYPE_CHECKING:
    from tileloom.generate.examples.example import Example

ENOUGH_SUMMARIES = 8
MOST_EVIDENCE = 200  # kept cells; past this many, one summary would win outright


@dataclass(frozen=True)
class Prompt:
    labels: Mapping[str, int]  # by condition; the others are unspecified
    style: Array | None = None  # [style slots]
    counts: Array | None = None  # [tiles], to aim at over the whole map
    example: "Example | None" = None  # in a drawing by example


class Prompts:
    """Each map borrows what its request leaves open from a summary that matches the request.

    A style describes a whole map, so a random one would contradict the request. A lone summary is the caller's own
    example, and its style holds whatever else is asked.
    """

    def __init__(self, canvas: Canvas, labels: Mapping[str, int], summaries: Summaries | None) -> None:
        self.canvas, self.labels, self.summaries, self.area = canvas, dict(labels), summaries, canvas.kept.size
        counted = canvas.find(Counts)
        self.least, self.most = (counted.least, counted.most) if counted else canvas.census()
        self.densities = {canvas.tileset.id(c.name): c for c in canvas.profile.conditions if c.is_density}
        for tile, condition in self.densities.items():
            if counted and tile in counted.bounds:  # its label is what the bounds say, if they lie in one level
                self.labels.pop(condition.name, None)
                low, high = condition.label_of(np.array([self.least[tile], self.most[tile]]) / self.area)
                if low == high:
                    self.labels[condition.name] = int(low)
        if summaries is not None:
            ring = border(*canvas.kept.shape).sum()
            shares = summaries.counts / summaries.counts.sum(2, keepdims=True).clip(1)
            self.counts = shares[:, 0] * ring + shares[:, 1] * (self.area - ring)  # [summaries, tiles] at this size
            self.matches, weights = self._weigh(summaries)
            self.cumulative = np.cumsum(weights) / weights.sum()

    def draw(self, rng: np.random.Generator) -> Prompt:
        if self.summaries is None:
            return Prompt(self.labels)
        row = int(np.searchsorted(self.cumulative[:-1], rng.random(), side="right"))
        counts = self._fit(self.counts[row])
        if not self.matches:
            return Prompt(self.labels, None, counts)
        names = [condition.name for condition in self.canvas.profile.conditions]
        labels = dict(zip(names, self.summaries.labels[row].tolist(), strict=True))
        for tile, condition in self.densities.items():
            labels[condition.name] = int(condition.label_of(counts[tile] / self.area))
        return Prompt(labels | self.labels, self.summaries.styles[row], counts)

    def _weigh(self, summaries: Summaries) -> tuple[bool, Array]:
        """Whether their labels and styles can be borrowed, and how likely each one is to be drawn."""
        misses = np.zeros(len(summaries.labels))
        for column, condition in enumerate(self.canvas.profile.conditions):
            if condition.name in self.labels:
                misses += summaries.labels[:, column] != self.labels[condition.name]
        chosen = misses == misses.min()
        same_size = summaries.counts.sum((1, 2)) == self.area
        in_bounds = ((self.counts > self.least - 0.5) & (self.counts < self.most + 0.5)).all(1)
        for better in (same_size, in_bounds):
            if (chosen & better).sum() >= ENOUGH_SUMMARIES:
                chosen &= better
        likelihood = np.where(chosen, self._likelihood_of_kept_cells(), -np.inf)
        return misses.min() == 0 or len(misses) == 1, np.exp(likelihood - likelihood.max())

    def _likelihood_of_kept_cells(self) -> Array | float:
        """By the mix of walkable tiles, since walls alone say nothing about what lies between them.

        A sketch is no sample of its map: a painted corridor does not ask for a map that is all floor.
        """
        kept, walkable = self.canvas.kept, self.canvas.tileset.walkable
        seen = np.bincount(kept[kept != UNDRAWN], minlength=len(walkable))[walkable]
        if not seen.any() or self.canvas.source.is_sketch:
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
