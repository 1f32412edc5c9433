"""An LDtk project's JSON with that of all its levels, and the files that they are saved as."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import same_file
from tileloom.formats.contents import dump_json, read_json
from tileloom.formats.ldtk.art import restore_art
from tileloom.formats.ldtk.layers import Json
from tileloom.formats.ldtk.paths import move_level_paths, move_project_paths
from tileloom.formats.relocation import relocated

WHAT = "LDtk project"


@dataclass(eq=False)
class Level:
    entry: Json  # in the project's list of levels
    data: Json  # the entry itself, unless the level has a file of its own
    file: Path | None


@dataclass
class Document:
    path: Path
    origin: Path  # absolute, since the working folder may change before the project is saved
    data: Json
    levels: list[Level]

    @classmethod
    def read(cls, path: Path, data: Json) -> "Document":
        worlds = [data, *data.get("worlds", ())]
        levels = [_read_level(path, entry) for world in worlds for entry in world["levels"]]
        return cls(path, path.absolute(), data, levels)

    @property
    def definitions(self) -> Json:
        return self.data["defs"]

    @property
    def layer_definitions(self) -> dict[int, Json]:
        """By uid, from the top down."""
        return {layer["uid"]: layer for layer in self.definitions["layers"]}

    def copy(self) -> "Document":
        """Many times faster than `deepcopy`."""
        return pickle.loads(pickle.dumps(self))

    def take_uid(self) -> int:
        uid = self.data.get("nextUid", 0)
        self.data["nextUid"] = uid + 1
        return uid

    def move_paths(self, target: Path) -> None:
        move = partial(relocated, origin=self.origin, target=target)
        move_project_paths(self.data, move)
        for level in self.levels:
            move_level_paths(level.entry, move)
            if level.file:
                move_level_paths(level.data, move)

    def files(self, target: Path, edited: Sequence[Level]) -> dict[Path, bytes]:
        """What to write to save the project as `target`. This uses the document up."""
        restored = [level for level in self.levels if restore_art(self.definitions, level.data)]
        self.move_paths(target)
        in_place = same_file(target, self.origin) or target.resolve() == self.origin.resolve()  # it may be gone
        levels = self._levels_in_place({*edited, *restored}) if in_place else self._levels_beside(target)
        files = {target: self.data} | levels
        return {path: dump_json(data, bool(self.data.get("minifyJson"))) for path, data in files.items()}

    def _levels_in_place(self, edited: set[Level]) -> dict[Path, Json]:
        """The files of other levels are left alone, unless they have gone since they were read."""
        return {
            level.file: level.data
            for level in self.levels
            if level.file and (level in edited or not level.file.exists())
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


def _read_level(project: Path, entry: Json) -> Level:
    if entry["layerInstances"] is not None:
        return Level(entry, entry, file=None)
    file = project.parent / entry["externalRelPath"]
    if not file.is_file():
        raise FileError(f"{project} needs the level {file}, which is missing")
    return Level(entry, read_json(file), file.absolute())
