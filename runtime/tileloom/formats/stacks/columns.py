"""The different cells of a layered map, so that work is done once for each."""

from typing import NamedTuple

import numpy as np

from tileloom.formats.layered import Layers
from tileloom.maps import Array


class Columns(NamedTuple):
    tiles: Array  # [columns, layers]: places in `Layers.tiles`, or EMPTY
    solid: Array  # [columns]
    overhangs: Array  # [columns]
    roles: Array  # [columns]
    uses: Array  # [columns]
    of_cell: Array  # [height, width]: each cell's column


def columns_of(content: Layers) -> Columns:
    overhangs = np.zeros(content.solid.shape, int) if content.overhangs is None else content.overhangs
    roles = np.where(content.solid, 0, 0 if content.roles is None else content.roles)
    cells = np.stack([*(layer.cells for layer in content.layers), content.solid, overhangs, roles], -1, dtype=np.int32)
    rows = np.ascontiguousarray(cells.reshape(-1, cells.shape[-1]))
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()  # far quicker to sort than rows of numbers
    _, first, of_cell, uses = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    tiles, (solid, overhangs, roles) = rows[first, :-3], rows[first, -3:].T
    return Columns(tiles, solid.astype(bool), overhangs, roles, uses, of_cell.reshape(content.solid.shape))
