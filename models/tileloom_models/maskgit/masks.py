"""Which cells a training example hides."""

import numpy as np

from tileloom.generate.order import dither
from tileloom.maps import Array
from tileloom.maps.symmetry import SYMMETRIES, images

KINDS = {"scattered": 0.3, "spaced": 0.25, "clustered": 0.22, "block": 0.15, "contents": 0.08}
MIRRORED_SHARE = 0.8


def draw_masks(walkable: Array, symmetry: Array, rng: np.random.Generator) -> Array:
    """Masks for maps with these `walkable` cells [batch, height, width] and indices in SYMMETRIES.

    They look like what sampling meets: a new map part of the way through, a redrawn block, or contents between walls.
    """
    batch, height, width = walkable.shape
    kind = rng.choice(list(KINDS), batch, p=list(KINDS.values()))[:, None, None]
    order: Array = rng.random((batch, height, width), np.float32)
    order = np.where(kind == "spaced", dither(height, width, batch, rng), order)
    order = np.where(kind == "clustered", _blur(_blur(order)) + 0.15 * order * rng.random((batch, 1, 1)), order)

    eligible = np.where(kind == "block", _blocks(batch, height, width, rng), (kind != "contents") | walkable)
    eligible |= ~eligible.any((1, 2), keepdims=True)
    order = np.where(eligible, order, np.inf)
    mirrored = np.where(rng.random(batch) < MIRRORED_SHARE, symmetry, 0)
    for index, name in enumerate(SYMMETRIES[1:], 1):
        order[mirrored == index] = np.minimum.reduce(images(order[mirrored == index], name))

    share = np.minimum(1.04 * rng.random(batch), 1)  # every drawing starts with all its cells masked
    last = np.ceil(share * np.isfinite(order).sum((1, 2))).astype(int).clip(1) - 1
    return order <= np.sort(order.reshape(batch, -1))[np.arange(batch), last][:, None, None]


def _blur(field: Array) -> Array:
    for axis in (1, 2):
        field = (np.roll(field, 1, axis) + field + np.roll(field, -1, axis)) / 3
    return field


def _blocks(batch: int, height: int, width: int, rng: np.random.Generator) -> Array:
    def spans(length: int) -> Array:
        size = rng.integers(min(2, length), length + 1, (batch, 1))
        offset = np.arange(length) - rng.integers(0, length - size + 1)
        return (offset >= 0) & (offset < size)

    return spans(height)[:, :, None] & spans(width)[:, None, :]
