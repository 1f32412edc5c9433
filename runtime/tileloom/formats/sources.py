"""A file's maps as tile ids."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.matching import Matcher
from tileloom.formats.reading import open_maps
from tileloom.maps import Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True, eq=False)
class FileSource(Source):
    stamp: tuple[int, int] | None = None  # of the file when it was read


def stamp_of(path: Path) -> tuple[int, int]:
    """What changes whenever a file is saved."""
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size


def read_maps(path: PathLike, tileset: TileSet, layer: str | None = None) -> list[Grid]:
    file = open_maps(path, tileset, layer)
    return Matcher(tileset).whole_grids(file)


def read_source(path: PathLike, tileset: TileSet, layer: str | None = None) -> Source:
    """The one map in a file, to redraw."""
    file = open_maps(path, tileset, layer)
    first, *others = file.maps
    if others:
        where = f" (the second starts on line {others[0].line})" if others[0].line else ""
        raise FileError(f"{path} holds {len(file.maps)} maps{where}; choose one, as in {path}#{first.name or 1}")
    matcher, locked = Matcher(tileset), file.locked(first)
    [tiles] = matcher.grids(file, [first])
    locked = np.zeros(tiles.shape, bool) if locked is None else locked
    editor_ids, beneath = matcher.editor_ids(file, first), matcher.beneath(file, first)
    return FileSource(tileset, tiles, locked, editor_ids, beneath, file, stamp_of(file.path))
