"""Reading and writing maps. A file's extension picks its format.

A reader gives a `MapFile` in the file's own values (contents.py), and a `Matcher` turns those into tile ids.
"""

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.matching import Matcher
from tileloom.formats.reading import holds_maps, open_maps
from tileloom.formats.writing import write_maps
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

__all__ = ["holds_maps", "open_maps", "read_editor_ids", "read_maps", "read_source", "write_maps"]


def read_maps(path: PathLike, tileset: TileSet, layer: str | None = None) -> list[Grid]:
    file = open_maps(path, tileset, layer)
    return Matcher(tileset).grids(file, file.drafts)


def read_editor_ids(path: PathLike, tileset: TileSet, layer: str | None = None) -> Array:
    """Of a file's first map, with NO_ID where a cell has none."""
    file = open_maps(path, tileset, layer)
    return Matcher(tileset).editor_ids(file, file.drafts[0])


def read_source(path: PathLike, tileset: TileSet, layer: str | None = None) -> tuple[Grid, Array | None]:
    """The one map in a file, and which of its cells a redraw keeps by default, if the format can tell."""
    file = open_maps(path, tileset, layer)
    first, *others = file.drafts
    if others:
        where = f" (the second starts on line {others[0].line})" if others[0].line else ""
        raise FileError(f"{path} holds {len(file.drafts)} maps{where}; choose one, as in {path}#{first.name or 1}")
    return Matcher(tileset).grids(file, [first])[0], file.locked(first)
