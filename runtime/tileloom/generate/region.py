"""Which cells a request keeps, and which it draws."""

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request, to_grid, to_mask
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import sides
from tileloom.maps.symmetry import images

MAX_CELL_TILES = 2**25  # the loop holds a chance for every tile in every cell


def kept_cells(request: Request, profile: Profile) -> tuple[Grid, Grid]:
    """The map to start from, and the same with UNDRAWN in the cells that may change."""
    if request.source is None:
        source = np.full((request.height or profile.height, request.width or profile.width), UNDRAWN)
        drawn = np.ones(source.shape, bool)
    else:
        source, locked = to_grid("the source", request.source, profile.tileset, request.layer)
        height, width = source.shape
        if (request.width or width, request.height or height) != (width, height):
            raise RequestError(f"the source is {width}x{height}, and a redraw keeps its size; leave out the size")
        drawn = to_mask("region", request.region, height, width)
        if request.region is None and not (request.keep or request.vary):
            if not (source == UNDRAWN).any():
                raise RequestError("nothing to draw: give a region, a share to vary, tiles to keep, or cells marked ?")
            drawn[:] = False
        if drawn.any() and locked[drawn].all() and not request.unlock:
            raise RequestError("objects, events or other layers lock every cell to draw; add --unlock to redraw them")
        drawn &= ~profile.tileset.select(request.keep)[source] & (~locked | request.unlock)
        drawn |= source == UNDRAWN

    if profile.fixed_size and (source.shape[0] < profile.height or source.shape[1] < profile.width):
        raise RequestError(f"this model's graph has a fixed size; ask for {profile.width}x{profile.height} or more")
    if drawn.sum() * len(profile.tileset) > MAX_CELL_TILES:
        most = MAX_CELL_TILES // len(profile.tileset)
        raise RequestError(f"with {len(profile.tileset)} tiles, the limit is {most} drawn cells; draw it in parts")
    return source, np.where(drawn, UNDRAWN, source)


def variation(source: Grid, kept: Grid, share: float, symmetry: str, rng: np.random.Generator) -> Grid:
    """`source` with a share of the cells that may change undrawn, in blobs: a lone cell would come back the same."""
    field: Array = rng.standard_normal(source.size).reshape(source.shape)
    for _ in range(4):
        field += sides(field, 0).sum(0)
    field = np.where(kept == UNDRAWN, np.minimum.reduce(images(field, symmetry)), np.inf)
    cells = max(1, int(share * (kept == UNDRAWN).sum()))
    return np.where(field <= np.sort(field, axis=None)[cells - 1], kept, source)
