"""The order in which cells are revealed.

Cells drawn in one step cannot see each other, so they are chosen far apart. The order ignores what was sampled:
revealing the most confident first puts off rare tiles until only poor places are left for them.
"""

import numpy as np

from tileloom.maps import Array

PACE = 2  # the drawn share grows as this power of time, since the first cells decide the most
PLASTIC = 1.324717957244746  # its inverse powers spread points evenly over a plane, as the golden ratio does on a line


def dither(height: int, width: int, n: int, rng: np.random.Generator) -> Array:
    """`n` fields [n, height, width] of values in [0, 1), in which cells of similar value lie far apart."""
    strides = rng.permuted(np.tile([1 / PLASTIC, 1 / PLASTIC**2], (n, 1)), axis=1) * rng.choice([-1, 1], (n, 2))
    down, across = strides.T[:, :, None, None]
    return (rng.random((n, 1, 1)) + down * np.arange(height)[:, None] + across * np.arange(width)) % 1


def reveal_count(undrawn: int, step: int, steps: int) -> int:
    """How many of the undrawn cells to reveal in a step, counted from 0."""
    before, after = (1 - (done / steps) ** PACE for done in (step, step + 1))
    return max(1, round(undrawn * (1 - after / before)))
