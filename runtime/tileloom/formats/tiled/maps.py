"""One tile layer of a Tiled map. Its values are global tile ids, with their flags."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tileloom.errors import FileError
from tileloom.formats.contents import (
    MapFile,
    NoMaps,
    StoredMap,
    choose_layer,
    understanding,
)
from tileloom.formats.relocation import relocated
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.blocks import assembled, changes, check_orientation, filled_box, is_infinite, read_blocks
from tileloom.formats.tiled.cells import FLAGS, ID_BITS, flips_of
from tileloom.formats.tiled.cover import Cover
from tileloom.formats.tiled.identity import HasTilesets, label_together
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Box, layers_of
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
        check_orientation(path, outline)
        layers = list(layers_of(outline, "tilelayer"))
        if not layers:
            raise NoMaps(f"{path} has no tile layer")
        index = choose_layer(path, [item.name for item in layers], layer)
        self.chosen, self.above = layers[index], layers[index + 1 :]
        self.layer = self.chosen.name
        self.blocks = read_blocks(path, document, self.chosen.outline)
        self.box = self._box()
        values = assembled(self.blocks, self.box)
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
                cover.add_tiles(layer, read_blocks(self.path, self.document, layer.outline))
            for layer in layers_of(header, "objectgroup"):
                cover.add_objects(layer)
        return cover.cells()

    def values(self) -> list[int]:
        return [0, *(tileset.first + number for tileset in self.tilesets for number in tileset.ids())]

    def flipped(self, value: int, flips: str) -> int:
        return value & ID_BITS | sum(FLAGS[letter] for letter in flips)

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        def move(reference: str) -> str:
            return relocated(reference, self.origin, target)

        with understanding(self.path, "Tiled map"):
            return {target: self.document.rewritten(self.chosen.outline, changes(self.blocks, self.box, values), move)}

    def _locate(self, value: int) -> tuple[Tileset, int]:
        if found := locate(self.tilesets, value):
            return found
        raise FileError(f"{self.path} is not a valid Tiled map: a cell's tile is in none of its tilesets")

    def _box(self) -> Box:
        if not is_infinite(self.document.outline):
            return self.blocks[0].box
        if box := filled_box(self.path, self.blocks):
            return box
        raise NoMaps(f"the layer {self.layer!r} of {self.path} is infinite and empty; paint its corners first")
