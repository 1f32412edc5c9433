"""One way to draw what the designer has asked for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.maps import Array

SEAMS = (1, 3)  # how many cells along a region's edge give way, if the rules clash there
Options = dict[str, Any]


class Plan(NamedTuple):
    options: Options  # of a request
    region: Array  # the cells that may change. The options may draw more, which are thrown away.
    note: str = ""


def around(region: Array, width: int) -> Array:
    """The region, and the cells within `width` of it."""
    windows = sliding_window_view(np.pad(region, width), (2 * width + 1, 2 * width + 1))
    return np.asarray(windows.any((2, 3)))
