"""A set of tiles as one integer, in which bit t stands for tile t."""

from collections.abc import Collection

import numpy as np

from tileloom.maps import Array


def to_bits(chosen: Array) -> int:
    """From booleans by tile id."""
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def from_bit_sets(sets: Collection[int], tiles: int) -> Array:
    """Booleans [sets, tiles]."""
    length = (tiles + 7) // 8
    packed = np.frombuffer(b"".join([bits.to_bytes(length, "little") for bits in sets]), np.uint8)
    return np.unpackbits(packed.reshape(len(sets), length), axis=1, count=tiles, bitorder="little").view(bool)
