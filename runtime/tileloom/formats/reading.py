"""Opening a file of maps in whichever format it has."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import PathLike, read_bytes
from tileloom.formats.contents import MapFile, NoMaps, parse_json
from tileloom.formats.extensions import FORMATS, TABLE, format_of, game_of
from tileloom.formats.plain import BOM, NOT_UTF8
from tileloom.maps.tileset import TileSet

JSON = re.compile(
    r'\ufeff?\s*(?:\[\s*)*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:"[^"\n]*"|-?\d[\d.]*|null)\s*,)'
)  # under any name


def holds_maps(path: Path) -> bool:
    """Whether a file found in a folder is worth opening. LDtk's level files are read through their project."""
    game = game_of(path)
    return game.is_map(path) if game else format_of(path).is_read


def find_files(paths: Sequence[PathLike], without: PathLike | None = None) -> dict[Path, bool]:
    """Each file once, in a fixed order, and whether it was given by name."""
    found: dict[str, tuple[Path, bool]] = {}
    passed_over = without and os.path.realpath(without)
    for path in map(Path, paths):
        if not path.is_dir():
            found[os.path.realpath(path)] = path, True
        for folder, folders, names in os.walk(path):
            visible = (name for name in folders if name[0] != "." and name not in ("__MACOSX", "node_modules"))
            folders[:] = sorted(name for name in visible if os.path.realpath(Path(folder, name)) != passed_over)
            for file in (Path(folder, name) for name in sorted(names) if name[0] != "."):
                if holds_maps(file) and file.is_file():
                    found.setdefault(os.path.realpath(file), (file, False))
    return dict(found.values())


def maps_of_its_game(path: PathLike) -> list[Path]:
    """The files and folders to learn a palette from, where the format's maps cannot be redrawn without one."""
    file = Path(path)
    game = game_of(file)
    return game.palette_sources(file) if game and file.is_file() else []


def open_maps(path: PathLike, tileset: TileSet | None = None, layer: str | None = None) -> MapFile:
    """`FILE#NAME` or `FILE#NUMBER` picks one map of several. Only text needs the tile set, to tell rows from titles."""
    whole, chosen = split_choice(path)
    if whole.is_dir():
        raise FileError(f"{whole} is a folder; give one of the maps in it")
    file = _open(whole, tileset, layer)
    if not file.maps:
        raise NoMaps(f"{whole} holds no maps")
    if chosen is not None:
        file.maps = [file.maps[choose_map(whole, [stored.name for stored in file.maps], chosen)]]
    return file


def split_choice(path: PathLike) -> tuple[Path, str | None]:
    """The file, and what follows its `#`."""
    whole = Path(path)
    if "#" not in whole.name or whole.exists():
        return whole, None
    name, _, chosen = whole.name.rpartition("#")
    return whole.parent / name, chosen


def choose_map(path: Path, names: list[str], chosen: str) -> int:
    if chosen in names:
        return names.index(chosen)
    if chosen not in map(str, range(1, len(names) + 1)):
        raise FileError(f"{path} has no map {chosen!r}; give a name, or a number from 1 to {len(names)}")
    return int(chosen) - 1


def _open(path: Path, tileset: TileSet | None, layer: str | None) -> MapFile:
    """Each format is imported only when it is met, which keeps the command quick to start."""
    suffix = path.suffix.lower()
    if format_of(path) is TABLE:
        from tileloom.formats import csv_table

        return csv_table.parse(_read_once(path), path)
    if suffix == ".npy":
        from tileloom.formats import npy

        return npy.read(path)
    if game := game_of(path):
        return game.read(path)
    if suffix in (".tscn", ".scn"):
        raise FileError(
            f"{path} is a Godot scene, which cannot be read as one layer;"
            " use --learn, or train on scenes alone, with neither --one-layer nor --tiles"
        )
    if suffix == ".ldtkl":
        raise FileError(f"{path} is one level of an LDtk project; give PROJECT.ldtk#{path.stem} instead")
    if suffix in (".png", ".onnx", ".tsx", ".tsj", ".xlsx"):
        known = ", ".join(suffix for suffix, kind in FORMATS.items() if kind.is_read)
        raise FileError(f"maps cannot be read from {path}; give one of {known}")
    if suffix == ".tmx":
        from tileloom.formats.tiled import maps

        return maps.read(path, None, layer, tileset)
    content = _read_once(path)
    if suffix == ".slc":
        from tileloom.formats.sokoban import slc

        return slc.parse(content, path)
    if suffix in (".json", ".tmj", ".ldtk") or JSON.match(content):
        return _parse_json(content, path, tileset, layer)
    from tileloom.formats import text

    return text.parse(content, path, tileset)


def _read_once(path: Path) -> str:
    """It may be a pipe. Bytes that are not UTF-8 are kept, since titles and notes come in any encoding."""
    content = read_bytes(path).decode("utf-8", "surrogateescape")
    if "\0" in content:
        raise FileError(f"{path} is not UTF-8 text: it has NUL bytes, as UTF-16 does; save it as UTF-8")
    return content


def _parse_json(content: str, path: Path, tileset: TileSet | None, layer: str | None) -> MapFile:
    suffix, data = path.suffix.lower(), parse_json(content.removeprefix(BOM), path)
    keys = set(data) if isinstance(data, dict) else set()
    is_tiled = suffix == ".tmj" or {"layers", "tilewidth"} <= keys
    is_ldtk = suffix == ".ldtk" or {"defs", "levels"} <= keys
    if (is_tiled or is_ldtk) and not content.isascii() and NOT_UTF8.search(content):
        raise FileError(f"{path} is not UTF-8 text; save it as UTF-8")
    if is_tiled:
        from tileloom.formats.tiled import maps

        return maps.read(path, data, layer, tileset)
    if is_ldtk:
        from tileloom.formats.ldtk import project

        return project.read(path, data, layer)
    from tileloom.formats import json_grids

    return json_grids.read(path, content, data)
