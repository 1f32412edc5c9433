"""Which cells an example of a layered map hides. The masks look like what the sampler meets."""

import numpy as np

from tileloom.generate.order import dither
from tileloom.maps import Array

KINDS = {"channels": 0.3, "hole": 0.25, "islands": 0.2, "all": 0.25}
PATCH_SIDES = (5, 8)
HOLE_SIDES = (3, 14)
SPACED_SHARE = 0.7


def draw_masks(batch: int, height: int, width: int, rng: np.random.Generator) -> Array:
    """An area to draw, part of the way through drawing it."""
    kinds = rng.choice(list(KINDS), batch, p=list(KINDS.values()))
    areas = np.stack([_area(kind, height, width, rng) for kind in kinds])
    spaced = rng.random((batch, 1, 1)) < SPACED_SHARE
    order = np.where(spaced, dither(height, width, batch, rng), rng.random((batch, height, width)))
    left = 1.05 - rng.random((batch, 1, 1)) ** 1.5  # the first cells decide the layout, and the last are forced
    return areas & (order <= left * order.max())


def _area(kind: str, height: int, width: int, rng: np.random.Generator) -> Array:
    area = np.ones((height, width), bool)
    if kind == "channels":
        side, gap = rng.integers(PATCH_SIDES[0], PATCH_SIDES[1] + 1), rng.integers(1, 6)
        y, x = (np.arange(length) + rng.integers(side + gap) for length in (height, width))
        is_placed = rng.random((y[-1] + 1, x[-1] + 1)) < rng.uniform(0.4, 1)
        in_patch = (y % (side + gap) < side)[:, None] & (x % (side + gap) < side)
        area = ~(in_patch & is_placed[np.ix_(y // (side + gap), x // (side + gap))])
    elif kind == "hole":
        area[:] = False
        for _ in range(2):
            area[_rectangle(HOLE_SIDES, height, width, rng)] = True
    elif kind == "islands":
        for _ in range(rng.integers(1, 5)):
            area[_rectangle((1, PATCH_SIDES[1]), height, width, rng)] = False
    return area


def _rectangle(sides: tuple[int, int], height: int, width: int, rng: np.random.Generator) -> tuple[slice, slice]:
    rows, columns = np.minimum(rng.integers(sides[0], sides[1] + 1, 2), (height, width))
    top, left = rng.integers(height - rows + 1), rng.integers(width - columns + 1)
    return slice(top, top + rows), slice(left, left + columns)
