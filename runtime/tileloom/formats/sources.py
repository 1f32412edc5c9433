"""A file's maps as tile ids."""

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.matching import Matcher
from tileloom.formats.reading import open_maps
from tileloom.maps import Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet


def read_maps(path: PathLike, tileset: TileSet, layer: str | None = None) -> list[Grid]:
    file = open_maps(path, tileset, layer)
    return Matcher(tileset).grids(file, file.drafts)


def read_source(path: PathLike, tileset: TileSet, layer: str | None = None) -> Source:
    """The one map in a file, to redraw."""
    file = open_maps(path, tileset, layer)
    first, *others = file.drafts
    if others:
        where = f" (the second starts on line {others[0].line})" if others[0].line else ""
        raise FileError(f"{path} holds {len(file.drafts)} maps{where}; choose one, as in {path}#{first.name or 1}")
    matcher, locked = Matcher(tileset), file.locked(first)
    [tiles] = matcher.grids(file, [first])
    locked = np.zeros(tiles.shape, bool) if locked is None else locked
    return Source(tileset, tiles, locked, matcher.editor_ids(file, first), matcher.beneath(file, first), file)
