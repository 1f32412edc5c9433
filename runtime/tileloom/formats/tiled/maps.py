"""One tile layer of a Tiled map. Its values are global tile ids, with their flags."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import (
    MAX_LAYER_CELLS,
    Draft,
    EditorFile,
    NoMaps,
    check_size,
    choose_layer,
    understanding,
)
from tileloom.formats.marks import Mark
from tileloom.formats.relocation import relocated
from tileloom.formats.tiled.cells import FLAGS, ID_BITS, decode
from tileloom.formats.tiled.json_document import JsonDocument, Outline
from tileloom.formats.tiled.objects import Box, object_box
from tileloom.formats.tiled.tilesets import Tileset
from tileloom.formats.tiled.xml_document import XmlDocument, read_xml
from tileloom.maps import Array

if TYPE_CHECKING:
    from PIL.Image import Image


def read(path: Path, data: Any, layer: str | None) -> "TiledMap":
    """`data` is the parsed file if it is JSON."""
    with understanding(path, "Tiled map"):
        is_xml = path.suffix.lower() == ".tmx"
        return TiledMap(path, XmlDocument(read_xml(path, "map")) if is_xml else JsonDocument(data), layer)


def layers_of(parent: Outline, kind: str, prefix: str = "") -> Iterator[tuple[str, Outline]]:
    """From the bottom up, each with its name after those of its groups."""
    for layer in parent.get("layers", ()):
        name = f"{prefix}{layer.get('name', '')}"
        if layer["type"] == kind:
            yield name, layer
        elif layer["type"] == "group":
            yield from layers_of(layer, kind, f"{name}/")


class TiledMap(EditorFile):
    """The map of an infinite layer is the smallest rectangle that holds its tiles: `box`."""

    def __init__(self, path: Path, document: XmlDocument | JsonDocument, layer: str | None) -> None:
        super().__init__(path)
        self.document, self.suffixes, outline = document, document.suffixes, document.outline
        if (orientation := outline.get("orientation", "orthogonal")) not in ("orthogonal", "isometric", "oblique"):
            raise FileError(f"{path} is a {orientation} map, whose cells do not neighbour as those of a square grid do")
        layers = list(layers_of(outline, "tilelayer"))
        if not layers:
            raise NoMaps(f"{path} has no tile layer")
        chosen = choose_layer(path, [name for name, _ in layers], layer)
        (self.layer, self.outline), self.above = layers[chosen], [other for _, other in layers[chosen + 1 :]]
        self.infinite = outline.get("infinite") in (True, "1")
        self.blocks = self._read_blocks(self.outline)
        self.box, values = self._assemble()
        self.drafts = [Draft(values)]

        self.tilesets = sorted((Tileset(item, path) for item in outline["tilesets"]), key=lambda item: item.first)
        for index, tileset in enumerate(self.tilesets):
            if tileset.name in (other.name for other in self.tilesets[:index]):
                tileset.name += f" {index + 1}"
        if (ids := values & ID_BITS).any() and (not self.tilesets or ids[ids > 0].min() < self.tilesets[0].first):
            raise ValueError("a cell's tile is in none of its tilesets")

    def mark(self, value: int) -> Mark:
        if not value & ID_BITS:
            return Mark("tiled", number=-1)
        tileset, number, flips = self._locate(value)
        with understanding(tileset.path, "Tiled tileset"):
            return tileset.mark(number, flips)

    def picture(self, value: int) -> "Image | None":
        if not value & ID_BITS:
            return None
        tileset, number, flips = self._locate(value)
        with understanding(tileset.path, "Tiled tileset"):
            return tileset.picture(number, flips)

    def locked(self, draft: Draft) -> Array:
        """The cells under objects, and under the tiles of higher layers."""
        locked, header = np.zeros(draft.values.shape, bool), self.document.outline
        with understanding(self.path, "Tiled map"):
            for _, box, gids in (block for layer in self.above for block in self._read_blocks(layer)):
                inside, outside = _overlap(box, self.box)
                locked[outside] |= gids[inside] != 0
            for item in (item for _, layer in layers_of(header, "objectgroup") for item in layer.get("objects", ())):
                locked[_overlap(object_box(item, header, self.path, self._alignment), self.box)[1]] = True
        return locked

    def values(self) -> list[int]:
        with understanding(self.path, "Tiled map"):
            return [0, *(tileset.first + number for tileset in self.tilesets for number in tileset.ids())]

    def flipped(self, value: int, flips: str) -> int:
        return value & ID_BITS | sum(FLAGS[letter] for letter in flips)

    def rewritten(self, draft: Draft, values: Array, target: Path) -> dict[Path, bytes]:
        for block, box, gids in self.blocks + self._missing_chunks(values):
            inside, outside = _overlap(box, self.box)
            if (gids[inside] != values[outside]).any():
                gids[inside] = values[outside]
                self.document.store(self.outline, block, gids)
        with understanding(self.path, "Tiled map"):
            self.document.relocate(lambda reference: relocated(reference, self.path, target))
            return {target: self.document.dump()}

    def _locate(self, value: int) -> tuple[Tileset, int, str]:
        tileset = self.tilesets[bisect_right(self.tilesets, value & ID_BITS, key=lambda item: item.first) - 1]
        return tileset, (value & ID_BITS) - tileset.first, "".join(name for name, bit in FLAGS.items() if value & bit)

    def _alignment(self, value: int) -> str:
        return self._locate(value)[0].outline.get("objectalignment", "").removeprefix("unspecified")

    def _read_blocks(self, layer: Outline) -> list[tuple[Outline, Box, Array]]:
        """The chunks of an infinite layer, or the whole of a finite one."""
        blocks, cells = [], 0
        for block in layer["chunks"] if self.infinite else [layer]:
            left, top = (int(block["x"]), int(block["y"])) if self.infinite else (0, 0)
            width, height = int(block["width"]), int(block["height"])
            check_size(self.path, width, height)
            if (cells := cells + width * height) > MAX_LAYER_CELLS:
                raise FileError(f"{self.path} has a layer of more than the limit of {MAX_LAYER_CELLS:,} cells")
            gids = decode(self.document.cells(layer, block), layer.get("compression", ""), width, height)
            blocks.append((block, (left, top, width, height), gids))
        return blocks

    def _assemble(self) -> tuple[Box, Array]:
        if not self.infinite:
            return self.blocks[0][1], self.blocks[0][2].copy()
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

    def _missing_chunks(self, values: Array) -> list[tuple[Outline, Box, Array]]:
        """New, empty chunks wherever `values` has tiles and the layer has no chunk."""
        uncovered = values != 0
        for _, box, _ in self.blocks:
            uncovered[_overlap(box, self.box)[1]] = False
        width, height = size = self.blocks[0][1][2:]
        chunks = []
        for left, top in np.unique((np.argwhere(uncovered)[:, ::-1] + self.box[:2]) // size * size, axis=0).tolist():
            chunk = {"x": left, "y": top, "width": width, "height": height}
            self.document.add_chunk(self.outline, chunk)
            chunks.append((chunk, (left, top, width, height), np.zeros((height, width), np.int64)))
        return chunks


def _overlap(a: Box, b: Box) -> list[tuple[slice, slice]]:
    """The cells that two boxes share, as an index into each."""
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = max(left, min(a[0] + a[2], b[0] + b[2])), max(top, min(a[1] + a[3], b[1] + b[3]))
    return [np.s_[top - y : bottom - y, left - x : right - x] for x, y, _, _ in (a, b)]
