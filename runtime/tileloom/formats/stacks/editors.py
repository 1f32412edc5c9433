"""Which editor a file is of, and its maps with all their layers."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.contents import NoMaps, read_json
from tileloom.formats.layered import LayeredMap
from tileloom.formats.reading import choose_map, split_choice
from tileloom.maps.stacks import Project, Setup
from tileloom.maps.stored_stacks import EDITORS
from tileloom.maps.tileset import TileSet

LayerNames = str | Sequence[str] | None
SUFFIXES = {".tmx": "tiled", ".tmj": "tiled", ".ldtk": "ldtk", ".tscn": "godot", ".scn": "godot"}


class Editor(Protocol):
    def read(self, path: Path, layers: Sequence[str] = ()) -> list[LayeredMap]: ...

    def new_map(self, blank: Setup, width: int, height: int, target: Path) -> LayeredMap: ...


def editor_module(editor: str) -> Editor:
    return cast(Editor, import_module(f"tileloom.formats.{editor}.layered"))


def editor_of(path: PathLike) -> str | None:
    """None for a file with no layers, such as text. `path` may choose a map, as in FILE#NAME."""
    file, _ = split_choice(path)
    if file.suffix.lower() != ".json" or not file.is_file():
        return SUFFIXES.get(file.suffix.lower())
    try:
        data = read_json(file)
    except FileError:
        return None  # the reader of plain JSON says what is wrong
    keys = set(data) if isinstance(data, dict) else set()
    if {"layers", "tilewidth"} <= keys:
        return "tiled"
    return "ldtk" if {"defs", "levels"} <= keys else None


def is_scene(path: Path) -> bool:
    """Godot's scenes are read and written only with all their layers."""
    return path.suffix.lower() == ".tscn"


def is_new_layered_map(path: Path, tileset: TileSet) -> bool:
    """Whether a new file of this name is one map with the layers of the maps that the tile set was learned from."""
    return is_scene(path) or (tileset.stacks is not None and path.suffix.lower() in SUFFIXES)


def open_layered(path: PathLike, editor: str, layers: Sequence[str]) -> list[LayeredMap]:
    file, chosen = split_choice(path)
    maps = editor_module(editor).read(file, layers)
    if not maps:
        raise NoMaps(f"{file} holds no maps")
    if chosen is None:
        return maps
    return [maps[choose_map(file, [found.name for found in maps], chosen)]]


def layer_names(layer: LayerNames) -> tuple[str, ...]:
    return (layer,) if isinstance(layer, str) else tuple(layer or ())


def only_layer(layer: LayerNames) -> str | None:
    """For a tile set without stacks."""
    names = layer_names(layer)
    if len(names) > 1:
        raise FileError("these tiles are those of a single layer; give --layer once")
    return names[0] if names else None


def check_editor(path: PathLike, editor: str, project: Project) -> None:
    if editor != project.editor:
        raise FileError(
            f"{path} is a map of {EDITORS[editor]}, but the tiles are those of {EDITORS[project.editor]} maps"
        )


def check_grid(found: LayeredMap, project: Project) -> None:
    if (found.cell_size, found.isometric) != (project.cell_size, project.isometric):
        raise FileError(f"{found.path} has {_grid(found)} cells, but the tiles are for {_grid(project)} ones")


def _grid(owner: LayeredMap | Project) -> str:
    width, height = owner.cell_size
    return f"isometric {width}x{height}" if owner.isometric else f"{width}x{height}"
