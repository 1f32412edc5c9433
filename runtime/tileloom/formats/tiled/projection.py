"""How a map's cells lie on the screen. Points are rows of x and y."""

from collections.abc import Sequence

import numpy as np

from tileloom.formats.tiled.outline import Outline
from tileloom.maps import Array

UNIT_SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], float)
FAR = 2.0**40  # cells; beyond any map


class Projection:
    def __init__(self, header: Outline) -> None:
        self.width, self.height = width, height = float(header["tilewidth"]), float(header["tileheight"])
        if not (width > 0 and height > 0):
            raise ValueError(f"its tiles are {width:g}x{height:g} pixels")
        self.isometric = header.get("orientation") == "isometric"
        self.unit = (height if self.isometric else width, height)  # a cell, in an object's coordinates
        # `steps` has the move on the screen to the next column, and to the next row.
        if self.isometric:
            self.steps = np.array([[width, height], [-width, height]]) / 2
        elif header.get("orientation") == "oblique":
            self.steps = np.array([[width, float(header.get("skewy", 0))], [float(header.get("skewx", 0)), height]])
        else:
            self.steps = np.diag([width, height])
        self._inverse = np.linalg.inv(self.steps)

    def cells(self, screen: Array | Sequence[float]) -> Array:
        return np.asarray(screen, float) @ self._inverse

    def screen(self, position: Array) -> Array:
        """Where an object's coordinates are. On an isometric map, both count a cell as one tile's height."""
        return (position / self.unit) @ self.steps


def bounds(points: Array) -> Array:
    """The left, top, right and bottom of the cells that hold the points; right and bottom are one past the last.

    A point or a line on an edge has the cells on both sides, since games differ in which they take it to mean.
    """
    if np.isnan(points).any():
        raise ValueError("a position is not a number")
    points = points.clip(-FAR, FAR).round(4)
    low, high = np.floor(points.min(0)), np.ceil(points.max(0))
    on_edge = low == high
    return np.concatenate([low - on_edge, high + on_edge]).astype(np.int64)
