"""Showing the network a map of any size: whole if it is small, and else through overlapping windows."""

from dataclasses import dataclass

import numpy as np

from tileloom.generate.profile import Profile
from tileloom.maps import Array

MARGIN = 3  # cells at a window's rim are context only


@dataclass(frozen=True)
class Windows:
    tokens: Array  # [windows, height, width]
    edges: Array  # [windows, 4]: 1 where the top, bottom, left or right side is the map's own
    origin: Array  # [windows, 2]: the row and column of its first cell
    where: tuple[Array | int, Array, Array]  # the window, row and column of each cell that was asked for


def window_shape(size: tuple[int, ...], profile: Profile) -> tuple[int, int]:
    """No larger than in training. A network whose maps did not fit in a window has never seen a whole one either."""
    if profile.fixed_size:
        return profile.height, profile.width
    height, width = min(size[0], profile.window), min(size[1], profile.window)
    if (height, width) == size and max(profile.height, profile.width) > profile.window:
        return height, width - 1
    return height, width


def cut_windows(tokens: Array, y: Array, x: Array, shape: tuple[int, int], rng: np.random.Generator) -> Windows:
    """Windows that hold each cell (y, x) well inside one of them. They lie anew at every step, so no seam forms."""
    if shape == tokens.shape:
        return Windows(tokens[None], np.ones((1, 4), np.float32), np.zeros((1, 2), np.int64), (0, y, x))
    height, width = tokens.shape
    top, left = _starts(y, height, shape[0], rng), _starts(x, width, shape[1], rng)
    corners, window = np.unique(top * width + left, return_inverse=True)
    tops, lefts = np.divmod(corners, width)
    edges = np.stack([tops == 0, tops == height - shape[0], lefts == 0, lefts == width - shape[1]], axis=1)
    views = np.lib.stride_tricks.sliding_window_view(tokens, shape)[tops, lefts]
    return Windows(views, edges.astype(np.float32), np.stack([tops, lefts], axis=1), (window, y - top, x - left))


def _starts(at: Array, length: int, size: int, rng: np.random.Generator) -> Array:
    """Along one axis, where the window of each cell starts."""
    margin = min(MARGIN, size // 4)
    core = size - 2 * margin
    span = at.max() + 1 - at.min()
    first = at.min() - (rng.integers(core) if span > 3 * core else rng.integers(-span % core + 1))
    return np.clip(at - (at - first) % core - margin, 0, length - size)
