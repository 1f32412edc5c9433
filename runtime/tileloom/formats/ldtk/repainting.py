"""Putting drawn cells into the layers of a level."""

from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import EMPTY, EditorTile, Layer, Layers
from tileloom.formats.ldtk.added import add_tiles_layer
from tileloom.formats.ldtk.art import update_art
from tileloom.formats.ldtk.choice import players_layer
from tileloom.formats.ldtk.document import Document
from tileloom.formats.ldtk.layers import Json, layer_of, read_values, store_values
from tileloom.formats.ldtk.piles import parse, store_piles
from tileloom.formats.ldtk.tilesets import Tilesets, is_same_tileset
from tileloom.maps import Array
from tileloom.maps.stacks import Setup


class Repainting:
    """It changes the document. Collision needs no writing, since it follows from the cells."""

    def __init__(self, document: Document, position: int, old: Layers, uids: list[int]) -> None:
        """`uids` are those of the layers of `old`, which is what the level holds."""
        self.document, self.level = document, document.levels[position]
        self.old = {layer.name: layer.cells for layer in old.layers}
        self.uids = dict(zip(self.old, uids, strict=True))
        self.edited = [self.level]
        self.before: dict[int, Array] = {}  # see `update_art`
        self.toggled: dict[int, Array] = {}

    def paint(self, content: Layers, drawn: Array) -> None:
        tileset_of = np.array([*(tile.tileset for tile in content.tiles), EMPTY])
        lower = None  # the uid of the layer last painted
        for layer in content.layers:
            old = self.old.get(layer.name, np.full(drawn.shape, EMPTY))
            cells = np.where(drawn, layer.cells, old)
            tilesets = tileset_of[cells]
            foreign = np.unique(tilesets[cells != EMPTY]).tolist()
            if layer.name in self.uids:
                lower = self.uids[layer.name]
                own = Tilesets(self.document).setup_of_layer(self._layer(lower))
                foreign = [tileset for tileset in foreign if not is_same_tileset(content.tilesets[tileset], own)]
                self._store(lower, content.tiles, old, np.where(np.isin(tilesets, foreign), EMPTY, cells))
            for tileset in foreign:
                lower = self._add_layer(layer, content.tilesets[tileset], lower)
                self._store(lower, content.tiles, np.full_like(old, EMPTY), np.where(tilesets == tileset, cells, EMPTY))
        update_art(self.document.definitions, self.level.data, self.before, self.toggled)

    def files(self, target: Path) -> dict[Path, bytes]:
        return self.document.files(target, self.edited)

    def _add_layer(self, layer: Layer, tileset: Setup, lower: int | None) -> int:
        """It goes right over the layer `lower`, unless it belongs above the player and that one does not."""
        uids, lowest = list(self.document.layer_definitions), next(iter(self.uids.values()))
        place = uids.index(lowest) + 1 if lower is None else uids.index(lower)
        players = players_layer(self.document)
        if layer.above and players is not None:
            place = min(place, uids.index(players))
        self.edited = self.document.levels
        return add_tiles_layer(self.document, layer, tileset, like=lowest, place=place)

    def _layer(self, uid: int) -> Json:
        layer = layer_of(self.level.data, uid)
        assert layer is not None
        return layer

    def _store(self, uid: int, tiles: list[EditorTile], old: Array, new: Array) -> None:
        layer, changed = self._layer(uid), old != new
        if not changed.any():
            return
        if layer["__type"] == "IntGrid":
            self.before[uid] = read_values(layer)
            values = self.before[uid].copy()
            values[changed] = [0 if place == EMPTY else int(tiles[place].number) for place in new[changed].tolist()]
            self._check_defined(uid, values)
            store_values(layer, values)
            return
        places = zip(np.flatnonzero(changed).tolist(), new[changed].tolist(), strict=True)
        piles = {
            cell: () if place == EMPTY else parse(tiles[place].number, tiles[place].flips) for cell, place in places
        }
        store_piles(layer, piles, Tilesets(self.document).of_layer(layer))
        self.toggled[uid] = (old == EMPTY) != (new == EMPTY)

    def _check_defined(self, uid: int, values: Array) -> None:
        """LDtk would erase a value that its layer does not define."""
        definition = self.document.layer_definitions[uid]
        known = [0, *(value["value"] for value in definition["intGridValues"]), *np.unique(self.before[uid])]
        unknown = np.setdiff1d(values, known)
        if unknown.size:
            raise FileError(
                f"the layer {definition['identifier']} of {self.document.path} has no value {unknown[0]}; "
                "add it in LDtk, or learn from this project"
            )
