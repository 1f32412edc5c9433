"""The cells that tiles make solid, by their collision shapes or their properties."""

from collections.abc import Sequence

import numpy as np

from tileloom.formats.tile_collision import TileCollision
from tileloom.formats.tiled.cells import flips_of
from tileloom.formats.tiled.meanings import says_solid, shapes_of
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.projection import Projection
from tileloom.formats.tiled.shapes import SOLID, Polygon, Rectangle, cells_of, coverage, extent, points_of, shape_of
from tileloom.formats.tiled.tilesets import Tileset, locate
from tileloom.maps import Array

Steps = list[tuple[int, int]]  # columns and rows from a tile's own cell
MAX_REACH = 64  # cells


def tile_collision(layers: Sequence[Array], size: tuple[int, ...], footprints: Footprints) -> TileCollision:
    """`layers` hold global ids."""
    collision = TileCollision.none(size)
    for gids in layers:
        collision.add(gids, {gid: _solid_steps(gid, footprints) for gid in np.unique(gids).tolist()})
    return collision


def fits_its_cell(gid: int, footprints: Footprints) -> bool:
    picture = extent(Polygon(footprints.of_tile(gid)))
    return max(picture.right - picture.left, picture.bottom - picture.top) <= 1


def _solid_steps(gid: int, footprints: Footprints) -> Steps:
    """A tile that fits its cell is solid with any shape. A larger one is solid where its shapes lie."""
    if not (found := locate(footprints.tilesets, gid)):
        return []
    tileset, number = found
    if not (tile := tileset.tiles.get(number)):
        return []
    shapes = shapes_of(tile)
    if not shapes and not says_solid(tile):
        return []
    if fits_its_cell(gid, footprints):
        return [(0, 0)]
    picture = extent(Polygon(footprints.of_tile(gid)))
    if not shapes:
        return _covered(Polygon(points_of(picture)))
    return [step for item in shapes for step in _covered(_on_map(item, tileset, number, flips_of(gid), picture))]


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
