"""The cells of a layer that lie under objects, or under the tiles of higher layers."""

from collections.abc import Iterable

import numpy as np

from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Block, Box, Layer
from tileloom.formats.tiled.projection import bounds
from tileloom.maps import Array


class Cover:
    def __init__(self, layer: Layer, box: Box, footprints: Footprints) -> None:
        self.footprints, self.box = footprints, box
        self.origin = self._tiles_origin(layer)
        # Each rectangle adds to its corners, so that it costs the same however large it is.
        self.corners = np.zeros((box[3] + 1, box[2] + 1), np.int64)

    def add_objects(self, layer: Layer) -> None:
        shift = self.footprints.projection.cells(layer.offset) - self.origin
        found = [bounds(self.footprints.of_object(item) + shift) for item in layer.outline.get("objects", ())]
        self._add(np.array(found, np.int64).reshape(-1, 4))

    def add_tiles(self, layer: Layer, blocks: Iterable[Block]) -> None:
        shift = self._tiles_origin(layer) - self.origin
        reaches: dict[int, Array] = {}  # the bounds of each tile, from its own cell
        for block in blocks:
            rows, columns = np.nonzero(block.gids)
            gids, which = np.unique(block.gids[rows, columns], return_inverse=True)
            for gid in set(gids.tolist()) - reaches.keys():
                reaches[gid] = bounds(self.footprints.of_tile(gid) + shift)
            reach = np.array([reaches[gid] for gid in gids.tolist()], np.int64).reshape(-1, 4)
            x, y = columns + block.box[0], rows + block.box[1]
            self._add(reach[which] + np.stack([x, y, x, y], axis=1))

    def cells(self) -> Array:
        return self.corners.cumsum(0).cumsum(1)[:-1, :-1] > 0

    def _tiles_origin(self, layer: Layer) -> Array:
        """Besides its offset in pixels, a tile layer of an old map may have a position in cells."""
        position = float(layer.outline.get("x", 0)), float(layer.outline.get("y", 0))
        return self.footprints.projection.cells(layer.offset) + position

    def _add(self, rectangles: Array) -> None:
        """[rectangles, 4], as `bounds` gives them."""
        x, y, width, height = self.box
        left, top, right, bottom = (rectangles - (x, y, x, y)).clip(0, (width, height, width, height)).T
        for row, column, sign in (top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1):
            np.add.at(self.corners, (row, column), sign)
