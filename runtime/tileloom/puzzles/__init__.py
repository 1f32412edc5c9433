"""The puzzles that a tile set can name, one a folder. To add one, write a `Puzzle` and list it in `puzzle_of`.

A puzzle sees a level as a grid of kinds. A kind is a small number that says what a tile is to that game, with a bit for
each piece, so that a tile on top of another has the bits of both.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from tileloom.errors import unknown
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet


class Pushes(NamedTuple):
    """A range in which the fewest pushes of a level lie, or should."""

    least: int
    most: int | None

    def holds(self, other: "Pushes") -> bool:
        if other.most is None:
            return False
        return self.least <= other.least and (self.most is None or other.most <= self.most)


class Verdict(NamedTuple):
    flaw: str | None  # None once the level is proved to be solvable, in the wanted range
    pushes: int | None = None  # the fewest, if they were found


@dataclass(frozen=True)
class Choices:
    """What the request and the other rules leave open, by kind."""

    allowed: Array  # [kinds, height, width]
    least: Array  # [kinds]: cells of the whole level
    most: Array

    def having(self, piece: int) -> Array:
        """For each kind, whether it has that bit."""
        return np.arange(len(self.allowed)) & piece != 0

    def count(self, piece: int) -> tuple[int, int]:
        """The least and the most."""
        return int(self.least[self.having(piece)].sum()), int(self.most[self.having(piece)].sum())

    def may_have(self, piece: int) -> Array:
        return np.asarray(self.allowed[self.having(piece)].any(0))

    def must_have(self, piece: int) -> Array:
        return ~np.asarray(self.allowed[~self.having(piece)].any(0))


class Puzzle(Protocol):
    kinds: Array  # by tile id
    kind_count: int

    def obstacle(self, choices: Choices, wanted: Pushes) -> str | None:
        """Why no level can be drawn, if that is plain."""

    def most(self, wanted: Pushes) -> dict[int, int]:
        """The kinds of which so short a level can have only so many."""

    def judge(self, level: Array, wanted: Pushes) -> Verdict:
        """In bounded time, and the same every time."""

    def mended(
        self, level: Array, choices: Choices, wanted: Pushes, rng: np.random.Generator
    ) -> Iterator[tuple[Array, Verdict]]:
        """A few levels like this one that have no flaw, the best first."""


def puzzle_of(tileset: TileSet) -> Puzzle:
    from tileloom.puzzles.sokoban import Sokoban

    puzzles = {"sokoban": Sokoban}
    if tileset.game.puzzle not in puzzles:
        raise unknown("puzzle", tileset.game.puzzle, puzzles)
    return puzzles[tileset.game.puzzle](tileset)
