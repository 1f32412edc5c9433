"""The different cells of a layered map, so that work is done once for each."""

from typing import NamedTuple

import numpy as np

from tileloom.formats.layered import Layers
from tileloom.maps import Array


class Columns(NamedTuple):
    tiles: Array  # [columns, layers]: places in `Layers.tiles`, or EMPTY
    solid: Array  # [columns]
    overhangs: Array  # [columns]
    uses: Array  # [columns]
    of_cell: Array  # [height, width]: each cell's column


def columns_of(content: Layers) -> Columns:
    overhangs = np.zeros(content.solid.shape, int) if content.overhangs is None else content.overhangs
    cells = np.stack([*(layer.cells for layer in content.layers), content.solid, overhangs], -1, dtype=np.int32)
    rows = np.ascontiguousarray(cells.reshape(-1, cells.shape[-1]))
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()  # far quicker to sort than rows of numbers
    _, first, of_cell, uses = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    found = rows[first]
    return Columns(found[:, :-2], found[:, -2].astype(bool), found[:, -1], uses, of_cell.reshape(content.solid.shape))
