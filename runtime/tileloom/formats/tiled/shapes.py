"""The shapes of objects, measured in cells, and how much of each cell they cover."""

import math
from typing import NamedTuple

import numpy as np

from tileloom.formats.tiled.objects import placed
from tileloom.formats.tiled.outline import Box, Outline
from tileloom.formats.tiled.projection import Projection
from tileloom.maps import Array

SAMPLES = 4  # along each side of a cell
WHOLE = SAMPLES**2
SOLID = WHOLE // 4  # a shape that covers this many samples makes the cell solid
# Where a sample lies in its part of the cell. It is off the middle, through which diagonal edges would pass.
SAMPLE_X, SAMPLE_Y = 0.513, 0.504
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)
CIRCLE = (np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1) + 1) / 2

Place = tuple[slice, slice]  # rows and columns


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Polygon(NamedTuple):
    points: Array


class Line(NamedTuple):
    points: Array


Shape = Rectangle | Polygon | Line


def shape_of(item: Outline, projection: Projection, shift: tuple[float, float] = (0, 0)) -> Shape:
    """Of an object that is not a tile. A point is a rectangle with no size."""
    width, height = float(item.get("width", 0)), float(item.get("height", 0))
    if listed := item.get("polygon") or item.get("polyline"):
        points = np.array([(point["x"], point["y"]) for point in listed], float)
    elif item.get("ellipse") or float(item.get("rotation", 0)):
        points = (CIRCLE if item.get("ellipse") else CORNERS) * (width, height)
    else:
        unit_x, unit_y = projection.unit
        left, top = float(item.get("x", 0)) / unit_x + shift[0], float(item.get("y", 0)) / unit_y + shift[1]
        return Rectangle(left, top, left + width / unit_x, top + height / unit_y)
    is_open = "polyline" in item and (len(points) < 4 or (points[0] != points[-1]).any())
    points = placed(projection, item, projection.screen(points)) + shift
    return Line(points) if is_open else Polygon(points)


def points_of(shape: Shape) -> Array:
    if isinstance(shape, Rectangle):
        return CORNERS * (shape.right - shape.left, shape.bottom - shape.top) + (shape.left, shape.top)
    return shape.points


def extent(shape: Shape) -> Rectangle:
    if isinstance(shape, Rectangle):
        return shape
    return Rectangle(*shape.points.min(0).tolist(), *shape.points.max(0).tolist())


def cells_of(shape: Shape) -> Box:
    """Those that it touches. A point or a line on an edge has the cells on both sides, as in `bounds`."""
    left, top, right, bottom = (round(side, 4) for side in extent(shape))
    x, y, end_x, end_y = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
    if x == end_x:
        x, end_x = x - 1, end_x + 1
    if y == end_y:
        y, end_y = y - 1, end_y + 1
    return x, y, end_x - x, end_y - y


def within(box: Box, size: tuple[int, ...]) -> Place:
    """The part of a box that lies in a grid of that height and width."""
    left, top, width, height = box
    rows = slice(min(max(top, 0), size[0]), min(max(top + height, 0), size[0]))
    columns = slice(min(max(left, 0), size[1]), min(max(left + width, 0), size[1]))
    return rows, columns


def coverage(shape: Shape, place: Place) -> Array:
    """For each cell of the place, how many of its samples are in the shape."""
    rows, columns = place
    height, width = rows.stop - rows.start, columns.stop - columns.start
    if isinstance(shape, Line) or not (height and width):
        return np.zeros((height, width), np.uint8)
    if isinstance(shape, Rectangle) and all(side.is_integer() for side in shape):  # as most are
        has_area = shape.right > shape.left and shape.bottom > shape.top
        return np.full((height, width), WHOLE if has_area else 0, np.uint8)
    points = (points_of(shape) - (columns.start, rows.start)) * SAMPLES - (SAMPLE_X, SAMPLE_Y)
    # Along each row of samples, every edge that is crossed leads into the shape or out of it.
    crossings = np.zeros((height * SAMPLES, width * SAMPLES + 1), bool)
    for (x1, y1), (x2, y2) in zip(points.tolist(), np.roll(points, 1, axis=0).tolist(), strict=True):
        first, last = (min(max(math.ceil(y), 0), len(crossings)) for y in sorted((y1, y2)))
        if first < last:
            y = np.arange(first, last)
            x = np.ceil(x1 + (y - y1) * (x2 - x1) / (y2 - y1)).clip(0, width * SAMPLES)
            crossings[y, x.astype(np.int64)] ^= True
    inside = np.logical_xor.accumulate(crossings, axis=1)[:, :-1]
    return inside.reshape(height, SAMPLES, width, SAMPLES).sum((1, 3), np.uint8)
