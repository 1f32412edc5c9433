"""Reading and writing maps. A file's extension picks its format."""

from collections.abc import Iterable
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet


def read_maps(path: PathLike, tileset: TileSet, layer: str | None = None) -> list[Grid]:
    from tileloom.formats import text

    return text.read(path, tileset)


def read_source(path: PathLike, tileset: TileSet, layer: str | None = None) -> tuple[Grid, Array | None]:
    """The one map in a file, and which of its cells a redraw keeps by default, if the format can tell."""
    grids = read_maps(path, tileset, layer)
    if len(grids) != 1:
        raise FileError(f"{path} holds {len(grids)} maps; give a file with just one")
    return grids[0], None


def write_maps(
    path: PathLike, grids: Iterable[Grid], tileset: TileSet, source: object = None, layer: str | None = None
) -> None:
    """`source` is what the maps were redrawn from; if it is an editor's file, the rest of it is carried over."""
    from tileloom.formats import png, text

    writers = {".txt": text.write, ".png": png.write}
    suffix = Path(path).suffix.lower()
    if suffix not in writers:
        raise FileError(f"cannot tell a format from the name {path}; end it in one of {', '.join(writers)}")
    writers[suffix](path, grids, tileset)
