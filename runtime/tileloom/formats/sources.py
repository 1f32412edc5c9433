"""A file's maps as tile ids."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.matching import Matcher
from tileloom.formats.reading import open_maps
from tileloom.formats.stacks.editors import LayerNames, editor_of, only_layer
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.palette import NO_ID
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet

if TYPE_CHECKING:
    from tileloom.formats.stacks.file import LayeredFile


@dataclass(frozen=True, eq=False)
class FileSource(Source):
    stamp: tuple[int, int] | None = None  # of the file when it was read
    given: Path | None = None  # what it was read as, which may choose a map: FILE#NAME


def stamp_of(path: Path) -> tuple[int, int]:
    """What changes whenever a file is saved."""
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size


def read_maps(path: PathLike, tileset: TileSet, layer: LayerNames = None) -> list[Grid]:
    if tileset.stacks and (editor := editor_of(path)):
        from tileloom.formats.stacks.opening import known_grids

        return known_grids(path, editor, tileset, layer)
    file = open_maps(path, tileset, only_layer(layer))
    return Matcher(tileset).whole_grids(file)


def read_source(path: PathLike, tileset: TileSet, layer: LayerNames = None) -> Source:
    """The one map in a file, to redraw. A layered map's own stacks are added at the end of its `tileset`."""
    if tileset.stacks and (editor := editor_of(path)):
        from tileloom.formats.stacks.opening import open_one

        return layered_source(open_one(path, editor, tileset, layer), Path(path))
    file = open_maps(path, tileset, only_layer(layer))
    first, *others = file.maps
    if others:
        where = f" (the second starts on line {others[0].line})" if others[0].line else ""
        raise FileError(f"{path} holds {len(file.maps)} maps{where}; choose one, as in {path}#{first.name or 1}")
    matcher, locked = Matcher(tileset), file.locked(first)
    [tiles] = matcher.grids(file, [first])
    locked = np.zeros(tiles.shape, bool) if locked is None else locked
    editor_ids, beneath = matcher.editor_ids(file, first), matcher.beneath(file, first)
    return FileSource(tileset, tiles, locked, editor_ids, beneath, file, stamp_of(file.path), Path(path))


def layered_source(file: "LayeredFile", given: Path | None = None) -> Source:
    found, tiles = file.layered, file.maps[0].values.copy()
    editor_ids, beneath = np.full(tiles.shape, NO_ID), np.full(tiles.shape, UNDRAWN)
    solid = found.content.solid.copy() if found.collision else None
    locked, stamp = found.fixed.copy(), stamp_of(file.path)
    return FileSource(file.tileset, tiles, locked, editor_ids, beneath, file, stamp, given, solid=solid)
