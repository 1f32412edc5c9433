"""The tiles that are ladders, one-way platforms and the like. Their shapes and layers do not make them solid."""

import numpy as np

from tileloom.formats.movement_roles import CELL_ROLES
from tileloom.formats.tiled.cells import ID_BITS
from tileloom.formats.tiled.meanings import role_of_tile
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.tile_shapes import fits_its_cell
from tileloom.formats.tiled.tilesets import locate
from tileloom.maps import Array


def tile_roles(gids: Array, layer: str, footprints: Footprints) -> Array:
    """For each cell of the layer of that name, a place in CELL_ROLES."""
    used = np.unique(gids)
    roles = [CELL_ROLES.index(_role(gid, layer, footprints)) for gid in used.tolist()]
    return np.array(roles, np.uint8)[np.searchsorted(used, gids)]


def without_roles(gids: Array, layer: str, footprints: Footprints) -> Array:
    """The layer with only the tiles that may be solid."""
    return np.where(tile_roles(gids, layer, footprints), 0, gids)


def _role(gid: int, layer: str, footprints: Footprints) -> str:
    if not gid & ID_BITS or not (found := locate(footprints.tilesets, gid)):
        return ""
    tileset, number = found
    role = role_of_tile(tileset.tiles.get(number, {}), layer)
    return role if role and fits_its_cell(gid, footprints) else ""
