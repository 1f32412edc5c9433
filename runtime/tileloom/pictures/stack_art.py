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
    clear = np.zeros((1, side, side, 4), np.uint8)
    small = np.concatenate([clear, _resized([pictures[picture] for picture in places], side)])

    squares = np.zeros((len(shown), side, side, 4), np.float32)
    for layer in layers:
        over = small[layer]
        squares = over + squares * (1 - over[..., 3:] / np.float32(255))
    return squares.round().astype(np.uint8)


def _resized(pictures: Sequence[Picture], side: int) -> Array:
    """Pictures of one size are resized together, as a strip."""
    small = np.empty((len(pictures), side, side, 4), np.uint8)
    by_shape: dict[tuple[int, ...], list[int]] = {}
    for index, picture in enumerate(pictures):
        if picture.pixels.size:
            by_shape.setdefault(picture.pixels.shape, []).append(index)
        else:
            small[index] = *stand_in_colour(picture), 255
    for indices in by_shape.values():
        strip = Image.fromarray(np.concatenate([pictures[index].pixels for index in indices])).convert("RGBa")
        strip = strip.resize((side, side * len(indices)), Image.Resampling.BOX)
        small[indices] = np.frombuffer(strip.tobytes(), np.uint8).reshape(-1, side, side, 4)
    return small
