"""A TileSet resource: its grid, its sources of tiles, and what it says of each tile."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from tileloom.errors import FileError
from tileloom.formats.godot.bundles import bundled
from tileloom.formats.godot.cells import parts_of
from tileloom.formats.godot.documents import Section
from tileloom.formats.godot.grids import DIAMOND_DOWN, STACKED, Lattice
from tileloom.formats.godot.project import Project, declaration

SQUARE, ISOMETRIC, HALF_OFFSET, HEXAGON = range(4)
MAX_TILE_SIDE = 4096
TILE_KEY = re.compile(r"(\d+:\d+/\d+)(?:/|$)")


class AtlasTile(NamedTuple):
    source: Section
    column: int
    row: int
    prefix: str  # of its properties in the source
    keys: list[str]  # those that it has


class GodotTileSet:
    """With `declared` None, it stands for the tile set of a layer that has none."""

    def __init__(self, declared: Section | None, project: Project) -> None:
        self.declared = declared
        self.project = project
        self.section = project.resource(declared, "tile set") if declared else None
        self.setup = bundled(declared, project)
        self._keys: dict[Section, dict[str, list[str]]] = {}

    @cached_property
    def name(self) -> str:
        if self.section is None:
            return "tiles"
        return self.section.document.path.stem

    @cached_property
    def lattice(self) -> Lattice:
        if self.section is None:
            return Lattice()
        path = self.section.document.path
        shape = self.section.get("tile_shape", SQUARE)
        if shape not in (SQUARE, ISOMETRIC):
            kind = "half-offset" if shape == HALF_OFFSET else "hexagonal"
            raise FileError(f"{path} has {kind} tiles, with six neighbours; only square and isometric maps can be read")
        size = self.section.pair("tile_size", 16, 16)
        if not all(1 <= side <= MAX_TILE_SIDE for side in size):
            raise self.section.fault("tile_size", f"a side must be from 1 to {MAX_TILE_SIDE} pixels")
        layout = self.section.get("tile_layout", STACKED)
        if layout not in range(DIAMOND_DOWN + 1):
            raise self.section.fault("tile_layout", "Godot 4 has no such layout")
        return Lattice(size, shape == ISOMETRIC, layout, self.section.get("tile_offset_axis") == 1)

    @cached_property
    def custom_data(self) -> dict[str, tuple[str, int]]:
        """The name and the type of each custom data layer, by the key that tiles have it under."""
        if self.section is None:
            return {}
        layers = (re.fullmatch(r"custom_data_layer_(\d+)/name", key) for key in self.section.properties)
        return {
            f"custom_data_{found[1]}": (
                str(self.section.get(found[0])),
                self.section.get(f"custom_data_layer_{found[1]}/type", 0),
            )
            for found in layers
            if found
        }

    def atlas_tile(self, number: str) -> AtlasTile | None:
        """None for a scene tile, and for a tile that the set no longer has, which Godot does not draw either."""
        source_id, column, row, alternative = parts_of(number)
        source = self._source(source_id)
        if source is None:
            return None
        if source not in self._keys:
            self._keys[source] = {}
            for key in source.properties:
                if found := TILE_KEY.match(key):
                    self._keys[source].setdefault(found[1], []).append(key)
        tile = f"{column}:{row}/{alternative}"
        keys = self._keys[source].get(tile)
        return AtlasTile(source, column, row, f"{tile}/", keys) if keys else None

    def names(self, number: str) -> tuple[str, ...]:
        source_id, column, row, _ = parts_of(number)
        names = [f"{self.name}:{number}", self.scene_name(number)]
        source = self._source(source_id)
        if source is None:
            return (names[0],)
        if tile := self.atlas_tile(number):
            for key, (name, _) in self.custom_data.items():
                value = source.get(tile.prefix + key)
                if value is True:
                    names.append(name)
                elif isinstance(value, str):
                    names.append(value)
            names.append(self.terrain_name(tile))
            names.append(f"{self.name}:{source_id}/{column}/{row}")  # an alternative is also its base tile
        names.append(str(source.get("resource_name", "")))
        return tuple(dict.fromkeys(name for name in names if name))

    def scene_name(self, number: str) -> str:
        """Of a scene tile."""
        source_id, _, _, alternative = parts_of(number)
        source = self._source(source_id)
        scene = source and declaration(source.document, source.get(f"scenes/{alternative}/scene"))
        return PurePosixPath(str(scene.attributes.get("path", ""))).stem if scene else ""

    def terrain_name(self, tile: AtlasTile) -> str:
        assert self.section
        terrain_set, terrain = (tile.source.get(tile.prefix + key) for key in ("terrain_set", "terrain"))
        return str(self.section.get(f"terrain_set_{terrain_set}/terrain_{terrain}/name", ""))

    def _source(self, source_id: int) -> Section | None:
        if self.section is None:
            return None
        declared = declaration(self.section.document, self.section.get(f"sources/{source_id}"))
        return self.project.resource(declared, "tile source") if declared else None
