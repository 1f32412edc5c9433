"""Cutting cells out of shapes, and covering cells with rectangles."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from tileloom.formats.tiled.projection import FAR
from tileloom.formats.tiled.shapes import WHOLE, Line, Place, Polygon, Rectangle, Shape, cells_of, points_of, within
from tileloom.maps import Array

TINY = 1e-6  # cells


def rectangles_over(cells: Array, left: int = 0, top: int = 0) -> list[Rectangle]:
    """Few that cover exactly those cells, and do not overlap. The grid's first cell is at `left` and `top`."""
    across = _row_by_row(cells)
    down = [Rectangle(y, x, end_y, end_x) for x, y, end_x, end_y in _row_by_row(cells.T)]
    fewest = min(across, down, key=len)
    return [Rectangle(x + left, y + top, end_x + left, end_y + top) for x, y, end_x, end_y in fewest]


def area_without(shape: Rectangle | Polygon, place: Place, covered: Array, gone: Array) -> list[Shape]:
    """What is left of a shape without the `gone` cells of the map. It touches `place`, and covers so much of each cell.

    A polygon falls into rectangles where it fills its cells, and into a small polygon for each cell along its slopes.
    """
    left, top, stays = place[1].start, place[0].start, ~gone[place]
    height, width = gone.shape
    if isinstance(shape, Rectangle):
        return list(_rectangle_without(shape, place, gone))
    beyond = [Rectangle(-FAR, -FAR, FAR, 0), Rectangle(-FAR, height, FAR, FAR)]
    beyond += [Rectangle(-FAR, 0, 0, height), Rectangle(width, 0, FAR, height)]
    slopes = np.argwhere(stays & (covered > 0) & (covered < WHOLE)) + np.array([top, left])
    windows = [Rectangle(x, y, x + 1, y + 1) for y, x in slopes.tolist()]
    clipped = [_clipped(points_of(shape), window) for window in [*windows, *beyond]]
    polygons = [Polygon(points) for points in clipped if _area(points) > TINY]
    return [*rectangles_over(stays & (covered == WHOLE), left, top), *polygons]


def line_without(line: Line, drawn: Array, changed: Array) -> list[Shape] | None:
    """Without the stretches that have only drawn cells beside them, and a changed one. None if there are none."""
    stretches = []  # each with whether it stays, and the segment that it is part of
    for segment, (start, end) in enumerate(pairwise(line.points)):
        for first, last in pairwise(_grid_crossings(start, end, drawn.shape)):
            ends = np.array([start + (end - start) * first, start + (end - start) * last])
            beside = within(cells_of(Line(ends)), drawn.shape)
            stretches.append((not (drawn[beside].all() and changed[beside].any()), segment, ends))
    if all(stays for stays, _, _ in stretches):
        return None
    lines: list[Shape] = []
    for stays, group in groupby(stretches, key=lambda stretch: stretch[0]):
        if stays:
            run = list(group)
            corners = {segment: ends[1] for _, segment, ends in run}  # the last of each segment
            lines.append(Line(np.array([run[0][2][0], *corners.values()])))
    return lines


def _grid_crossings(start: Array, end: Array, size: tuple[int, ...]) -> list[float]:
    """How far along a segment it meets the lines of the grid, with 0 and 1."""
    shares = {0.0, 1.0}
    for first, last, cells in zip(start.tolist(), end.tolist(), size[::-1], strict=True):
        if abs(last - first) > TINY:
            low, high = max(math.ceil(min(first, last)), 0), min(math.floor(max(first, last)), cells)
            shares |= {round((line - first) / (last - first), 9) for line in range(low, high + 1)}
    return sorted(shares)


def _row_by_row(cells: Array) -> list[Rectangle]:
    """Each is as wide as the run of cells at its corner, and as tall as that allows."""
    left = np.pad(cells, ((0, 1), (0, 1)))
    found = []
    for y, x in np.argwhere(cells).tolist():
        if left[y, x]:
            end_x, end_y = x + int(left[y, x:].argmin()), y + 1
            while left[end_y, x:end_x].all():
                end_y += 1
            left[y:end_y, x:end_x] = False
            found.append(Rectangle(x, y, end_x, end_y))
    return found


def _rectangle_without(shape: Rectangle, place: Place, gone: Array) -> Iterator[Rectangle]:
    """All of it that lies beyond a side of the map counts as one more row or column."""
    height, width = gone.shape
    rows = int(shape.top < -TINY), int(shape.bottom > height + TINY)
    columns = int(shape.left < -TINY), int(shape.right > width + TINY)
    stays = np.pad(~gone[place], (rows, columns), constant_values=True)
    for left, top, right, bottom in rectangles_over(stays, place[1].start - columns[0], place[0].start - rows[0]):
        yield Rectangle(
            shape.left if left < 0 else max(left, shape.left),
            shape.top if top < 0 else max(top, shape.top),
            shape.right if right > width else min(right, shape.right),
            shape.bottom if bottom > height else min(bottom, shape.bottom),
        )


def _clipped(points: Array, window: Rectangle) -> Array:
    """The part of a polygon in a rectangle, cut off at one side after another."""
    for axis, limit, sign in (0, window.left, 1), (1, window.top, 1), (0, window.right, -1), (1, window.bottom, -1):
        depths = ((points[:, axis] - limit) * sign).tolist()
        kept = []
        for index, depth in enumerate(depths):
            before, earlier = points[index - 1], depths[index - 1]
            if depth * earlier < 0:
                kept.append(before + (points[index] - before) * earlier / (earlier - depth))
            if depth >= 0:
                kept.append(points[index])
        points = np.array(kept).reshape(-1, 2)
    return points


def _area(points: Array) -> float:
    x, y = points.T
    return abs(float(x @ np.roll(y, 1) - y @ np.roll(x, 1))) / 2
