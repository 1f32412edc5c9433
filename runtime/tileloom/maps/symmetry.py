"""The symmetries that a map can have."""

import numpy as np

from tileloom.maps import Array

# The axes that each mirror image reverses.
MIRRORS: dict[str, tuple[tuple[int, ...], ...]] = {
    "none": (),
    "left-right": ((-1,),),
    "top-bottom": ((-2,),),
    "both": ((-1,), (-2,), (-2, -1)),
    "rotate": ((-2, -1),),
}
SYMMETRIES = tuple(MIRRORS)


def images(grids: Array, symmetry: str) -> list[Array]:
    """`grids` [..., height, width] itself, then each of its mirror images."""
    return [grids, *(np.flip(grids, axes) for axes in MIRRORS[symmetry])]


def symmetry_of(grids: Array) -> Array:
    """The index in SYMMETRIES of each grid's fullest symmetry."""
    across, down, turned = ((grids == image).all((-2, -1)) for image in images(grids, "both")[1:])
    return np.select([across & down, across, down, turned], [3, 1, 2, 4], 0)


def flips_needed(symmetry: str) -> set[str]:
    return {"left-right" if axis == -1 else "top-bottom" for axes in MIRRORS[symmetry] for axis in axes}
