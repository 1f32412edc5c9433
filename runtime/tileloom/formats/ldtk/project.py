"""One IntGrid layer of an LDtk project, as a map for each level."""

import re
from pathlib import Path
from typing import Any

from tileloom.formats.contents import MapFile, NoMaps, StoredMap, choose_layer, understanding
from tileloom.formats.ldtk.art import update_art
from tileloom.formats.ldtk.document import WHAT, Document, Level
from tileloom.formats.ldtk.layers import Json, layer_of, read_values, store_values
from tileloom.formats.ldtk.placed import covered_cells
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array


def read(path: Path, data: Any, layer: str | None) -> "Project":
    with understanding(path, WHAT):
        return Project(path, data, layer)


class Project(MapFile):
    suffixes = (".ldtk",)

    def __init__(self, path: Path, data: Json, layer: str | None) -> None:
        super().__init__(path)
        grids = [item for item in data["defs"]["layers"] if item["__type"] == "IntGrid"]
        if not grids:
            raise NoMaps(f"{path} has no IntGrid layer")
        definition = grids[choose_layer(path, [item["identifier"] for item in grids], layer)]
        self.layer, self.uid = definition["identifier"], definition["uid"]
        if not isinstance(self.uid, int):
            raise ValueError(f"the uid of the layer {self.layer} is not written as an integer")
        self.infos = {int(item["value"]): _tile_info(item) for item in definition["intGridValues"]}
        self.document = Document.read(path, data)
        self.maps = [
            StoredMap(read_values(grid), str(level.entry["identifier"]), position=position)
            for position, level in enumerate(self.document.levels)
            if (grid := layer_of(level.data, self.uid))
        ]

    def tile_info(self, value: int) -> TileInfo:
        return self.infos.get(value, TileInfo("ldtk", number=value))

    def values(self) -> list[int]:
        return [0, *self.infos]

    def locked(self, stored: StoredMap) -> Array:
        level, grid = self._find(stored)
        with understanding(self.path, WHAT):
            return covered_cells(self.document.definitions, level.data, grid)

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        level, grid = self._find(stored)
        with understanding(self.path, WHAT):
            if (values != stored.values).any():
                store_values(grid, values)
                update_art(self.document.definitions, level.data, before={self.uid: stored.values})
            return self.document.files(target, edited=[level])

    def _find(self, stored: StoredMap) -> tuple[Level, Json]:
        """A map's level, and its layer there."""
        level = self.document.levels[stored.position]
        grid = layer_of(level.data, self.uid)
        assert grid is not None
        return level, grid


def _tile_info(item: Json) -> TileInfo:
    name, colour = str(item.get("identifier") or ""), str(item.get("color"))
    colour = colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else ""
    return TileInfo("ldtk", number=int(item["value"]), names=(name,) if name else (), group=name, colour=colour)
