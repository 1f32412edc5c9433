"""The maps that a generator was learned from, which a client may open and redraw by name."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tileloom.errors import FileError, unknown
from tileloom.generate.generator import Generator
from tileloom.maps import UNDRAWN
from tileloom.maps.movement import MOVEMENT_ROLES
from tileloom.maps.source import Source
from tileloom.maps.tileset import GROUPS
from tileloom.serve.messages import Listed, MapList, Opened, TileFacts


class ServedMaps:
    def __init__(self, generator: Generator, labels: Sequence[str] = (), layers: Sequence[str] = ()) -> None:
        """`labels` are where its maps were read from, if they have files, and `layers` those that were read."""
        self.generator, self._layers = generator, layers
        grids = generator.profile.examples
        paths = [Path(os.path.abspath(label)) for label in labels]
        self.folder = Path(os.path.commonpath([path.parent for path in paths])) if paths else Path.cwd()
        names = [path.relative_to(self.folder).as_posix() for path in paths]
        names = names or [f"Map {number}" for number in range(1, len(grids) + 1)]
        self._grids = dict(zip(names, grids, strict=True))
        self._labels = dict(zip(names, labels, strict=False))

    def listed(self) -> MapList:
        return MapList([Listed(name, grid.shape[1], grid.shape[0]) for name, grid in self._grids.items()])

    def open(self, name: str) -> Opened:
        source = self.source(name)
        return Opened(source.tiles.tolist(), source.locked.astype(int).tolist())

    def source(self, name: str) -> Source:
        """It is read again, so that a download has what was saved since the start."""
        from tileloom.formats import read_source

        tileset = self.generator.tileset
        if name not in self._grids:
            raise unknown("map", name, self._grids)
        if name not in self._labels:
            return Source.of(self._grids[name], tileset)
        source = read_source(self._labels[name], tileset, self._layers or None)
        if len(source.tileset) > len(tileset):
            raise FileError(f"{name} has got new tiles since the server started; start it again")
        return source

    def tiles(self) -> TileFacts:
        tileset = self.generator.tileset
        uses = np.zeros(len(tileset), int)
        for grid in self._grids.values():
            uses += np.bincount(grid[grid != UNDRAWN], minlength=len(tileset))
        words, in_group = [], {group: tileset.select(group) for group in GROUPS}
        for index, tile in enumerate(tileset.tiles):
            found = [tile.name, *(group for group in GROUPS if in_group[group][index])]
            found += [tile.role] if tile.role in MOVEMENT_ROLES else []
            if stacks := tileset.stacks:
                for placed in stacks.stacks[index]:
                    found += [placed.layer, *stacks.parts[placed.part].names]
            words.append(" ".join(dict.fromkeys(found)))
        return TileFacts(uses.tolist(), words)
