"""What the tiles of a layered model are. Each is a stack: a cell's tiles on all layers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tileloom.maps import Array

MAX_STACKS = 32_768
LOOK_FEATURES = 48  # a stack's picture as 4x4 pixels of RGB
Setup = dict[str, Any]  # see formats/layered.py


class Part(NamedTuple):
    """One of the editor's tiles."""

    tileset: int  # a place in `Stacks.tilesets`
    number: str
    flips: str
    names: tuple[str, ...]  # that counts and bans may call it by
    picture: int  # parts that look the same have the same number; -1 if it shows nothing


class Placed(NamedTuple):
    part: int  # a place in `Stacks.parts`
    layer: str  # the name of the layer that it was on
    above: bool


@dataclass(frozen=True, eq=False)
class Stacks:
    """Cells that look the same are one stack, which is written as its commonest form."""

    stacks: tuple[tuple[Placed, ...], ...]  # by tile id, each from the bottom up
    shown: tuple[tuple[int, ...], ...]  # by tile id: the pictures that can be seen of it, from the bottom up
    parts: tuple[Part, ...]
    tilesets: tuple[Setup, ...]
    looks: Array  # [stacks, LOOK_FEATURES], bytes

    def named(self, name: str) -> Array:
        """For each stack, whether one of its parts has the name."""
        chosen = np.zeros(len(self.stacks), bool)
        chosen[self._by_name.get(name.casefold(), [])] = True
        return chosen

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, stack in enumerate(self.stacks):
            for name in {name.casefold() for placed in stack for name in self.parts[placed.part].names}:
                found.setdefault(name, []).append(index)
        return found


class Redrawn(NamedTuple):
    """A layered map to write. Its collision is that of its stacks in the `drawn` cells, and the source's elsewhere."""

    tiles: Array
    drawn: Array  # [height, width]
