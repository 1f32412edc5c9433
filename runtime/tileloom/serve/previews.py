"""Pictures for a client: of tiles, and of one map at the size that there is room for."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.layered_maps import MapPainter
from tileloom.pictures.sheets import BACKGROUND, sheet
from tileloom.pictures.sprites import SIZE, tile_atlas
from tileloom.serve.messages import Art

THUMBNAIL = 128  # pixels a side
MARGIN = 2  # cells round the region
ROUTE = "#ffd23f"


def map_picture(tiles: Grid, tileset: TileSet, most: int) -> tuple[Image.Image, tuple[int, int]]:
    """With the size of a cell. It is at most `most` pixels a side, unless a cell would then have none."""
    if tileset.stacks:
        scale = min(1, most / max(MapPainter(tileset.stacks).size(*tiles.shape)))
        painter = MapPainter(tileset.stacks, scale)
        return painter.picture(tiles, BACKGROUND), (painter.cell_width, painter.cell_height)
    picture, (height, width) = sheet([tiles], tileset), tiles.shape
    side = max(1, min(picture.width // width, most // max(width, height)))
    return picture.resize((width * side, height * side), Image.Resampling.BOX), (side, side)


def thumbnail(tiles: Grid, tileset: TileSet, region: Array, route: Array) -> Image.Image:
    """The region and what is round it, with the route, whose cells are [n, 2]."""
    cells = np.argwhere(region)
    (top, left), (bottom, right) = np.maximum(cells.min(0) - MARGIN, 0), cells.max(0) + 1 + MARGIN
    tiles = tiles[top:bottom, left:right]
    picture, cell_size = map_picture(tiles, tileset, 2 * THUMBNAIL)
    x, y = (route - (left, top) + 0.5).T
    if tileset.stacks and tileset.stacks.project.isometric:
        x, y = (x - y + len(tiles)) / 2, (x + y) / 2
    ImageDraw.Draw(picture).line((np.stack([x, y], 1) * cell_size).ravel().tolist(), ROUTE, 4)
    return ImageOps.contain(picture, (THUMBNAIL, THUMBNAIL), Image.Resampling.BOX)


def art_of(tileset: TileSet) -> Art:
    atlas, columns = tile_atlas(tileset) if tileset.stacks else tile_atlas(tileset, len(tileset))
    return Art(to_png(atlas), SIZE, columns)


def to_png(picture: Image.Image) -> str:
    """In base64."""
    file = io.BytesIO()
    picture.save(file, "png", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()
