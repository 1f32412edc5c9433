"""Files' contents for clients that cannot make them: text maps, pictures of maps, and a tile set's art."""

import base64
import io
from pathlib import Path
from typing import TYPE_CHECKING

from tileloom.errors import FileError
from tileloom.maps.glyphs import to_text
from tileloom.maps.tileset import TileSet
from tileloom.options import to_grid
from tileloom.serve.messages import MAX_CELLS, Art, Read, ReadParams, WriteParams, Written
from tileloom.serve.wire import ProtocolError

if TYPE_CHECKING:
    from PIL.Image import Image


def read(tileset: TileSet, params: ReadParams) -> Read:
    from tileloom.formats import Matcher, text

    widths = [len(line) for line in params.text.splitlines() if line[:1] != ";"]
    if len(params.text) > MAX_CELLS or len(widths) * max(widths, default=0) > 8 * MAX_CELLS:  # short rows get padded
        raise ProtocolError("limit", f"{params.name} is too large to open at once; split it")
    file = text.parse(params.text, Path(params.name), tileset)
    if not file.maps:
        raise FileError(f"{params.name} holds no maps")
    grids = Matcher(tileset).whole_grids(file)
    return Read([to_grid(f"a map in {params.name}", grid, tileset).tolist() for grid in grids])


def write(tileset: TileSet, params: WriteParams) -> Written:
    from tileloom.pictures.sheets import sheet

    grids = (to_grid(f"map {number}", rows, tileset) for number, rows in enumerate(params.maps, 1))
    if params.format == "png":
        return Written(_png(sheet(grids, tileset)))
    return Written("\n".join(to_text(grid, tileset) for grid in grids))


def art_of(tileset: TileSet) -> Art:
    from tileloom.pictures.sprites import SIZE, tile_atlas

    atlas, columns = tile_atlas(tileset) if tileset.stacks else tile_atlas(tileset, len(tileset))
    return Art(_png(atlas), SIZE, columns)


def _png(picture: "Image") -> str:
    file = io.BytesIO()
    picture.save(file, "png")
    return base64.b64encode(file.getvalue()).decode()
