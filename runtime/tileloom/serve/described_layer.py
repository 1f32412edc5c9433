"""A layer that an editor has described, as a file that the `Matcher` can read and redraw like any other."""

from pathlib import Path
from typing import cast

import numpy as np
from msgspec.structs import replace

from tileloom.errors import RequestError
from tileloom.formats.contents import MapFile, StoredMap
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.identity import HasTilesets, Identity, label_together, name_in
from tileloom.formats.tiled.names import unspelled
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet
from tileloom.serve.messages import EditorMap, EditorTile, EditorTileset, Flips

EMPTY = -1  # the value of an empty cell, and its editor id
MAX_PATH_PARTS = 16  # each end of an image's path is compared, so a deep one would cost its depth squared


def to_array(name: str, rows: list[list[int]]) -> Array:
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise RequestError(f"{name} must be rows that are equally long, and not empty")
    try:
        return np.array(rows, np.int64)
    except OverflowError:
        raise RequestError(f"{name} has a number that is too large") from None


class DescribedLayer(MapFile, HasTilesets):
    """Its values are places in `tiles`, which grows as the matcher asks about tiles that no cell uses."""

    def __init__(self, described: EditorMap, layer: int, model: TileSet) -> None:
        if layer >= len(described.layers):
            raise RequestError(f"the map has no layer {layer}; layers are counted from 0")
        cells = to_array("the layer's cells", described.layers[layer].cells)
        if cells.min() < EMPTY or cells.max() >= len(described.tiles):
            raise RequestError("each of the layer's cells must be a place in the map's tiles, or -1")
        if any(tile.tileset >= len(described.tilesets) for tile in described.tiles):
            raise RequestError("each tile's tileset must be a place in the map's tilesets")

        self.empty_name = described.layers[layer].empty
        self.tiles: list[EditorTile] = []
        self._values: dict[EditorTile, int] = {}
        values = np.array([*map(self.value_of, described.tiles), EMPTY])  # a cell of -1 takes the last
        super().__init__(Path("this map"), [StoredMap(values[cells])])

        self._model_numbers = {number for tile in model.tiles for number in tile.editor.ids}
        self._label_tilesets(described.tilesets, model)
        self._numbers = [set(tileset.numbers) for tileset in described.tilesets]
        self._names = [
            {
                (tile.number, tile.alternative): tuple(unspelled(name) for name in tile.names if name)
                for tile in tileset.named
            }
            for tileset in described.tilesets
        ]

    def is_defined(self, value: int) -> bool:
        """False for what its tileset does not list, such as a scene or a tile that was deleted."""
        return value == EMPTY or self.tiles[value].number in self._numbers[self.tiles[value].tileset]

    def tile_info(self, value: int) -> TileInfo:
        if value == EMPTY:
            return TileInfo("tiled", number=EMPTY, names=(self.empty_name,) if self.empty_name else ())
        tile = self.tiles[value]
        named = self._names[tile.tileset]
        names = named.get((tile.number, tile.alternative)) or named.get((tile.number, 0), ())
        return TileInfo("tiled", number=tile.number, tileset=self.labels[tile.tileset], flips=tile.flips, names=names)

    def values(self) -> list[int]:
        """Leaves out the tiles with neither a name nor one of the model's numbers, of which there may be thousands."""
        values = [EMPTY]
        for tileset, numbers in enumerate(self._numbers):
            numbered = {(number, 0) for number in numbers & self._model_numbers}
            for number, alternative in sorted(numbered | self._names[tileset].keys()):
                values.append(self.value_of(EditorTile(tileset, number, alternative)))
        return values

    def flipped(self, value: int, flips: str) -> int:
        if value == EMPTY:
            return EMPTY
        return self.value_of(replace(self.tiles[value], flips=cast(Flips, flips)))

    def value_of(self, tile: EditorTile) -> int:
        if tile not in self._values:
            self._values[tile] = len(self.tiles)
            self.tiles.append(tile)
        return self._values[tile]

    def _label_tilesets(self, tilesets: list[EditorTileset], model: TileSet) -> None:
        """Finds what the model calls each tileset, as for those of a Tiled file."""
        known = {model.editor_tileset, *(tile.editor.tileset for tile in model.tiles)} - {""}
        known_names = {name_in(label) for label in known}
        self.identities = [_identity(tileset, known_names) for tileset in tilesets]
        label_together([self], model)
        for index, tileset in enumerate(tilesets):
            if tileset.any_name and self.labels[index] not in known:
                self.labels[index] = model.editor_tileset


def _identity(tileset: EditorTileset, known_names: set[str]) -> Identity:
    """It has no digest of its image, since no request may make the server read a file."""
    own_names = [unspelled(name) for name in tileset.names if name]
    names = [name for name in own_names if name in known_names] or own_names or [""]
    cut = "{}x{}".format(*tileset.tile_size) if tileset.tile_size else "images"
    meanings = frozenset((tile.number, tile.alternative, tuple(tile.names)) for tile in tileset.named)
    image = "/".join(tileset.image.split("/")[-MAX_PATH_PARTS:])
    return Identity(names[0], image, cut, "", meanings)
