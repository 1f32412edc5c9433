"""One IntGrid layer of an LDtk project, as a map for each level."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.files import same_file
from tileloom.formats.contents import MapFile, NoMaps, StoredMap, choose_layer, dump_json, read_json, understanding
from tileloom.formats.ldtk.art import restore_art, update_art
from tileloom.formats.ldtk.layers import Json, layer_of, read_values, store_values
from tileloom.formats.ldtk.paths import move_level_paths, move_project_paths
from tileloom.formats.ldtk.placed import covered_cells
from tileloom.formats.relocation import relocated
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array

WHAT = "LDtk project"


def read(path: Path, data: Any, layer: str | None) -> "Project":
    with understanding(path, WHAT):
        return Project(path, data, layer)


@dataclass
class Level:
    entry: Json  # in the project's list of levels
    data: Json  # the entry itself, unless the level has a file of its own
    file: Path | None
    stored: StoredMap | None = None
    edited: bool = False


class Project(MapFile):
    suffixes = (".ldtk",)

    def __init__(self, path: Path, data: Json, layer: str | None) -> None:
        super().__init__(path)
        self.data = data
        self.origin = path.absolute()  # the working folder may change before the project is saved
        grids = [item for item in data["defs"]["layers"] if item["__type"] == "IntGrid"]
        if not grids:
            raise NoMaps(f"{path} has no IntGrid layer")
        definition = grids[choose_layer(path, [item["identifier"] for item in grids], layer)]
        self.layer, self.uid = definition["identifier"], definition["uid"]
        if not isinstance(self.uid, int):
            raise ValueError(f"the uid of the layer {self.layer} is not written as an integer")
        self.infos = {int(item["value"]): _tile_info(item) for item in definition["intGridValues"]}
        worlds = [data, *data.get("worlds", ())]
        self.levels = [self._read_level(entry) for world in worlds for entry in world["levels"]]
        self.maps = [level.stored for level in self.levels if level.stored]

    def tile_info(self, value: int) -> TileInfo:
        return self.infos.get(value, TileInfo("ldtk", number=value))

    def values(self) -> list[int]:
        return [0, *self.infos]

    def locked(self, stored: StoredMap) -> Array:
        level, grid = self._find(stored)
        with understanding(self.path, WHAT):
            return covered_cells(self.data["defs"], level.data, grid)

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        redrawn, grid = self._find(stored)
        move = partial(relocated, origin=self.origin, target=target)
        with understanding(self.path, WHAT):
            for level in self.levels:
                level.edited = restore_art(self.data["defs"], level.data)
            if (values != stored.values).any():
                store_values(grid, values)
                update_art(self.data["defs"], redrawn.data, self.uid, before=stored.values)
            redrawn.edited = True
            move_project_paths(self.data, move)
            for level in self.levels:
                move_level_paths(level.entry, move)
                if level.file:
                    move_level_paths(level.data, move)
            in_place = same_file(target, self.origin) or target.resolve() == self.origin.resolve()  # it may be gone
            levels = self._levels_in_place() if in_place else self._levels_beside(target)
            files = {target: self.data} | levels
            return {path: dump_json(data, bool(self.data.get("minifyJson"))) for path, data in files.items()}

    def _read_level(self, entry: Json) -> Level:
        level = Level(entry, entry, file=None)
        if entry["layerInstances"] is None:
            file = self.path.parent / entry["externalRelPath"]
            if not file.is_file():
                raise FileError(f"{self.path} needs the level {file}, which is missing")
            level = Level(entry, read_json(file), file.absolute())
        if grid := layer_of(level.data, self.uid):
            level.stored = StoredMap(read_values(grid), str(entry["identifier"]))
        return level

    def _find(self, stored: StoredMap) -> tuple[Level, Json]:
        """A map's level, and its layer there."""
        level = next(level for level in self.levels if level.stored is stored)
        grid = layer_of(level.data, self.uid)
        assert grid is not None
        return level, grid

    def _levels_in_place(self) -> dict[Path, Json]:
        """The files of other levels are left alone, unless they have gone since they were read."""
        return {
            level.file: level.data for level in self.levels if level.file and (level.edited or not level.file.exists())
        }

    def _levels_beside(self, target: Path) -> dict[Path, Json]:
        """Level files are copied to a folder of the target's name, which is where LDtk saves them."""
        files: dict[Path, Json] = {}
        for level in self.levels:
            if level.file is None:
                continue
            copy = target.parent / target.stem / level.file.name
            if same_file(copy, level.file):
                raise FileError(f"{target} would overwrite the levels of {self.path}; choose another name")
            if copy in files:
                raise FileError(f"{self.path} has two level files named {copy.name}; rename one of the levels")
            level.entry["externalRelPath"] = f"{target.stem}/{copy.name}"
            files[copy] = level.data
        return files


def _tile_info(item: Json) -> TileInfo:
    name, colour = str(item.get("identifier") or ""), str(item.get("color"))
    colour = colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else ""
    return TileInfo("ldtk", number=int(item["value"]), names=(name,) if name else (), group=name, colour=colour)
