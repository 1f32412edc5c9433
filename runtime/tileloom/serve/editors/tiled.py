"""A map that is open in Tiled. Its edits are those that a file of it would get, recorded for the plugin to make."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from tileloom.formats.contents import understanding
from tileloom.formats.layered import FILE, Layers
from tileloom.formats.tiled.blocks import is_infinite
from tileloom.formats.tiled.cells import ID_BITS, flips_of
from tileloom.formats.tiled.editing import Changes
from tileloom.formats.tiled.layered import TiledLayers
from tileloom.formats.tiled.outline import Block, Box, Layer, Outline
from tileloom.formats.tiled.setups import embedded_json, embedded_xml
from tileloom.formats.tiled.whole_map import WholeMap
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.maps import Array
from tileloom.maps.stacks import Setup
from tileloom.serve.editors.open_map import OpenMap

WHAT = "Tiled map"
Margins = tuple[int, int, int, int]  # left, top, right, bottom
ONE_CELL = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1}


class OpenTiledMap(OpenMap):
    layered: TiledLayers

    def __init__(self, path: Path, layer: str, chosen_layers: Sequence[str]) -> None:
        self._chosen_layers = chosen_layers
        self._margins: Margins = (0, 0, 0, 0)
        with understanding(path, WHAT):
            self.layered = TiledLayers(WholeMap(path, XmlDocument(path), chosen_layers))
        self.is_bounded = not is_infinite(self.layered.whole.header)

    def to_grid(self, cells: Array) -> Array:
        return cells - self.layered.whole.box[:2]

    def to_editor(self, cells: Array) -> Array:
        return cells + self.layered.whole.box[:2]

    def grow(self, left: int, top: int, right: int, bottom: int) -> None:
        self._margins = left, top, right, bottom
        with understanding(self.layered.path, WHAT):
            self.layered = TiledLayers(GrownMap(self.layered.whole, self._chosen_layers, self._margins))

    def edits(self, content: Layers, drawn: Array) -> dict[str, Any]:
        recorder = Recorder(self.layered.whole)
        self.layered.edit(content, drawn, recorder)
        resize = self._margins if self.is_bounded and any(self._margins) else None
        return recorder.edits | {"resize": resize}


class GrownMap(WholeMap):
    def __init__(self, whole: WholeMap, names: Sequence[str], margins: Margins) -> None:
        (x, y, width, height), (left, top, right, bottom) = whole.box, margins
        self._grown = x - left, y - top, left + width + right, top + height + bottom
        super().__init__(whole.path, whole.document, names)

    def _box(self, blocks: Sequence[Block]) -> Box:
        return self._grown


class Recorder(Changes):
    """Layers, objects and tilesets go by their places, since other tools write maps whose ids repeat."""

    def __init__(self, whole: WholeMap) -> None:
        super().__init__(whole.header)
        self.origin = whole.origin
        self.edits: dict[str, list[Any]] = {"tilesets": [], "layers": [], "cells": [], "replaced": [], "added": []}
        self._first_ids = [tileset.first for tileset in whole.tilesets]
        self._layers = list(_all_layers(whole.header))
        self._highest_over: dict[int, int] = {}  # for a layer, the last one that was put over it

    def add_tileset(self, setup: Setup, first: int) -> None:
        """It travels inside an empty map, which Tiled reads without opening a tab, embedded or not."""
        self._first_ids.append(first)
        if "tsj" in setup:
            tileset = embedded_json(setup, self.origin, _absolute) | {"firstgid": 1}
            holder = ONE_CELL | {"type": "map", "layers": [], "tilesets": [tileset]}
            self.edits["tilesets"].append({"format": "json", "map": json.dumps(holder)})
            return
        root = Element("map", {key: str(value) for key, value in ONE_CELL.items()})
        if "tsx" in setup:
            root.append(embedded_xml(setup, self.origin, _absolute))
        else:
            SubElement(root, "tileset", source=_absolute(setup["source"]))
        root[0].set("firstgid", "1")
        self.edits["tilesets"].append({"format": "tmx", "map": tostring(root, "unicode")})

    def set_cells(self, layer: Layer, changes: Sequence[tuple[Block, Array]]) -> None:
        for block, gids in changes:
            self._add_cells(layer.outline, block.box, gids, gids != block.gids)

    def replace_object(self, group: Layer, item: Outline, pieces: Sequence[Outline]) -> None:
        place = _place(item, group.outline["objects"])
        self.edits["replaced"].append({"layer": _place(group.outline, self._layers), "object": place, "pieces": pieces})

    def add_objects(self, group: Layer, items: Sequence[Outline]) -> None:
        self.edits["added"].append({"layer": _place(group.outline, self._layers), "objects": items})

    def _insert_layer(self, layer: Outline, neighbour: Outline, parent: Outline, over: bool) -> None:
        beside = own = _place(neighbour, self._layers)
        place = len(self._layers)
        self._layers.append(layer)
        if over:
            beside = self._highest_over.get(own, own)
            self._highest_over[own] = place
        settings = {key: layer[key] for key in ("type", "name", "visible", "opacity") if key in layer}
        self.edits["layers"].append(settings | {"beside": beside, "over": over})
        for box, gids in layer.get("blocks", ()):
            self._add_cells(layer, box, gids, gids != 0)
        if "objects" in layer:
            self.edits["added"].append({"layer": place, "objects": layer["objects"]})

    def _add_cells(self, layer: Outline, box: Box, gids: Array, changed: Array) -> None:
        cells = []
        for (y, x), gid in zip(np.argwhere(changed).tolist(), gids[changed].tolist(), strict=True):
            cells.append([box[0] + x, box[1] + y, *self._tile(gid)])
        if cells:
            self.edits["cells"].append({"layer": _place(layer, self._layers), "cells": cells})

    def _tile(self, gid: int) -> tuple[int, int, str] | tuple[()]:
        if not (number := gid & ID_BITS):
            return ()
        tileset = bisect_right(self._first_ids, number) - 1
        return tileset, number - self._first_ids[tileset], flips_of(gid)


def _all_layers(parent: Outline) -> Iterator[Outline]:
    for layer in parent.get("layers", ()):
        yield layer
        yield from _all_layers(layer)


def _place(item: Outline, items: Sequence[Outline]) -> int:
    return next(place for place, other in enumerate(items) if other is item)


def _absolute(stored: str) -> str:
    return stored.removeprefix(FILE)
