"""What tiles look like: the editor's own art, or the built-in 16x16 art tinted with each tile's colour."""

import base64
import io
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from tileloom.errors import ModelError
from tileloom.maps import Array
from tileloom.maps.tileset import Tile, TileSet
from tileloom.pictures.stack_art import stack_squares

SIZE = 16
MAX_ART_SIDE = 64
MAX_ATLAS_SIDE = 4096
# Each ink is a share of the tile's colour plus a share of white. `.` shows the ground.
INKS = {"k": (0.16, 0), "d": (0.55, 0), "s": (0.8, 0), "c": (1, 0), "l": (0.8, 0.2), "h": (0.5, 0.5), "w": (0.05, 0.95)}


@cache
def sprites() -> dict[str, list[str]]:
    blocks = (block.split() for block in Path(__file__).with_name("sprites.txt").read_text().split("\n\n"))
    return {name: rows for name, *rows in blocks}


def tile_art(tileset: TileSet) -> Array:
    """RGB [tiles, SIZE, SIZE, 3]. Things stand on the first tile that has the `floor` sprite."""
    if stacks := tileset.stacks:
        return np.concatenate([batch[..., :3] for batch in stack_squares(stacks.shown, stacks.pictures, SIZE)])
    ground = np.zeros((SIZE, SIZE, 3))
    floors = [tile for tile in tileset.tiles if tile.look.sprite == "floor"]
    if floors:
        ground = _paint(floors[0], ground)
    return np.array([_paint(tile, ground) for tile in tileset.tiles]).round().astype(np.uint8)


def tile_atlas(tileset: TileSet, columns: int = MAX_ATLAS_SIDE // SIZE) -> tuple[Image.Image, int]:
    """`tile_art` in rows from the top left, and the number of tiles in a row, which is at most `columns`."""
    columns = min(columns, len(tileset))
    rows = math.ceil(len(tileset) / columns)
    art = np.zeros((rows * columns, SIZE, SIZE, 3), np.uint8)
    art[: len(tileset)] = tile_art(tileset)
    pixels = art.reshape(rows, columns, SIZE, SIZE, 3).swapaxes(1, 2).reshape(rows * SIZE, columns * SIZE, 3)
    return Image.fromarray(pixels), columns


def pack_art(picture: Image.Image) -> str:
    """A picture as a value for `Look.art`."""
    small, packed = picture.convert("RGBA"), io.BytesIO()
    small.thumbnail((MAX_ART_SIDE, MAX_ART_SIDE))
    small.save(packed, "PNG")
    return base64.b64encode(packed.getvalue()).decode()


def with_art_colours(tileset: TileSet) -> TileSet:
    """Each tile that has art gets the mean colour of the pixels that show."""
    tiles = list(tileset.tiles)
    for index, tile in enumerate(tiles):
        if tile.look.art:
            pixel = unpack_art(tile).resize((1, 1), Image.Resampling.BOX)
            tiles[index] = replace(tile, look=replace(tile.look, colour=f"#{pixel.tobytes()[:3].hex()}"))
    return replace(tileset, tiles=tuple(tiles))


def unpack_art(tile: Tile) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(base64.b64decode(tile.look.art)), formats=["PNG"])
        if max(picture.size) > MAX_ART_SIDE:
            raise ValueError
        return picture.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise ModelError(f"the art of {tile.name!r} is not a PNG of at most {MAX_ART_SIDE} pixels a side") from None


def tile_pictures(tileset: TileSet, side: int) -> Iterator[Image.Image]:
    """RGBA, `side` pixels square. The editor's art keeps its detail and its transparency."""
    if stacks := tileset.stacks:
        squares = (square for batch in stack_squares(stacks.shown, stacks.pictures, side) for square in batch)
        return (Image.frombytes("RGBa", (side, side), square.tobytes()).convert("RGBA") for square in squares)
    pictures = (
        unpack_art(tile) if tile.look.art else Image.fromarray(art).convert("RGBA")
        for tile, art in zip(tileset.tiles, tile_art(tileset), strict=True)
    )
    return (picture.resize((side, side), Image.Resampling.BOX) for picture in pictures)


def _paint(tile: Tile, ground: Array) -> Array:
    if tile.look.art:
        rgba = np.asarray(unpack_art(tile).resize((SIZE, SIZE), Image.Resampling.BOX), float)
        return ground + (rgba[..., :3] - ground) * rgba[..., 3:] / 255
    rows = np.array([list(row) for row in sprites().get(tile.look.sprite, ["c" * SIZE] * SIZE)])
    art = ground.copy()
    for ink, (colour, white) in INKS.items():
        art[rows == ink] = colour * np.array(tile.look.rgb) + white * 255
    return art
