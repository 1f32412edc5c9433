"""Files' contents for clients that cannot make them: text maps, pictures of maps, and a tile set's art."""

import base64
import io
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from tileloom.errors import FileError
from tileloom.generate.request import to_grid
from tileloom.maps import UNDRAWN
from tileloom.maps.tileset import TileSet
from tileloom.serve.messages import MAX_CELLS, Art, Read, ReadParams, WriteParams, Written
from tileloom.serve.wire import ProtocolError

if TYPE_CHECKING:
    from PIL.Image import Image


def read(tileset: TileSet, params: ReadParams) -> Read:
    if len(params.text) > MAX_CELLS:
        raise ProtocolError("limit", f"{params.name} has over {MAX_CELLS} characters; split it")
    ids = {"?": UNDRAWN} | {tile.glyph: index for index, tile in enumerate(tileset.tiles)}
    maps = []
    for is_map, run in groupby(params.text.splitlines(), lambda line: line[:1] not in ("", ";")):
        rows = list(run) if is_map else []
        if strange := set("".join(rows)) - set(ids):
            raise FileError(f"{params.name}: no tile of this model has the glyph {min(strange)!r}")
        if rows:
            maps.append([[ids[glyph] for glyph in row] for row in rows])
    if not maps:
        raise FileError(f"{params.name} holds no maps")
    return Read([to_grid(f"a map in {params.name}", rows, tileset)[0].tolist() for rows in maps])


def write(tileset: TileSet, params: WriteParams) -> Written:
    from tileloom.formats.text import to_text
    from tileloom.maps.pictures import sheet

    grids = (to_grid(f"map {number}", rows, tileset)[0] for number, rows in enumerate(params.maps, 1))
    if params.format == "png":
        return Written(_png(sheet(grids, tileset)))
    return Written("\n".join(to_text(grid, tileset) for grid in grids))


def art_of(tileset: TileSet) -> Art:
    from PIL.Image import fromarray

    from tileloom.maps.sprites import tile_art

    strip = np.concatenate(list(tile_art(tileset)), axis=1)
    return Art(_png(fromarray(strip)), len(strip))


def _png(picture: "Image") -> str:
    file = io.BytesIO()
    picture.save(file, "png")
    return base64.b64encode(file.getvalue()).decode()
