"""A scene that is open in Godot, and a redraw of it as edits for the add-on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.formats.contents import NoMaps, understanding
from tileloom.formats.godot.bundles import Declarations
from tileloom.formats.godot.documents import read_document
from tileloom.formats.godot.grouping import distinct, shift_between
from tileloom.formats.godot.layered import WHAT, GodotMap
from tileloom.formats.godot.maps import Plane, SceneMap, is_above, player_z
from tileloom.formats.godot.project import Project, project_root
from tileloom.formats.godot.reading import read_maps
from tileloom.formats.godot.scenes import Scene
from tileloom.formats.godot.settings import node_section
from tileloom.formats.godot.standing import standing_nodes
from tileloom.formats.godot.tile_layers import TileLayer, tile_layers
from tileloom.formats.godot.writing import NewNode, Rewriter
from tileloom.formats.layered import Layers
from tileloom.maps import Array
from tileloom.serve.editors.open_map import OpenMap

Json = dict[str, Any]


class OpenScene(OpenMap):
    """Cells are in the coordinates of the selected node, whose path from the root is `layer`."""

    def __init__(self, path: Path, layer: str, chosen_layers: Sequence[str]) -> None:
        with understanding(path, WHAT):
            try:
                maps = read_maps(path, chosen_layers)
                scene = maps[0].scene
            except NoMaps:
                maps, scene = [], Scene(read_document(path), Project(project_root(path)))
            self._layers = tile_layers(scene)
            self._selected = self._layer_at(layer)
            self._use(_map_under(self._selected, maps) or _unpainted_map(scene, self._selected, self._layers))

    def to_grid(self, cells: Array) -> Array:
        return np.stack(self._selected.tileset.lattice.to_map(*cells.T), axis=1) - self._corner

    def to_editor(self, cells: Array) -> Array:
        return np.stack(self._selected.tileset.lattice.from_map(*(cells + self._corner).T), axis=1)

    def grow(self, left: int, top: int, right: int, bottom: int) -> None:
        height, width = self._map.shape
        planes = [replace(plane, corner=plane.corner - (left, top)) for plane in self._map.planes]
        self._use(replace(self._map, planes=planes, shape=(top + height + bottom, left + width + right)))

    def edits(self, content: Layers, drawn: Array) -> Json:
        rewriter = Rewriter(self._map, content, drawn, self.layered.path)
        changes = [_changes_to(plane, codes) for plane, codes in rewriter.new_codes().items()]
        return {
            "layers": [change for change in changes if change["cells"]],
            "added": [self._added(node) for node in rewriter.new_nodes()],
        }

    def tile_name(self, brush: str) -> str:
        node, _, number = brush.rpartition(":")
        return f"{self._layer_at(node).tileset.name}:{number}"

    def _use(self, found: SceneMap) -> None:
        self._map, self.layered = found, GodotMap(found)
        lowest = found.planes[0]
        self._corner = lowest.corner - shift_between(self._selected, lowest.layer)

    def _layer_at(self, path: str) -> TileLayer:
        for layer in self._layers:
            if layer.node.path == path:
                if layer.tileset.declared is None:
                    raise RequestError(f"{layer.node.name} has no TileSet; give it one first")
                return layer
        raise RequestError(f"{path} is not a tile layer of this scene; if it is an instance's, open its own scene")

    def _added(self, node: NewNode) -> Json:
        declarations = Declarations(self.layered.path)
        section = node_section({"name": node.name, "type": node.type}, node.groups, node.settings, declarations)
        sharers = [plane.layer.node.path for plane in self._map.planes if plane.layer.tileset.setup == node.tileset]
        return {
            "parent": node.parent.path,
            "index": node.place,
            "scene": "\n\n".join(["[gd_scene format=4]", *declarations.external, *declarations.embedded, section, ""]),
            "tile_set_of": sharers[0] if sharers else None,
        }


def _map_under(selected: TileLayer, maps: list[SceneMap]) -> SceneMap | None:
    """The map that has the layer. One that is empty, hidden or not the model's goes with the map of its siblings."""
    for found in maps:
        if any(plane.layer.node is selected.node for plane in found.planes):
            return found
    for found in maps:
        siblings = [plane.layer for plane in found.planes if plane.layer.node.parent is selected.node.parent]
        if siblings and shift_between(selected, siblings[0]) is not None:
            return found
    return None


def _unpainted_map(scene: Scene, selected: TileLayer, layers: list[TileLayer]) -> SceneMap:
    """One empty cell on the selected layer and its siblings, to grow from."""
    if not selected.shown:
        raise RequestError(f"{selected.name} is hidden; show it first")
    if len(selected.records):
        raise RequestError(f"{selected.name} is turned off, or is not one of the model's layers; select another")
    corners = {}
    for layer in layers:
        is_free = layer.node.parent is selected.node.parent and layer.shown and not len(layer.records)
        if is_free and layer.tileset.declared and (corner := shift_between(selected, layer)) is not None:
            corners[layer] = corner
    own = list(corners)
    standing = standing_nodes(scene, layers)
    level = player_z(own, standing)
    planes = [
        Plane(layer, name, corners[layer], layer is not own[0] and is_above(layer, level))
        for layer, name in zip(own, distinct([layer.path for layer in own]), strict=True)
    ]
    return SceneMap(scene, scene.root.name, planes, (1, 1), level, standing)


def _changes_to(plane: Plane, codes: Array) -> Json:
    y, x = np.nonzero(codes != plane.codes(codes.shape))
    places = np.stack(plane.layer.tileset.lattice.from_map(x + plane.corner[0], y + plane.corner[1]), axis=1)
    tiles = codes[y, x].astype("<u8").view("<i2").reshape(-1, 4)  # all four of an erased cell's numbers are -1
    return {"node": plane.layer.node.path, "slot": plane.layer.slot, "cells": np.hstack([places, tiles]).tolist()}
