"""Which cells a layer's tiles block, and which of the tiles are one-way platforms, ladders and the like."""

import re
from functools import cached_property

import numpy as np

from tileloom.formats.godot.art import flipped_points
from tileloom.formats.godot.cells import spelled
from tileloom.formats.godot.tile_layers import TileLayer
from tileloom.formats.godot.tilesets import AtlasTile
from tileloom.formats.movement_roles import foremost, role_named, role_stated
from tileloom.formats.words import SOLID, gist, means_blocked, means_passable
from tileloom.maps import Array, Cell

BOOLEAN = 1  # among Godot's types
MAX_REACH = 16  # cells that a tile's polygon is followed from its own
POLYGON = re.compile(r".*/(physics_layer_\d+)/polygon_\d+/points")


class Collision:
    def __init__(self, layer: TileLayer, above: bool) -> None:
        self.layer = layer
        self.tileset = layer.tileset
        flags = {key: name for key, (name, kind) in self.tileset.custom_data.items() if kind == BOOLEAN}
        self._blocking = {key: name for key, name in flags.items() if means_blocked(name)}
        # Nobody marks a roof as walkable, and nobody is stopped by one.
        self._walkable = {key: name for key, name in flags.items() if means_passable(name) and not above}

    @cached_property
    def _physics(self) -> set[str]:
        """The physics layers that something can collide with."""
        section = self.tileset.section
        if section is None or not self.layer.node.get("collision_enabled", True):
            return set()
        keys = (key for key in section.properties if re.fullmatch(r"physics_layer_\d+/collision_layer", key))
        return {key.partition("/")[0] for key in keys if section.get(key)}

    @cached_property
    def _by_name(self) -> bool:
        """Whether only the layer's name says that its tiles block, as when a script reads it."""
        described = self._physics or self._blocking or self._walkable
        return not described and gist(self.layer.name) in SOLID

    def origins(self) -> list[str]:
        """What the collision is taken from."""
        found = [f"the custom data {name}" for name in (self._blocking | self._walkable).values()]
        if self._physics:
            found.append("the tiles' physics polygons")
        if self._by_name:
            found.append(f"the layer {self.layer.name}")
        return found

    def role(self, code: int) -> str:
        """One of CELL_ROLES."""
        number, _ = spelled(code)
        roles = [role_named(name) for name in (self.layer.name, self.tileset.scene_name(number))]
        if tile := self.tileset.atlas_tile(number):
            data = {name: tile.source.get(tile.prefix + key) for key, (name, _) in self.tileset.custom_data.items()}
            roles += [role_stated(data), role_named(self.tileset.terrain_name(tile))]
            if self._is_one_way(tile):
                roles.append("platform")
        return foremost(roles)

    def blocked(self, code: int) -> set[Cell]:
        """The cells that a tile blocks, counted from its own: that one if any, and those that its polygons cover."""
        if self._by_name:
            return set() if self.role(code) else {(0, 0)}
        number, flips = spelled(code)
        tile = self.tileset.atlas_tile(number)
        if tile is None:
            return set()
        cells = set()
        if any(tile.source.get(tile.prefix + key) for key in self._blocking):
            cells.add((0, 0))
        if self._walkable and not any(tile.source.get(tile.prefix + key) for key in self._walkable):
            cells.add((0, 0))
        for points in self._polygons(tile).values():
            in_cells = np.linalg.solve(self.tileset.lattice.to_pixels()[:2, :2], flipped_points(points, flips).T)
            cells |= {(0, 0), *_centres_inside(in_cells.T)}
        # As a wall, a hazard would be safe to stand on. A role is of one cell, so a larger tile stays a wall.
        if cells == {(0, 0)} and (self._is_one_way(tile) or self.role(code) == "hazard"):
            return set()
        return cells

    def _polygons(self, tile: AtlasTile) -> dict[str, Array]:
        """The points of each that collides, by the prefix of its properties."""
        polygons = {}
        for key in tile.keys:
            found = POLYGON.fullmatch(key)
            if found and found[1] in self._physics:
                points = np.array(tile.source.numbers(key), float).reshape(-1, 2)
                if len(points) >= 3:
                    polygons[key.removesuffix("points")] = points
        return polygons

    def _is_one_way(self, tile: AtlasTile) -> bool:
        prefixes = self._polygons(tile)
        return bool(prefixes) and all(tile.source.get(f"{prefix}one_way") for prefix in prefixes)

    def commonest_blocker(self) -> int | None:
        """The code of the layer's usual tile among those that block their own cell alone."""
        codes, counts = np.unique(self.layer.records["code"], return_counts=True)
        by_use = codes[np.argsort(-counts, kind="stable")].tolist()
        return next((code for code in by_use if self.blocked(code) == {(0, 0)}), None)


def _centres_inside(polygon: Array) -> list[Cell]:
    if np.abs(polygon).max() < 1:
        return []
    y, x = np.mgrid[-MAX_REACH : MAX_REACH + 1, -MAX_REACH : MAX_REACH + 1]
    inside = np.zeros(x.shape, bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return list(zip(x[inside].tolist(), y[inside].tolist(), strict=True))
