"""The order in which cells are revealed."""

import numpy as np

from tileloom.maps import Array

PLASTIC = 1.324717957244746  # its inverse powers spread points evenly over a plane, as the golden ratio does on a line


def dither(height: int, width: int, n: int, rng: np.random.Generator) -> Array:
    """`n` fields [n, height, width] of values in [0, 1), in which cells of similar value lie far apart."""
    strides = rng.permuted(np.tile([1 / PLASTIC, 1 / PLASTIC**2], (n, 1)), axis=1) * rng.choice([-1, 1], (n, 2))
    down, across = strides.T[:, :, None, None]
    return (rng.random((n, 1, 1)) + down * np.arange(height)[:, None] + across * np.arange(width)) % 1


def reveal_order(cells, chances, scores, spacing, steps_left, steps, stride, sampling, rng):
    count = -(-len(cells) // steps_left)
    return np.argsort(spacing[cells])[:count]
