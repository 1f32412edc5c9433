"""A set of tiles as one integer, in which bit t stands for tile t."""

from functools import lru_cache

import numpy as np

from tileloom.maps import Array


def to_bits(chosen: Array) -> int:
    """From booleans by tile id."""
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


@lru_cache(maxsize=4096)
def from_bits(bits: int, tiles: int) -> Array:
    """The inverse of `to_bits`."""
    return np.array([bits >> tile & 1 for tile in range(tiles)], bool)


def only_member(bits: int) -> int | None:
    return bits.bit_length() - 1 if bits.bit_count() == 1 else None
