"""All of a Tiled map in its own terms: layers of global ids, tilesets and objects."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_MAP_CELLS, NoMaps, check_size
from tileloom.formats.movement_roles import role_named
from tileloom.formats.tile_collision import TileCollision
from tileloom.formats.tiled.blocks import Document, assembled, check_orientation, filled_box, is_infinite, read_blocks
from tileloom.formats.tiled.cells import ID_BITS
from tileloom.formats.tiled.cover import Cover
from tileloom.formats.tiled.map_objects import MapObjects
from tileloom.formats.tiled.meanings import is_collision_group, is_collision_layer, says_solid
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Block, Box, Layer, layers_of
from tileloom.formats.tiled.projection import Projection
from tileloom.formats.tiled.setups import setup_of
from tileloom.formats.tiled.tile_roles import tile_roles
from tileloom.formats.tiled.tile_shapes import tile_collision
from tileloom.formats.tiled.tilesets import Tileset
from tileloom.formats.words import means_above
from tileloom.maps import Array
from tileloom.maps.stacks import Setup

TILE_SHAPES = "the tiles' shapes and properties"


class TileLayer(NamedTuple):
    source: Layer
    blocks: list[Block]
    gids: Array  # [height, width]
    above: bool
    is_collision: bool


class WholeMap:
    """The grid of an infinite map is the smallest rectangle that holds its tiles: `box`."""

    def __init__(self, path: Path, document: Document, names: Sequence[str] = (), chosen: Sequence[int] = ()) -> None:
        """The layers to read go by `names`, or by their places among the tile layers."""
        self.path, self.document, self.header = path, document, document.outline
        self.origin = Path(os.path.realpath(path.parent), path.name)  # the working folder may change before saving
        check_orientation(path, self.header)
        self.projection = Projection(self.header)
        self.all_layers = list(layers_of(self.header, "tilelayer"))
        self.chosen = list(chosen) or _chosen(path, self.all_layers, names)
        self.box, self.layers = self._read_layers()
        self.size = self.box[3], self.box[2]
        self._listed = [Tileset(item, path) for item in self.header["tilesets"]]
        self.tilesets = sorted(self._listed, key=lambda tileset: tileset.first)
        self.footprints = Footprints(path, self.projection, self.tilesets)
        self.objects = MapObjects(self.header, self.footprints, self.box, self.layers[0].source.offset)

    def setup(self, tileset: Tileset) -> Setup:
        return setup_of(self.document, self._listed.index(tileset), self.origin)

    def collision(self) -> dict[str, Array]:
        """The solid cells, by what makes them so."""
        sources: dict[str, Array] = {}
        for layer in self.layers:
            if (layer.is_collision or says_solid(layer.source.outline)) and not role_named(layer.source.name):
                name = f"the layer {layer.source.name!r}"
                sources[name] = sources.get(name, False) | (self.blocking(layer) & ID_BITS != 0)
        objects = self.objects
        groups = [group for group in objects.groups if is_collision_group(group) and not role_named(group.name)]
        names = dict.fromkeys(group.name for group in [*groups, *(barrier.group for barrier in objects.barriers)])
        if names or objects.solid_pictures.any():
            sources[f"the objects of {', '.join(map(repr, names))}" if names else "tile objects"] = objects.solid()
        if self.by_tiles.solid.any():
            sources[TILE_SHAPES] = self.by_tiles.solid
        return sources

    @cached_property
    def by_tiles(self) -> TileCollision:
        shown = [self.blocking(layer) for layer in self.layers if not layer.is_collision]
        return tile_collision(shown, self.size, self.footprints)

    def blocking(self, layer: TileLayer) -> Array:
        """The layer with only the tiles that may be solid."""
        return np.where(self._roles_by_layer[id(layer)], 0, layer.gids)

    def roles(self) -> Array:
        """See `Layers.roles`."""
        return np.maximum.reduce([*self._roles_by_layer.values(), self.objects.roles()])

    @cached_property
    def _roles_by_layer(self) -> dict[int, Array]:
        return {id(layer): tile_roles(layer.gids, layer.source.name, self.footprints) for layer in self.layers}

    def fixed(self) -> Array:
        """The cells under small objects, and under the tiles of higher layers that were not asked for."""
        cover = Cover(self.layers[0].source, self.box, self.footprints)
        for place, layer in enumerate(self.all_layers):
            if place > self.chosen[0] and place not in self.chosen and (is_collision_layer(layer) or not layer.hidden):
                cover.add_tiles(layer, read_blocks(self.path, self.document, layer.outline))
        return self.objects.fixed | cover.cells()

    def _read_layers(self) -> tuple[Box, list[TileLayer]]:
        blocks, cells = [], 0
        for place in self.chosen:
            blocks.append(read_blocks(self.path, self.document, self.all_layers[place].outline))
            cells += sum(block.gids.size for block in blocks[-1])
            self._check_cells(cells)
        box = self._box([block for own in blocks for block in own])
        self._check_cells(box[2] * box[3] * len(blocks))
        shown = [not layer.hidden and not is_collision_layer(layer) for layer in self.all_layers]
        named_above = [place for place, layer in enumerate(self.all_layers) if shown[place] and means_above(layer.name)]
        layers = []
        for place, own in zip(self.chosen, blocks, strict=True):
            source, is_collision = self.all_layers[place], is_collision_layer(self.all_layers[place])
            above = bool(named_above) and place >= named_above[0] and not is_collision
            layers.append(TileLayer(source, own, assembled(own, box), above, is_collision))
        return box, layers

    def _box(self, blocks: Sequence[Block]) -> Box:
        if is_infinite(self.header):
            if box := filled_box(self.path, blocks):
                return box
            raise NoMaps(f"{self.path} is infinite and empty; paint its corners first")
        if len({block.box for block in blocks}) > 1:
            raise FileError(f"the layers of {self.path} differ in size; resize the map in Tiled to make them alike")
        check_size(self.path, *blocks[0].box[2:])
        return blocks[0].box

    def _check_cells(self, cells: int) -> None:
        if cells > MAX_MAP_CELLS:
            raise FileError(f"the layers of {self.path} have more than the limit of {MAX_MAP_CELLS:,} cells in all")


def _chosen(path: Path, layers: Sequence[Layer], names: Sequence[str]) -> list[int]:
    """A layer goes by its name, its `group/name`, its group, or its number from 1. Maps need not have all the names."""
    if not layers:
        raise NoMaps(f"{path} has no tile layer")
    wanted = {name.casefold() for name in names}
    numbers = wanted - {part for layer in layers for part in layer.name.casefold().split("/")}
    chosen = []
    for place, layer in enumerate(layers):
        name = layer.name.casefold()
        if not names:
            if is_collision_layer(layer) or not layer.hidden:
                chosen.append(place)
        elif wanted & {name, *name.split("/")} or str(place + 1) in numbers:
            chosen.append(place)
    if chosen:
        return chosen
    if names:
        choices = ", ".join(layer.name for layer in layers[:24])
        raise FileError(f"{path} has no layer {names[0]!r}; choose from {choices}")
    raise NoMaps(f"all the tile layers of {path} are hidden")
