"""The random choices of auto-layer rules. Each depends only on a seed and the cell's place."""

import numpy as np

from tileloom.maps import Array

MAX_OCTAVES = 8  # each adds half as much as the one before, so later ones change next to nothing


def dice(seed: int, x: Array, y: Array, sides: int) -> Array:
    """The number below `sides` that LDtk rolls for each cell.

    LDtk runs as JavaScript, where a product is a float that loses its low bits, and a shift works on 32 bits.
    """
    mixed = (seed + x * 374_761_393 + y * 668_265_263).astype(np.int32)
    product = (mixed ^ (mixed >> 13)) * 1_274_126_177.0
    mixed = product.astype(np.int64).astype(np.int32)
    return (mixed ^ (mixed >> 16)).astype(np.int64) % sides


def noise(seed: int, x: Array, y: Array, octaves: int) -> Array:
    """Perlin noise, positive on half of the plane. Its patches have the size of LDtk's, but not their places."""
    total = np.zeros(x.shape)
    for octave in range(min(octaves, MAX_OCTAVES)):
        frequency = 2**octave
        total += _gradient_noise(seed + octave, x * frequency, y * frequency) / frequency
    return total


def _gradient_noise(seed: int, x: Array, y: Array) -> Array:
    left, top = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
    total = np.zeros(x.shape)
    for corner_x in (left, left + 1):
        for corner_y in (top, top + 1):
            angle = np.radians(dice(seed, corner_x, corner_y, 360))
            dx, dy = x - corner_x, y - corner_y
            total += _fade(dx) * _fade(dy) * (np.cos(angle) * dx + np.sin(angle) * dy)
    return total


def _fade(distance: Array) -> Array:
    """A corner's weight, which falls smoothly from 1 to 0 over one unit."""
    near = 1 - np.abs(distance)
    return near**3 * (10 - 15 * near + 6 * near**2)
