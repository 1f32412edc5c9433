"""The cells that tiles make solid, by their collision shapes or their properties."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tileloom.formats.tiled.cells import flips_of
from tileloom.formats.tiled.meanings import is_collision_object, says_solid
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.projection import Projection
from tileloom.formats.tiled.shapes import SOLID, Polygon, Rectangle, cells_of, coverage, extent, points_of, shape_of
from tileloom.formats.tiled.tilesets import Tileset, locate
from tileloom.maps import Array

Steps = list[tuple[int, int]]  # columns and rows from a tile's own cell
MAX_REACH = 64  # cells


def solid_tiles(layers: Sequence[Array], size: tuple[int, ...], footprints: Footprints) -> Array:
    """`layers` hold global ids."""
    solid = np.zeros(size, bool)
    for gids in layers:
        by_step = defaultdict(list)
        for gid in np.unique(gids).tolist():
            for step in _solid_steps(gid, footprints):
                by_step[step].append(gid)
        for (right, down), marked in by_step.items():
            rows, columns = np.nonzero(np.isin(gids, marked))
            y, x = rows + down, columns + right
            inside = (y >= 0) & (y < size[0]) & (x >= 0) & (x < size[1])
            solid[y[inside], x[inside]] = True
    return solid


def _solid_steps(gid: int, footprints: Footprints) -> Steps:
    """A tile that fits its cell is solid with any shape. A larger one is solid where its shapes lie."""
    if not (found := locate(footprints.tilesets, gid)):
        return []
    tileset, number = found
    if not (tile := tileset.tiles.get(number)):
        return []
    objects = (tile.get("objectgroup") or {}).get("objects", ())
    shapes = [item for item in objects if is_collision_object(item, True) and _has_size(item)]
    if not shapes and not says_solid(tile):
        return []
    picture = extent(Polygon(footprints.of_tile(gid)))
    if max(picture.right - picture.left, picture.bottom - picture.top) <= 1:
        return [(0, 0)]
    if not shapes:
        return _covered(Polygon(points_of(picture)))
    return [step for item in shapes for step in _covered(_on_map(item, tileset, number, flips_of(gid), picture))]


def _has_size(item: Outline) -> bool:
    return bool(item.get("polygon") or item.get("polyline") or float(item.get("width", 0)))


def _on_map(item: Outline, tileset: Tileset, number: int, flips: str, picture: Rectangle) -> Polygon:
    """A shape of a tile whose picture lies there."""
    width, height = tileset.tile_size(number)
    points = points_of(shape_of(item, Projection({"tilewidth": width, "tileheight": height})))  # from 0 to 1
    if "d" in flips:
        points = points[:, ::-1]
    points = np.where(["h" in flips, "v" in flips], 1 - points, points)
    return Polygon(points * (picture.right - picture.left, picture.bottom - picture.top) + picture[:2])


def _covered(shape: Polygon) -> Steps:
    left, top, width, height = cells_of(shape)
    place = slice(top, top + min(height, MAX_REACH)), slice(left, left + min(width, MAX_REACH))
    return [(left + x, top + y) for y, x in np.argwhere(coverage(shape, place) >= SOLID).tolist()]
