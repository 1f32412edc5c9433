"""A copy of a scene with other cells in one of its maps."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.godot.bundles import files_of, res_path
from tileloom.formats.godot.cells import NO_TILE, RECORD, as_bytes, as_integers, code_of
from tileloom.formats.godot.edits import SceneEdits
from tileloom.formats.godot.maps import Plane, SceneMap
from tileloom.formats.godot.project import project_root
from tileloom.formats.godot.scenes import Node
from tileloom.formats.godot.settings import (
    PLACEMENT,
    Settings,
    free_name,
    groups_of,
    node_section,
    setting,
    settings_of,
    texts_of,
)
from tileloom.formats.godot.tile_layers import TILE_MAP_FORMAT
from tileloom.formats.godot.values import quoted
from tileloom.formats.layered import EMPTY, Layer, Layers
from tileloom.maps import Array
from tileloom.maps.stacks import Setup

COORDINATES = np.iinfo(np.int16)


class NewNode(NamedTuple):
    name: str
    type: str
    parent: Node
    place: int  # among the parent's children
    groups: list[str]
    settings: Settings
    tileset: Setup


class Rewriter:
    """Use it once: for `scene_bytes`, or for the `new_codes` and `new_nodes` that those are made of."""

    def __init__(self, found: SceneMap, content: Layers, drawn: Array, target: Path) -> None:
        self.found, self.content, self.drawn, self.target = found, content, drawn.astype(bool), target
        self.edits = SceneEdits(found.scene, target)
        # The last of each is for EMPTY.
        self._codes = np.array([*(code_of(tile.number, tile.flips) for tile in content.tiles), NO_TILE], np.uint64)
        self._tilesets = np.array([*(tile.tileset for tile in content.tiles), EMPTY])
        self._siblings: dict[Node, list[str]] = {}
        self._last_added: dict[Node, str] = {}  # after a node

    def scene_bytes(self) -> bytes:
        for plane in self.found.planes:
            self._adopt_tileset(plane)
        for plane, new in self.new_codes().items():
            if (new != plane.codes(self.found.shape)).any():
                self.edits.set(plane.layer.node, plane.layer.key, self._packed(plane, self._updated(plane, new)))
        for node in self.new_nodes():
            heading = {"name": node.name, "type": node.type, "parent": node.parent.path, "index": str(node.place)}
            self.edits.add_node(node_section(heading, node.groups, node.settings, self.edits.declarations))
        return self.edits.result()

    def new_codes(self) -> dict[Plane, Array]:
        """The cells of the map's own layers."""
        planes = {plane.name: plane for plane in self.found.planes}
        codes = {}
        for layer in self.content.layers:
            if layer.name in planes:
                plane = planes[layer.name]
                if any(setup != plane.layer.tileset.setup for setup in self._tilesets_in(layer)):
                    raise FileError(f"cannot write {self.target}: the layer {layer.name} has another tile set")
                codes[plane] = np.where(self.drawn, self._codes[layer.cells], plane.codes(self.found.shape))
        self._mark_collision(codes)
        return codes

    def new_nodes(self) -> list[NewNode]:
        planes = {plane.name: plane for plane in self.found.planes}
        # A new layer goes beside one that shows, lest a hidden parent hide it.
        anchors = [plane for plane in self.found.planes if plane.layer.shown] or self.found.planes
        nodes, passed = [], 0
        for layer in self.content.layers:
            if layer.name not in planes:
                if self._tilesets_in(layer):
                    nodes.append(self._new_node(layer, anchors[:passed], anchors[passed:]))
            elif planes[layer.name] in anchors:
                passed += 1
        return nodes

    def _adopt_tileset(self, plane: Plane) -> None:
        tileset = plane.layer.tileset
        if tileset.declared and tileset.declared.document is self.found.scene.document:
            self.edits.declarations.know(tileset.setup, tileset.declared)
        if project_root(self.target) not in (None, self.found.scene.project.root):
            for file in files_of(tileset.setup):
                res_path(file, self.target)  # which refuses a project that lacks the file

    def _tilesets_in(self, layer: Layer) -> list[Setup]:
        used = np.unique(self._tilesets[layer.cells[self.drawn]])
        return [self.content.tilesets[place] for place in used if place != EMPTY]

    def _mark_collision(self, codes: dict[Plane, Array]) -> None:
        """Tiles bring their own collision. Layers that exist only for collision make up the difference."""
        for plane in codes:
            if not plane.layer.shown:
                codes[plane][self.drawn & ~self.content.solid & plane.solid(codes[plane])] = NO_TILE
        for plane in codes:
            if not plane.layer.shown and (marker := plane.collision.commonest_blocker()) is not None:
                solid = np.logical_or.reduce([other.solid(cells) for other, cells in codes.items()])
                codes[plane][self.drawn & self.content.solid & ~solid] = marker

    def _updated(self, plane: Plane, codes: Array) -> Array:
        """The layer's records in their old order, and then those of cells that were empty."""
        x, y = (plane.layer.cells - plane.corner).T
        kept = plane.layer.records.copy()
        kept["code"] = codes[y, x]
        added = codes.copy()
        added[y, x] = NO_TILE
        return np.concatenate([kept[kept["code"] != NO_TILE], self._records(plane, added)])

    def _records(self, plane: Plane, codes: Array) -> Array:
        y, x = np.nonzero(codes != NO_TILE)
        places = np.array(plane.layer.tileset.lattice.from_map(x + plane.corner[0], y + plane.corner[1]))
        if ((places < COORDINATES.min) | (places > COORDINATES.max)).any():
            raise FileError(f"cannot write {self.target}: Godot saves no cell beyond {COORDINATES.max:,} from 0,0")
        records = np.empty(len(x), RECORD)
        records["x"], records["y"], records["code"] = *places, codes[y, x]
        return records

    def _packed(self, plane: Plane, records: Array) -> str:
        if plane.layer.slot is not None:
            return as_integers(records)
        return as_bytes(records, in_base64=self.found.scene.document.header.attributes.get("format") == 4)

    def _new_node(self, layer: Layer, under: list[Plane], over: list[Plane]) -> NewNode:
        """A node of the same kind as its neighbour, and in the same place."""
        tilesets = self._tilesets_in(layer)
        if any(setup != tilesets[0] for setup in tilesets):
            raise FileError(f"cannot write {self.target}: the layer {layer.name} would need two tile sets")
        anchor = under[-1] if under else over[0]
        node = anchor.layer.node
        parent = node.parent or node
        name, index = self._place_beside(node, layer.name, after=bool(under))

        z_index = anchor.layer.z_index
        if not layer.above:
            z_index = min(z_index, self.found.player_z)
        elif all(plane.layer.z_index > self.found.player_z for plane in over):
            z_index = max(z_index, self.found.player_z + 1)
        z_index -= 0 if parent.type == "Node" else parent.z_index

        # What all the layers have, such as a script that the game finds them by, the new one has too.
        nodes = list(dict.fromkeys(plane.layer.node for plane in self.found.planes))
        first, *others = (settings_of(other, self.found.scene.project) for other in nodes)
        settings = texts_of(node, PLACEMENT) if node.parent else []
        settings += [item for item in first if all(item in other for other in others)]
        settings = [item for item in settings if not item["key"].startswith(("layer_", "format", "self_modulate"))]
        groups = [group for group in groups_of(node) if all(group in groups_of(other) for other in nodes)]

        if z_index:
            settings.append(setting("z_index", z_index))
        if not under and node is parent:
            settings.append(setting("show_behind_parent", "true"))
        if not layer.visible:
            settings.append(setting("visible", "false"))
        if layer.opacity < 1:
            settings.append(setting("modulate", f"Color(1, 1, 1, {layer.opacity:g})"))
        settings.append({"key": "tile_set", "bundle": tilesets[0]})
        cells = self._packed(anchor, self._records(anchor, np.where(self.drawn, self._codes[layer.cells], NO_TILE)))
        if node.type == "TileMap":
            settings += [setting("format", TILE_MAP_FORMAT), setting("layer_0/name", quoted(layer.name))]
        settings.append(setting("layer_0/tile_data" if node.type == "TileMap" else "tile_map_data", cells))
        return NewNode(name, node.type, parent, index, groups, settings, tilesets[0])

    def _place_beside(self, node: Node, wanted: str, after: bool) -> tuple[str, int]:
        """A new node's name, and its place among its siblings. Beside the root, it is among the first children."""
        parent = node.parent or node
        siblings = self._siblings.setdefault(parent, list(parent.children))
        name = free_name(wanted, siblings)
        if node.parent and not after:
            index = siblings.index(node.name)
        elif node in self._last_added:
            index = siblings.index(self._last_added[node]) + 1
        else:
            index = siblings.index(node.name) + 1 if node.parent else 0
        if after or not node.parent:
            self._last_added[node] = name
        siblings.insert(index, name)
        return name, index
