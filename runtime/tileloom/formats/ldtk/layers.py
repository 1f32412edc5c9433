"""The layers of an LDtk level, as its JSON holds them."""

from typing import Any

import numpy as np

from tileloom.maps import Array

Json = dict[str, Any]


def layer_of(level: Json, uid: int | None) -> Json | None:
    return next((layer for layer in level["layerInstances"] if layer["layerDefUid"] == uid), None)


def read_values(layer: Json) -> Array:
    """An IntGrid layer's cells, [height, width]."""
    cells, width, height = layer["intGridCsv"], layer["__cWid"], layer["__cHei"]
    if not set(map(type, [width, height, *cells])) <= {int}:
        raise ValueError(f"the layer {layer['__identifier']} has a cell or size that is not written as an integer")
    if min(width, height) < 1 or len(cells) != width * height:
        raise ValueError(f"the layer {layer['__identifier']} is {width}x{height}, but has {len(cells)} cells")
    return np.array(cells, np.int64).reshape(height, width)


def store_values(layer: Json, values: Array) -> None:
    cells = values.ravel().tolist()
    layer["intGridCsv"] = cells
    if layer.get("intGrid") is not None:  # a second copy in the form from before LDtk 0.8, which counts from 0
        layer["intGrid"] = [{"coordId": number, "v": value - 1} for number, value in enumerate(cells) if value]


def tiled_cells(layer: Json) -> set[tuple[int, int]]:
    """The x and y of each cell of a Tiles layer that has a tile."""
    size = layer["__gridSize"]
    return {(tile["px"][0] // size, tile["px"][1] // size) for tile in layer.get("gridTiles") or ()}


def items_of(field: Json) -> list[Any]:
    """The values of a custom field, whether it is an array or not."""
    value = field["__value"]
    items = value if isinstance(value, list) else [value]
    return [item for item in items if item is not None]
