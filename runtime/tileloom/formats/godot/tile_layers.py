"""The layers of a scene: each TileMapLayer node, and each layer of the older TileMap node."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.godot.cells import NO_TILE, RECORD, decode
from tileloom.formats.godot.documents import Section
from tileloom.formats.godot.scenes import Node, Scene
from tileloom.formats.godot.tilesets import GodotTileSet
from tileloom.maps import Array

MAX_LAYERS = 256
CELLS_KEY = re.compile(r"tile_map_data|(layer_\d+/)?tile_data")
TILE_MAP_FORMAT = 2  # the earlier ones hold the tile numbers of Godot 3


@dataclass(eq=False)
class TileLayer:
    node: Node
    slot: int | None  # its number in a TileMap
    tilesets: "TileSets"

    @property
    def key(self) -> str:
        """The property that holds its cells."""
        return "tile_map_data" if self.slot is None else f"layer_{self.slot}/tile_data"

    def get(self, setting: str, default: Any) -> Any:
        return self.node.get(setting if self.slot is None else f"layer_{self.slot}/{setting}", default)

    @cached_property
    def name(self) -> str:
        if self.slot is None:
            return self.node.name
        return str(self.get("name", "")) or (f"{self.node.name} {self.slot}" if self.slot else self.node.name)

    @property
    def path(self) -> str:
        steps = [node.name for node in self.node.lineage]
        return "/".join(steps if self.name == self.node.name else [*steps, self.name])

    @cached_property
    def tileset(self) -> GodotTileSet:
        return self.tilesets.of(self.node)

    @property
    def z_index(self) -> int:
        return self.node.z_index + (0 if self.slot is None else int(self.get("z_index", 0)))

    @property
    def opacity(self) -> float:
        key = "self_modulate" if self.slot is None else f"layer_{self.slot}/modulate"
        return min(1.0, max(0.0, self.node.opacity * self.node.numbers(key, 1, 1, 1, 1)[3]))

    @property
    def shown(self) -> bool:
        return self.node.visible and self.opacity > 0

    @cached_property
    def records(self) -> Array:
        """Its cells in the file's order. Of two at one place, Godot keeps the later."""
        section = self.node.setter(self.key)
        if section is None:
            return np.empty(0, RECORD)
        try:
            records = decode(section.text(self.key))
        except ValueError as error:
            raise section.fault(self.key, str(error)) from None
        places = records["x"].astype(np.int64) * 2**16 + records["y"]
        _, from_end = np.unique(places[::-1], return_index=True)
        records = records[np.sort(len(records) - 1 - from_end)]
        return records[records["code"] != NO_TILE]

    @cached_property
    def cells(self) -> Array:
        """[records, 2]: the x and y of each, in the coordinates of a map."""
        x, y = (self.records[axis].astype(np.int64) for axis in "xy")
        return np.stack(self.tileset.lattice.to_map(x, y), axis=1)

    @cached_property
    def to_scene(self) -> Array:
        """[3, 3]: from a cell to its centre in the scene."""
        return self.node.transform @ self.tileset.lattice.to_pixels()


class TileSets:
    """Reads each tile set of a scene once."""

    def __init__(self, scene: Scene) -> None:
        self._project = scene.project
        self._read: dict[Section | None, GodotTileSet] = {}

    def of(self, node: Node) -> GodotTileSet:
        declared = node.declared("tile_set")
        if declared not in self._read:
            self._read[declared] = GodotTileSet(declared, self._project)
        return self._read[declared]


def tile_layers(scene: Scene) -> list[TileLayer]:
    """From the bottom up. The layers of an instanced scene belong to its own file, unless they are edited here."""
    tilesets = TileSets(scene)
    layers: list[TileLayer] = []
    for node in scene.root.walk():
        keys = node.property_names()
        painted = any(
            CELLS_KEY.fullmatch(key)
            for section in node.sections
            if section.document in scene.own
            for key in section.properties
        )
        if node.borrowed and not painted:
            continue
        if painted and not node.type:
            causes = [above.unread for above in node.lineage if above.unread]
            if causes:
                raise causes[-1]
        if node.type == "TileMapLayer":
            layers.append(TileLayer(node, None, tilesets))
        elif node.type == "TileMap":
            if node.get("format", TILE_MAP_FORMAT) != TILE_MAP_FORMAT or "tile_data" in keys:
                raise FileError(
                    f"{scene.document.path}: the TileMap {node.name} still has the cells of Godot 3; "
                    "open the scene in Godot 4 and save it again"
                )
            slots = {int(found[1]) for key in keys if (found := re.match(r"layer_(\d+)/", key))}
            layers += [TileLayer(node, slot, tilesets) for slot in sorted(slots | {0})]
        if len(layers) > MAX_LAYERS:
            raise FileError(f"{scene.document.path} has more than the limit of {MAX_LAYERS:,} tile layers; split it")
    return sorted(layers, key=lambda layer: layer.z_index)
