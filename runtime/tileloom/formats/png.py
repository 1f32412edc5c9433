"""PNG: a picture of one map, or a contact sheet of several."""

from collections.abc import Iterable

from tileloom.files import PathLike, replacing
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sheets import sheet


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    picture = sheet(grids, tileset)
    with replacing(path) as scratch:
        picture.save(scratch, "PNG", compress_level=3)
