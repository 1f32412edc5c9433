"""What a file holds that new maps are about to replace."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps, read_json, understanding
from tileloom.formats.extensions import format_of
from tileloom.formats.reading import open_maps
from tileloom.formats.stacks.editors import editor_of, is_scene, open_layered
from tileloom.maps.tileset import TileSet


def maps_in(path: Path, tileset: TileSet) -> int | None:
    """How many maps would go with the file, or None if it cannot be read."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return 0
    if format_of(path).is_single:
        return 1
    if (tileset.stacks or is_scene(path)) and (editor := editor_of(path)):
        try:
            return len(open_layered(path, editor, ()))
        except FileError:  # a scene with no map is still somebody's work
            return None
    readable = True
    for tiles in (tileset, None):  # it may be of another game
        try:
            return len(open_maps(path, tiles).maps)
        except NoMaps:
            pass
        except FileError:
            readable = False
    return 0 if readable else None


def loss_by_new_maps(path: Path, count: int, tileset: TileSet) -> str | None:
    """Why a new file of `count` maps should not take the place of `path`, if there is a reason."""
    project = _ldtk_project(path)
    if project is not None and project.get("appBuildId") != 0:  # LDtk writes its build there whenever it saves
        return f"{path} is an LDtk project, which a new file would replace whole"
    earlier = maps_in(path, tileset)
    if earlier is None:
        return f"{path} exists and cannot be read as maps, so it may hold your work"
    if earlier > max(count, 1):
        return f"{path} holds {earlier} maps, which would be replaced by {count}"
    return None


def loss_by_copy(path: Path, content: bytes, tileset: TileSet) -> str | None:
    """The same for a copy of a redraw's source, whose bytes are `content`."""
    if not os.path.isfile(path) or format_of(path).is_single:
        return None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(content)
        project, new_project = _ldtk_project(path), _ldtk_project(copy)
        if project is None or new_project is None:
            return loss_by_new_maps(path, maps_in(copy, tileset) or 1, tileset)
    is_same_project = project.get("iid") == new_project.get("iid")
    if not (is_same_project and _level_names(path, project) <= _level_names(path, new_project)):
        return f"{path} is another LDtk project, which would be replaced whole"
    return None


def _ldtk_project(path: Path) -> dict[str, Any] | None:
    if path.suffix.lower() in (".ldtk", ".json") and os.path.isfile(path):
        with suppress(FileError):
            data = read_json(path)
            if isinstance(data, dict) and "defs" in data and "levels" in data:
                return data
    return None


def _level_names(path: Path, project: dict[str, Any]) -> set[str]:
    with understanding(path, "LDtk project"):
        worlds = [project, *project.get("worlds", ())]
        return {level["identifier"] for world in worlds for level in world["levels"]}
