"""Small square pictures of stacks. A tile that is larger than its cell is shrunk into the square."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from tileloom.maps import Array
from tileloom.maps.stacks import Picture

BATCH_PIXELS = 2**20


def stack_squares(shown: Sequence[tuple[int, ...]], pictures: Sequence[Picture], side: int) -> Iterator[Array]:
    """In batches of [stacks, side, side, 4]: RGBA, with the colours multiplied by the alpha."""
    step = max(1, BATCH_PIXELS // side**2)
    for start in range(0, len(shown), step):
        yield _squares(shown[start : start + step], pictures, side)


def stand_in_colour(picture: Picture) -> tuple[int, int, int]:
    """For a tile that has no art."""
    red, green, blue = (64 + byte * 3 // 4 for byte in zlib.crc32(picture.digest.encode()).to_bytes(4)[:3])
    return red, green, blue


def _squares(shown: Sequence[tuple[int, ...]], pictures: Sequence[Picture], side: int) -> Array:
    places: dict[int, int] = {}  # in `small`, whose first picture is clear
    layers = np.zeros((max(map(len, shown)), len(shown)), int)
    for index, stack in enumerate(shown):
        drawn = [picture for picture in stack if pictures[picture].pixels.size] or stack[-1:]
        layers[: len(drawn), index] = [places.setdefault(picture, len(places) + 1) for picture in drawn]
    small = np.stack([np.zeros((side, side, 4), np.uint8), *(_shrunk(pictures[picture], side) for picture in places)])

    squares = np.zeros((len(shown), side, side, 4), np.float32)
    for layer in layers:
        over = small[layer]
        squares = over + squares * (1 - over[..., 3:] / np.float32(255))
    return squares.round().astype(np.uint8)


def _shrunk(picture: Picture, side: int) -> Array:
    if not picture.pixels.size:
        return np.full((side, side, 4), (*stand_in_colour(picture), 255), np.uint8)
    image = Image.fromarray(picture.pixels).convert("RGBa").resize((side, side), Image.Resampling.BOX)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(side, side, 4)
