"""PNG: a picture of one map, or a contact sheet of several."""

from collections.abc import Iterable, Sequence
from functools import partial

from tileloom.files import PathLike, replacing
from tileloom.formats.stacks.own_pictures import own_picture
from tileloom.maps import Grid, Routes
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sheets import sheet


def write(
    path: PathLike, grids: Iterable[Grid], tileset: TileSet, source: Source | None = None, routes: Sequence[Routes] = ()
) -> None:
    picture = sheet(grids, tileset, own=partial(own_picture, tileset=tileset, source=source), routes=routes)
    with replacing(path) as scratch:
        picture.save(scratch, "PNG", compress_level=3)
