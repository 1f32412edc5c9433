"""The cells of a layer that lie under something that the designer placed by hand."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tileloom.formats.ldtk.art import source_uid
from tileloom.formats.ldtk.layers import Json, items_of, read_values, tiled_cells
from tileloom.maps import Array

POINT_TYPES = ("Point", "Array<Point>")
# An entity is an area, such as a trigger or a camera zone, unless it is small, or thin like a ladder.
MAX_THING_CELLS = 16
MAX_STRIP_WIDTH = 2


class Box(NamedTuple):
    """In pixels, from the corner of its own layer."""

    left: float
    top: float
    width: float
    height: float


def covered_cells(definitions: Json, level: Json, grid: Json) -> Array:
    """Under entities and their points, under higher layers, and where placed tiles stand in for the grid's art."""
    covered = painted_over(grid, resting_on(definitions, level, [grid]))
    return covered | under_entities(level, grid, with_areas=True)


def resting_on(definitions: Json, level: Json, grids: list[Json]) -> list[Json]:
    """The other layers that are higher than one of the grids, or whose tiles stand in for its art."""
    uids = {grid["layerDefUid"] for grid in grids}
    stand_ins = {
        definition.get("autoTilesKilledByOtherLayerUid")
        for definition in definitions["layers"]
        if source_uid(definition) in uids
    }
    layers = level["layerInstances"]  # the top layer is listed first
    lowest = max(index for index, layer in enumerate(layers) if layer["layerDefUid"] in uids)
    return [
        layer
        for index, layer in enumerate(layers)
        if layer["layerDefUid"] not in uids and (index < lowest or layer["layerDefUid"] in stand_ins)
    ]


def painted_over(grid: Json, layers: Iterable[Json]) -> Array:
    """The cells of the grid that a tile or a value of those layers touches."""
    boxes = ((layer, _cell_box(layer, x, y)) for layer in layers for x, y in _painted_cells(layer))
    return _touched(grid, boxes)


def under_entities(level: Json, grid: Json, with_areas: bool) -> Array:
    """The cells of the grid that an entity or one of its points touches."""
    boxes = []
    for layer in level["layerInstances"]:
        for entity in layer.get("entityInstances") or ():
            box = _entity_box(entity)
            if with_areas or not _is_area(box, grid["__gridSize"]):
                boxes.append((layer, box))
            for field in entity["fieldInstances"]:
                if field["__type"] in POINT_TYPES:
                    boxes += [(layer, _cell_box(layer, point["cx"], point["cy"])) for point in items_of(field)]
    return _touched(grid, boxes)


def _touched(grid: Json, boxes: Iterable[tuple[Json, Box]]) -> Array:
    """Each box comes with its own layer."""
    touched = np.zeros((grid["__cHei"], grid["__cWid"]), bool)
    for layer, box in boxes:
        left = box.left + layer["__pxTotalOffsetX"] - grid["__pxTotalOffsetX"]
        top = box.top + layer["__pxTotalOffsetY"] - grid["__pxTotalOffsetY"]
        touched[_span(top, box.height, grid["__gridSize"]), _span(left, box.width, grid["__gridSize"])] = True
    return touched


def _entity_box(entity: Json) -> Box:
    (x, y), (pivot_x, pivot_y) = entity["px"], entity["__pivot"]
    width, height = max(entity["width"], 1), max(entity["height"], 1)
    return Box(x - pivot_x * width, y - pivot_y * height, width, height)


def _is_area(box: Box, grid_size: int) -> bool:
    width, height = box.width / grid_size, box.height / grid_size
    return width * height > MAX_THING_CELLS and min(width, height) > MAX_STRIP_WIDTH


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
