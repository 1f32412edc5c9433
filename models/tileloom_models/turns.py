"""The rotations and flips under which a tile set's maps are still good ones."""

from collections.abc import Collection
from itertools import product

import numpy as np

from tileloom.maps import Array
from tileloom.maps.tileset import FLIPS

Turn = tuple[bool, bool, bool]  # flip left-right, flip top-bottom, then transpose


def turns(flips: Collection[str]) -> list[Turn]:
    """Every rotation and flip that a tile set's flips combine to, the identity first."""
    across, down, diagonal = ((False, True) if flip in flips else (False,) for flip in FLIPS)
    return list(product(across, down, diagonal))


def turn(grids: Array, how: Turn) -> Array:
    """`grids` are [..., height, width]."""
    across, down, diagonal = how
    if across:
        grids = np.flip(grids, -1)
    if down:
        grids = np.flip(grids, -2)
    return grids.swapaxes(-2, -1) if diagonal else grids
