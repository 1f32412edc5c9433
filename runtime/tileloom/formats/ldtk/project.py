"""One IntGrid layer of an LDtk project, as a map for each level."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.files import read_bytes
from tileloom.formats.contents import (
    Draft,
    EditorFile,
    NoMaps,
    choose_layer,
    dump_json,
    objects_in,
    read_json,
    understanding,
)
from tileloom.formats.marks import Mark
from tileloom.formats.relocation import relocated
from tileloom.maps import Array

Json = dict[str, Any]
PATH_KEYS = ("relPath", "bgRelPath", "__tilesetRelPath", "externalRelPath")


def read(path: Path, data: Any, layer: str | None) -> "Project":
    with understanding(path, "LDtk project"):
        return Project(path, data, layer)


class Project(EditorFile):
    suffixes = (".ldtk",)

    def __init__(self, path: Path, data: Json, layer: str | None) -> None:
        super().__init__(path)
        self.data = data
        grids = [item for item in data["defs"]["layers"] if item["__type"] == "IntGrid"]
        if not grids:
            raise NoMaps(f"{path} has no IntGrid layer")
        self.definition = grids[choose_layer(path, [item["identifier"] for item in grids], layer)]
        self.layer = self.definition["identifier"]
        self.marks = {int(item["value"]): _mark(item) for item in self.definition["intGridValues"]}
        self.entries = [level for world in (data, *data.get("worlds", ())) for level in world["levels"]]
        self.levels: list[tuple[Draft, Json, Json]] = []  # with its entry in the project, and the level itself
        for entry in self.entries:
            level = read_json(self._file_of(entry)) if entry["layerInstances"] is None else entry
            for grid in level["layerInstances"]:
                if grid["layerDefUid"] == self.definition["uid"]:
                    values = np.array(grid["intGridCsv"], np.int64).reshape(grid["__cHei"], grid["__cWid"])
                    self.drafts.append(Draft(values, str(entry["identifier"])))
                    self.levels.append((self.drafts[-1], entry, level))

    def mark(self, value: int) -> Mark:
        return self.marks.get(value, Mark("ldtk", number=value))

    def values(self) -> list[int]:
        return [0, *self.marks]

    def rewritten(self, draft: Draft, values: Array, target: Path) -> dict[Path, bytes]:
        """External levels are copied to a folder of the target's name, which is where LDtk saves them."""
        entry, level = next(rest for other, *rest in self.levels if other is draft)
        files, minified = {}, bool(self.data.get("minifyJson"))

        def move(reference: str) -> str:
            return relocated(reference, self.path, target)

        with understanding(self.path, "LDtk project"):
            if (values != draft.values).any():
                self._replace(level, values)
            in_place = target.exists() and target.samefile(self.path)
            external = [(item, self._file_of(item)) for item in self.entries if item["layerInstances"] is None]
            _relocate(self.data, move)
            for item, original in external:
                if in_place and item is not entry:
                    continue
                copy = original if in_place else target.parent / target.stem / original.name
                if not in_place:
                    if copy.exists() and copy.samefile(original):
                        raise FileError(f"{target} would overwrite the levels of {self.path}; choose another name")
                    item["externalRelPath"] = f"{target.stem}/{original.name}"
                if item is entry or move(".") != ".":
                    files[copy] = dump_json(_relocate(level if item is entry else read_json(original), move), minified)
                else:
                    files[copy] = read_bytes(original)
            return {target: dump_json(self.data, minified)} | files

    def _file_of(self, entry: Json) -> Path:
        path = self.path.parent / entry["externalRelPath"]
        if not path.is_file():
            raise FileError(f"{self.path} needs the level {path}, which is missing")
        return path

    def _replace(self, level: Json, values: Array) -> None:
        """The art that rules drew from the old values is cleared. LDtk draws it again where it finds null."""
        uid, definitions = self.definition["uid"], self.data["defs"]["layers"]
        stale = {item["uid"] for item in definitions if item.get("autoSourceLayerDefUid") == uid}
        stale |= {uid} if self.definition.get("autoRuleGroups") else set()
        for layer in level["layerInstances"]:
            if layer["layerDefUid"] == uid:
                layer["intGridCsv"] = values.ravel().tolist()
            if layer["layerDefUid"] in stale:
                layer["autoLayerTiles"] = None


def _mark(item: Json) -> Mark:
    name, colour = str(item.get("identifier") or ""), str(item.get("color"))
    colour = colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else ""
    return Mark("ldtk", number=int(item["value"]), names=(name,) if name else (), group=name, colour=colour)


def _relocate(data: Json, move: Callable[[str], str]) -> Json:
    for node in objects_in(data):
        node.update({key: move(node[key]) for key in PATH_KEYS if isinstance(node.get(key), str)})
        if node.get("__type") in ("FilePath", "Array<FilePath>") and "__value" in node:
            value = node["__value"]
            node["__value"] = (
                [item and move(item) for item in value] if isinstance(value, list) else value and move(value)
            )
            for stored in filter(None, node["realEditorValues"]):
                stored["params"] = [move(item) for item in stored["params"]]
    return data
