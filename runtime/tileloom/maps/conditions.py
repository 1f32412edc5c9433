"""Conditions: a measure of a map, cut into named levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.maps import Array
from tileloom.maps.measures import Measures
from tileloom.maps.symmetry import SYMMETRIES
from tileloom.maps.tileset import TileSet

STRUCTURE = ("symmetry", "rooms", "branches", "outer-wall")
OUTER_WALL_SHARE = 0.9


@dataclass(frozen=True)
class Condition:
    """One of STRUCTURE, or the density of the tile with this name. A level's label is its index."""

    name: str
    levels: tuple[str, ...]
    cuts: tuple[float, ...]  # a value above cuts[i] is past level i

    def __post_init__(self) -> None:
        are_names = all(isinstance(name, str) for name in (self.name, *self.levels))
        if not are_names or len(self.cuts) != len(self.levels) - 1 or not np.isfinite(self.cuts).all():
            raise RequestError(f"the condition {self.name!r} needs named levels, and a number between each two")

    @property
    def unspecified(self) -> int:
        return len(self.levels)

    @property
    def is_density(self) -> bool:
        return self.name not in STRUCTURE

    def label(self, level: str) -> int:
        if level not in self.levels:
            raise unknown(f"{self.name} level", level, self.levels)
        return self.levels.index(level)

    def label_of(self, values: Array | float) -> Array:
        return np.asarray(np.searchsorted(self.cuts, values))

    def count_range(self, label: int, area: int) -> tuple[int, int]:
        """The least and most that a level means on `area` cells. On a tiny map, it may fall between two counts."""
        least = math.floor(self.cuts[label - 1] * area) + 1 if label else 0
        most = math.floor(self.cuts[label] * area) if label < len(self.cuts) else area
        return least, most


# These two can be measured, and so asked for, whether or not a model has learned them.
SYMMETRY = Condition("symmetry", SYMMETRIES, (0.5, 1.5, 2.5, 3.5))
OUTER_WALL = Condition("outer-wall", ("no", "yes"), (OUTER_WALL_SHARE,))


def values_of(name: str, measures: Measures, tileset: TileSet) -> Array:
    """The measure behind a condition. Counts are taken per cell of area."""
    if name in ("symmetry", "outer-wall"):
        return measures.symmetry if name == "symmetry" else measures.outer_wall
    counts = getattr(measures, name) if name in STRUCTURE else measures.counts[:, tileset.id(name)]
    return counts / measures.area


def labels_of(conditions: Sequence[Condition], measures: Measures, tileset: TileSet) -> Array:
    """[maps, conditions]"""
    columns = [condition.label_of(values_of(condition.name, measures, tileset)) for condition in conditions]
    return np.array(columns, np.int64).reshape(len(conditions), len(measures.area)).T
