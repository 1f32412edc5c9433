"""Frames as an animated GIF."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from tileloom.errors import RequestError
from tileloom.files import PathLike, replacing
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sheets import BACKGROUND, sheet

SIDE = 256  # smaller pixel frames are enlarged towards this
GAP = 8
MILLISECONDS = 200
MAX_PIXELS = 2**28  # of all the frames together


def picture(frame: Array, tileset: TileSet | None) -> Array:
    """RGB [height, width, 3]"""
    if tileset:
        return np.asarray(sheet([frame], tileset))
    scale = max(1, SIDE // max(frame.shape[:2]))
    return frame.repeat(scale, 0).repeat(scale, 1)


def write_gif(path: PathLike, plays: Sequence[Sequence[Array] | Array], tileset: TileSet | None) -> None:
    """The plays side by side. They have the same number of frames."""
    height, width, _ = picture(plays[0][0], tileset).shape
    if len(plays[0]) > (most := MAX_PIXELS // (height * width * len(plays))):
        raise RequestError(f"a GIF of this game holds at most {most} frames, not {len(plays[0])}; play fewer steps")
    gap = np.full((height, GAP, 3), BACKGROUND, np.uint8)
    images = (
        Image.fromarray(np.hstack([part for frame in frames for part in (gap, picture(frame, tileset))][1:]))
        for frames in zip(*plays, strict=True)
    )
    with replacing(path) as scratch:
        next(images).save(scratch, "GIF", save_all=True, append_images=images, duration=MILLISECONDS, loop=0)
