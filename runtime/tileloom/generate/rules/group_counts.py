"""Counts of a name that stands for several tiles: `walkable`, or in a layered model, all stacks with a certain tile."""

import copy

import numpy as np

from tileloom.errors import counted
from tileloom.generate.canvas import Canvas
from tileloom.generate.chances import steer
from tileloom.generate.rules import Rule
from tileloom.maps import Array
from tileloom.maps.bit_sets import to_bits
from tileloom.options import spell_count, to_range


class GroupCounts(Rule):
    """For each group, it tracks how many more cells may be confined to it, and how many more may lose it."""

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return not all(map(canvas.tileset.is_one_tile, canvas.request.counts))

    def start(self, canvas: Canvas) -> None:
        counts = {name: count for name, count in canvas.request.counts.items() if not canvas.tileset.is_one_tile(name)}
        self.name = " and ".join(spell_count(name, *to_range(count)) for name, count in counts.items())
        self.groups: list[tuple[Array, int, int]] = []  # its tiles, and the least and most cells
        self.sets: list[int] = []  # each group, and then the other tiles
        self.room: list[int] = []
        for name, count in counts.items():
            tiles, (least, limit) = canvas.tileset.select(name), to_range(count)
            most = canvas.kept.size if limit is None else limit
            self.groups.append((tiles, least, most))
            for members, cells in (to_bits(tiles), most), (to_bits(~tiles), canvas.kept.size - least):
                self.sets.append(members)
                self.room.append(cells - int(np.sum(~canvas.allowing(~members))))
                if self.room[-1] < 0:
                    missed = counted(-self.room[-1], "cell")
                    raise canvas.clash([spell_count(name, least, limit)], f"the count misses by {missed}")

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        for index, tiles in enumerate(self.sets):
            if old & ~tiles and not new & ~tiles:
                self.room[index] -= 1
        return min(self.room) >= 0

    def undo(self, canvas: Canvas, cell: int, old: int, new: int) -> None:
        for index, tiles in enumerate(self.sets):
            if old & ~tiles and not new & ~tiles:
                self.room[index] += 1

    def steer(self, canvas: Canvas, cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        placed, share = canvas.placed(), len(cells) / max(canvas.left, 1)
        for tiles, least, most in self.groups:
            both = np.stack([chances[:, tiles].sum(1), chances[:, ~tiles].sum(1)], axis=1) + 1e-12
            wanted = (np.array([least, most]) - placed[tiles].sum()) * share
            scale = steer(both, np.array([wanted[0], 0]), np.array([wanted[1], np.inf]), share) / both
            chances = chances * np.where(tiles, scale[:, :1], scale[:, 1:])
        return chances

    def copy(self) -> Rule:
        twin = copy.copy(self)
        twin.room = self.room.copy()
        return twin
