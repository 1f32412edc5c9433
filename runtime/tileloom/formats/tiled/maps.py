"""One tile layer of a Tiled map. Its values are global tile ids, with their flags."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import (
    MAX_LAYER_CELLS,
    MapFile,
    NoMaps,
    StoredMap,
    check_size,
    choose_layer,
    understanding,
)
from tileloom.formats.relocation import relocated
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.cells import FLAGS, ID_BITS, decode, flips_of
from tileloom.formats.tiled.cover import Cover
from tileloom.formats.tiled.identity import HasTilesets, label_together
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Block, Box, Outline, layers_of
from tileloom.formats.tiled.projection import Projection
from tileloom.formats.tiled.tilesets import Tileset, locate
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet

if TYPE_CHECKING:
    from PIL.Image import Image


def read(path: Path, data: Any, layer: str | None, tileset: TileSet | None = None) -> "TiledMap":
    """`data` is the parsed file if it is JSON. The map's tilesets are labelled as `tileset` calls them."""
    with understanding(path, "Tiled map"):
        is_xml = path.suffix.lower() == ".tmx"
        file = TiledMap(path, XmlDocument(path) if is_xml else JsonDocument(path, data), layer)
    label_together([file], tileset)
    return file


class TiledMap(MapFile, HasTilesets):
    """The map of an infinite layer is the smallest rectangle that holds its tiles: `box`."""

    def __init__(self, path: Path, document: XmlDocument | JsonDocument, layer: str | None) -> None:
        super().__init__(path)
        self.document, self.suffixes, outline = document, document.suffixes, document.outline
        self.origin = Path(os.path.realpath(path.parent), path.name)  # the working folder may change before saving
        if (orientation := outline.get("orientation", "orthogonal")) not in ("orthogonal", "isometric", "oblique"):
            raise FileError(f"{path} is a {orientation} map, whose cells do not neighbour as those of a square grid do")
        layers = list(layers_of(outline, "tilelayer"))
        if not layers:
            raise NoMaps(f"{path} has no tile layer")
        index = choose_layer(path, [item.name for item in layers], layer)
        self.chosen, self.above = layers[index], layers[index + 1 :]
        self.layer = self.chosen.name
        self.infinite = outline.get("infinite") in (True, "1")
        self.blocks = self._read_blocks(self.chosen.outline)
        self.box, values = self._assemble()
        self.maps = [StoredMap(values)]

        self.tilesets = sorted((Tileset(item, path) for item in outline["tilesets"]), key=lambda item: item.first)
        self.identities = [tileset.identity() for tileset in self.tilesets]
        self.labels = [tileset.name for tileset in self.tilesets]
        if (ids := values & ID_BITS).any():
            self._locate(int(ids[ids > 0].min()))

    def tile_info(self, value: int) -> TileInfo:
        if not value & ID_BITS:
            return TileInfo("tiled", number=-1)
        tileset, number = self._locate(value)
        with understanding(tileset.path, "Tiled tileset"):
            return tileset.tile_info(number, flips_of(value), self.labels[self.tilesets.index(tileset)])

    def picture(self, value: int) -> "Image | None":
        if not value & ID_BITS:
            return None
        tileset, number = self._locate(value)
        with understanding(tileset.path, "Tiled tileset"):
            return tileset.picture(number, flips_of(value))

    def locked(self, stored: StoredMap) -> Array:
        """The cells under objects, and under the tiles of higher layers."""
        header = self.document.outline
        with understanding(self.path, "Tiled map"):
            cover = Cover(self.chosen, self.box, Footprints(self.path, Projection(header), self.tilesets))
            for layer in self.above:
                cover.add_tiles(layer, self._read_blocks(layer.outline))
            for layer in layers_of(header, "objectgroup"):
                cover.add_objects(layer)
        return cover.cells()

    def values(self) -> list[int]:
        return [0, *(tileset.first + number for tileset in self.tilesets for number in tileset.ids())]

    def flipped(self, value: int, flips: str) -> int:
        return value & ID_BITS | sum(FLAGS[letter] for letter in flips)

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        changes = []
        for block in [*self.blocks, *self._missing_chunks(values)]:
            inside, outside = _overlap(block.box, self.box)
            if (block.gids[inside] != values[outside]).any():
                gids = block.gids.copy()
                gids[inside] = values[outside]
                changes.append((block, gids))

        def move(reference: str) -> str:
            return relocated(reference, self.origin, target)

        with understanding(self.path, "Tiled map"):
            return {target: self.document.rewritten(self.chosen.outline, changes, move)}

    def _locate(self, value: int) -> tuple[Tileset, int]:
        if found := locate(self.tilesets, value):
            return found
        raise FileError(f"{self.path} is not a valid Tiled map: a cell's tile is in none of its tilesets")

    def _read_blocks(self, layer: Outline) -> list[Block]:
        blocks, cells = [], 0
        for block in layer["chunks"] if self.infinite else [layer]:
            left, top = (int(block["x"]), int(block["y"])) if self.infinite else (0, 0)
            width, height = int(block["width"]), int(block["height"])
            check_size(self.path, width, height)
            if (cells := cells + width * height) > MAX_LAYER_CELLS:
                raise FileError(f"{self.path} has a layer of more than the limit of {MAX_LAYER_CELLS:,} cells")
            gids = decode(self.document.cells(layer, block), layer.get("compression", ""), width, height)
            blocks.append(Block(block, (left, top, width, height), gids))
        return blocks

    def _assemble(self) -> tuple[Box, Array]:
        if not self.infinite:
            return self.blocks[0].box, self.blocks[0].gids.copy()
        filled = [np.argwhere(gids)[:, ::-1] + box[:2] for _, box, gids in self.blocks if gids.any()]  # x, y
        if not filled:
            raise NoMaps(f"the layer {self.layer!r} of {self.path} is infinite and empty; paint its corners first")
        cells = np.concatenate(filled)
        (left, top), (width, height) = cells.min(0).tolist(), (np.ptp(cells, axis=0) + 1).tolist()
        check_size(self.path, width, height)
        values = np.zeros((height, width), np.int64)
        for _, box, gids in self.blocks:
            inside, outside = _overlap(box, (left, top, width, height))
            values[outside] = gids[inside]
        return (left, top, width, height), values

    def _missing_chunks(self, values: Array) -> Sequence[Block]:
        """New, empty chunks wherever `values` has tiles and the layer has no chunk."""
        uncovered = values != 0
        for block in self.blocks:
            uncovered[_overlap(block.box, self.box)[1]] = False
        width, height = size = self.blocks[0].box[2:]
        corners = np.unique((np.argwhere(uncovered)[:, ::-1] + self.box[:2]) // size * size, axis=0)
        empty = np.zeros((height, width), np.int64)
        return [Block(None, (left, top, width, height), empty) for left, top in corners.tolist()]


def _overlap(a: Box, b: Box) -> list[tuple[slice, slice]]:
    """The cells that two boxes share, as an index into each."""
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = max(left, min(a[0] + a[2], b[0] + b[2])), max(top, min(a[1] + a[3], b[1] + b[3]))
    return [np.s_[top - y : bottom - y, left - x : right - x] for x, y, _, _ in (a, b)]
