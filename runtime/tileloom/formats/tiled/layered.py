"""A Tiled map with all its tile layers, its collision, and the cells that its objects hold in place."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import check_size, read_json, understanding
from tileloom.formats.layered import EMPTY, EditorTile, Layer, LayeredMap, Layers, TileFacts
from tileloom.formats.tiled.blank import blank_of, empty_document
from tileloom.formats.tiled.cells import ID_BITS, flips_of
from tileloom.formats.tiled.editing import Changes
from tileloom.formats.tiled.facts import TileReader
from tileloom.formats.tiled.habits import Habits, habits_of
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.rewriting import edit, rewritten
from tileloom.formats.tiled.tilesets import locate
from tileloom.formats.tiled.whole_map import TILE_SHAPES, WholeMap
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.maps import Array
from tileloom.maps.stacks import Setup


def read(path: Path, layers: Sequence[str] = ()) -> list[LayeredMap]:
    with understanding(path, "Tiled map"):
        document = XmlDocument(path) if path.suffix.lower() == ".tmx" else JsonDocument(path, read_json(path))
        return [TiledLayers(WholeMap(path, document, layers))]


def new_map(blank: Setup, width: int, height: int, target: Path) -> LayeredMap:
    """In the form that the target's suffix names, whichever the blank was made from."""
    check_size(target, width, height)
    with understanding(target, "Tiled map"):
        whole = WholeMap(target, empty_document(blank, width, height, target), chosen=blank["chosen"])
        return TiledLayers(whole, Habits(**blank["habits"]))


class TiledLayers(LayeredMap):
    """Its content has only the tiles and tilesets that it uses."""

    def __init__(self, whole: WholeMap, habits: Habits | None = None) -> None:
        """`habits` are given for a new map, which shows none of its own."""
        self._inherited = habits
        self.whole, self.path, self.name = whole, whole.path, ""
        self.suffixes = whole.document.suffixes
        self.cell_size = round(whole.projection.width), round(whole.projection.height)
        self.isometric = whole.projection.isometric
        self.fixed = whole.fixed()
        self._readers: list[TileReader] = []  # for each tileset of the content
        sources = whole.collision()
        self.collision = " and ".join(sources)
        solid = np.logical_or.reduce([np.zeros(whole.size, bool), *sources.values()])
        self.content = self._content(solid)

    def facts(self, tile: EditorTile) -> TileFacts:
        reader = self._readers[tile.tileset]
        with understanding(reader.tileset.path, "Tiled tileset"):
            return reader.facts(int(tile.number), tile.flips)

    def takes(self, layer: int, tileset: Setup) -> bool:
        return any(key in tileset for key in ("source", "tsx", "tsj"))

    def blank(self) -> Setup:
        with understanding(self.path, "Tiled map"):
            return blank_of(self.whole, self._habits)

    def rewritten(self, content: Layers, drawn: Array, target: Path) -> dict[Path, bytes]:
        with understanding(self.path, "Tiled map"):
            return rewritten(self.whole, self._habits, self.content, content, drawn, target)

    def edit(self, content: Layers, drawn: Array, changes: Changes) -> None:
        """As `rewritten`, for a map that is open in Tiled."""
        with understanding(self.path, "Tiled map"):
            edit(self.whole, self._habits, self.content, content, drawn, changes)

    @cached_property
    def _habits(self) -> Habits:
        return self._inherited or habits_of(self.whole, by_tiles=TILE_SHAPES in self.collision)

    def _content(self, solid: Array) -> Layers:
        whole = self.whole
        used = np.unique(np.concatenate([np.unique(layer.gids) for layer in whole.layers]))
        places = np.full(len(used), EMPTY, np.int32)
        tiles: dict[EditorTile, int] = {}
        tilesets: list[Setup] = []
        by_first: dict[int, int] = {}  # a map may have one tileset twice
        for index, gid in enumerate(used.tolist()):
            if not gid & ID_BITS:
                continue
            if not (found := locate(whole.tilesets, gid)):
                raise FileError(f"{self.path} is not a valid Tiled map: a cell's tile is in none of its tilesets")
            tileset, number = found
            if tileset.first not in by_first:
                if (setup := whole.setup(tileset)) not in tilesets:
                    tilesets.append(setup)
                    self._readers.append(TileReader(tileset, self.cell_size))
                by_first[tileset.first] = tilesets.index(setup)
            tile = EditorTile(by_first[tileset.first], str(number), flips_of(gid))
            places[index] = tiles.setdefault(tile, len(tiles))
        layers = []
        for layer in whole.layers:
            cells = places[np.searchsorted(used, layer.gids)]
            layers.append(Layer(layer.source.name, cells, layer.above, not layer.is_collision, layer.source.opacity))
        return Layers(layers, list(tiles), tilesets, solid, whole.by_tiles.overhangs, whole.roles())
