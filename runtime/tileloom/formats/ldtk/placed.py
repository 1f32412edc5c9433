"""The cells of an IntGrid layer that lie under something that the designer placed by hand."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tileloom.formats.ldtk.art import source_uid
from tileloom.formats.ldtk.layers import Json, items_of, read_values, tiled_cells
from tileloom.maps import Array


class Box(NamedTuple):
    """In pixels, from the corner of its own layer."""

    left: float
    top: float
    width: float
    height: float


def covered_cells(definitions: Json, level: Json, grid: Json) -> Array:
    """Under entities and their points, under higher layers, and where placed tiles stand in for the grid's art."""
    stand_ins = {
        definition.get("autoTilesKilledByOtherLayerUid")
        for definition in definitions["layers"]
        if source_uid(definition) == grid["layerDefUid"]
    }
    covered = np.zeros((grid["__cHei"], grid["__cWid"]), bool)
    is_above = True  # the top layer is listed first
    for layer in level["layerInstances"]:
        if layer is grid:
            is_above = False
            continue
        boxes = list(_entity_boxes(layer))
        if is_above or layer["layerDefUid"] in stand_ins:
            boxes += [_cell_box(layer, x, y) for x, y in _painted_cells(layer)]
        for box in boxes:
            left = box.left + layer["__pxTotalOffsetX"] - grid["__pxTotalOffsetX"]
            top = box.top + layer["__pxTotalOffsetY"] - grid["__pxTotalOffsetY"]
            covered[_span(top, box.height, grid["__gridSize"]), _span(left, box.width, grid["__gridSize"])] = True
    return covered


def _entity_boxes(layer: Json) -> Iterator[Box]:
    for entity in layer.get("entityInstances") or ():
        (x, y), (pivot_x, pivot_y) = entity["px"], entity["__pivot"]
        width, height = max(entity["width"], 1), max(entity["height"], 1)
        yield Box(x - pivot_x * width, y - pivot_y * height, width, height)
        for field in entity["fieldInstances"]:
            if field["__type"] in ("Point", "Array<Point>"):
                yield from (_cell_box(layer, point["cx"], point["cy"]) for point in items_of(field))


def _painted_cells(layer: Json) -> set[tuple[int, int]]:
    if layer["__type"] == "IntGrid":
        return {(x, y) for y, x in np.argwhere(read_values(layer)).tolist()}
    return tiled_cells(layer)


def _cell_box(layer: Json, x: int, y: int) -> Box:
    size = layer["__gridSize"]
    return Box(x * size, y * size, size, size)


def _span(start: float, length: float, grid_size: int) -> slice:
    """The rows or columns that a run of pixels touches."""
    first = round(start)
    return slice(max(first // grid_size, 0), max(math.ceil((first + length) / grid_size), 0))
