"""Connected pieces of a grid."""

from typing import Any

import numpy as np

from tileloom.maps import Array


def components(inside: Array, diagonal: bool = False) -> Array:
    """Name each piece of `inside` [..., height, width] by the flat index of its first cell; other cells get -1."""
    index = np.arange(inside.size).reshape(inside.shape)
    steps: list[tuple[Any, Any]] = [(np.s_[..., :, :-1], np.s_[..., :, 1:]), (np.s_[..., :-1, :], np.s_[..., 1:, :])]
    if diagonal:
        steps += [(np.s_[..., :-1, :-1], np.s_[..., 1:, 1:]), (np.s_[..., :-1, 1:], np.s_[..., 1:, :-1])]
    links = [(here, there, inside[here] & inside[there]) for here, there in steps]
    a = np.concatenate([index[here][linked] for here, _, linked in links])
    b = np.concatenate([index[there][linked] for _, there, linked in links])

    root = np.arange(inside.size)
    while len(a):
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while ((higher := root[root]) != root).any():
            root = higher
        a, b = root[a], root[b]
        apart = a != b
        a, b = a[apart], b[apart]
    return np.where(inside, root.reshape(inside.shape), -1)


def count_pieces(inside: Array) -> Array:
    """The number of pieces in each grid of `inside` [..., height, width]."""
    return (components(inside) == np.arange(inside.size).reshape(inside.shape)).sum((-2, -1))


def sides(values: Array, outside: int) -> Array:
    """The values above, below, left and right of each cell: [4, ..., height, width]."""
    padded = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(1, 1), (1, 1)], constant_values=outside)
    return np.stack([padded[..., :-2, 1:-1], padded[..., 2:, 1:-1], padded[..., 1:-1, :-2], padded[..., 1:-1, 2:]])


def around(cells: Array, width: int = 1) -> Array:
    """The cells [height, width], and all within `width` of one, also across corners."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(cells, width), (2 * width + 1, 2 * width + 1))
    return np.asarray(windows.any((2, 3)))


def border(height: int, width: int) -> Array:
    ring = np.ones((height, width), bool)
    ring[1:-1, 1:-1] = False
    return ring
