"""Pictures of maps."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tileloom.errors import RequestError
from tileloom.maps import Array, Grid
from tileloom.maps.sprites import SIZE, tile_art, tile_pictures
from tileloom.maps.tileset import TileSet

MAX_CELLS = 2**19
MAX_PIXELS = 4096**2
BACKGROUND = (18, 18, 28)


def sheet(grids: Iterable[Grid], tileset: TileSet, columns: int | None = None) -> Image.Image:
    """The maps in rows, a cell apart. Sheets of many cells are drawn with fewer pixels a cell."""
    listed, cells = [], 0
    for grid in grids:
        listed.append(grid)
        if (cells := cells + grid.size) > MAX_CELLS:
            raise RequestError(f"one picture holds at most {MAX_CELLS} cells; draw fewer maps, or write text")
    height, width = np.max([grid.shape for grid in listed], axis=0) + 1
    columns = columns or min(len(listed), math.ceil(math.sqrt(len(listed) * height / width * 1.3)))
    rows = math.ceil(len(listed) / columns)
    layout = np.full((rows * height - 1, columns * width - 1), -1)
    for index, grid in enumerate(listed):
        top, left = index // columns * height, index % columns * width
        layout[top : top + grid.shape[0], left : left + grid.shape[1]] = grid

    side = 2 * SIZE if layout.size <= 1024 else SIZE
    while side > 1 and layout.size * side**2 > MAX_PIXELS:
        side //= 2
    art = np.stack(
        [*(_resized(art, side) for art in tile_art(tileset)), np.full((side, side, 3), BACKGROUND, np.uint8)]
    )
    return Image.fromarray(art[layout].swapaxes(1, 2).reshape(len(layout) * side, -1, 3))


def labelled_tiles(tileset: TileSet) -> Image.Image:
    """Each tile's picture beside its name, glyph, role and editor ids: what to edit a tiles.toml by."""
    side, width, height = 48, 240, 60
    columns = math.ceil(math.sqrt(len(tileset) / 2))
    picture = Image.new("RGB", (columns * width, math.ceil(len(tileset) / columns) * height), BACKGROUND)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)
    for index, (tile, art) in enumerate(zip(tileset.tiles, tile_pictures(tileset, side), strict=True)):
        left, top = index % columns * width + 6, index // columns * height + 6
        picture.paste(art, (left, top), art)
        ids = f"ids {' '.join(map(str, tile.editor_ids))} {tile.editor_flips}" if tile.editor_ids else ""
        lines = tile.name, f"{tile.glyph!a}  {tile.role}", ids
        pen.text((left + side + 8, top), "\n".join(line[:26] for line in lines), "#e8e8f0", font, spacing=3)
    return picture


def _resized(art: Array, side: int) -> Array:
    return np.asarray(Image.fromarray(art).resize((side, side), Image.Resampling.BOX))
