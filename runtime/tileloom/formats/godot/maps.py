"""A rectangle of layers that share a grid, with each cell as Godot's code for its tile."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_MAP_CELLS, check_size
from tileloom.formats.godot.cells import NO_TILE
from tileloom.formats.godot.collision import Collision
from tileloom.formats.godot.scenes import Node, Scene
from tileloom.formats.godot.tile_layers import TileLayer
from tileloom.formats.movement_roles import CELL_ROLES
from tileloom.formats.tile_collision import TileCollision
from tileloom.formats.words import means_above, mentions
from tileloom.maps import Array


@dataclass(eq=False)
class Plane:
    """A layer within a map's rectangle."""

    layer: TileLayer
    name: str
    corner: Array  # the layer's own cell at the map's top left
    above: bool

    @cached_property
    def collision(self) -> Collision:
        return Collision(self.layer, self.above)

    def codes(self, shape: tuple[int, int]) -> Array:
        codes = np.full(shape, NO_TILE)
        x, y = (self.layer.cells - self.corner).T
        codes[y, x] = self.layer.records["code"]
        return codes

    def solid(self, codes: Array) -> Array:
        collision = TileCollision.none(codes.shape)
        self.add_collision(collision, codes)
        return collision.solid

    def roles(self, codes: Array) -> Array:
        """See `Layers.roles`."""
        used = np.unique(codes)
        roles = ["" if code == NO_TILE else self.collision.role(code) for code in used.tolist()]
        return np.array([CELL_ROLES.index(role) for role in roles], np.uint8)[np.searchsorted(used, codes)]

    def add_collision(self, collision: TileCollision, codes: Array) -> None:
        if self.collision.origins():
            used = np.unique(codes[codes != NO_TILE]).tolist()
            collision.add(codes, {code: self.collision.blocked(code) for code in used}, self.layer.shown)


@dataclass(eq=False)
class SceneMap:
    scene: Scene
    name: str
    planes: list[Plane]  # from the bottom up
    shape: tuple[int, int]  # height and width
    player_z: int
    standing: list[Node]

    def __post_init__(self) -> None:
        check_size(self.scene.document.path, self.shape[1], self.shape[0])

    def to_cells(self) -> Array:
        """[3, 3]: from the scene's pixels to the map's cells."""
        matrix = np.linalg.inv(self.planes[0].layer.to_scene)
        matrix[:2, 2] -= self.planes[0].corner
        return matrix


def check_total(maps: list[SceneMap]) -> None:
    if sum(found.shape[0] * found.shape[1] * len(found.planes) for found in maps) > MAX_MAP_CELLS:
        path = maps[0].scene.document.path
        raise FileError(f"the layers of {path} have more than the limit of {MAX_MAP_CELLS:,} cells in all")


def player_z(layers: list[TileLayer], standing: list[Node]) -> int:
    """The z_index at which things stand on the map. The lowest layer is never over them."""
    bodies = [node for node in standing if node.type == "CharacterBody2D" or mentions(node.name, {"player"})]
    usual = median_low(node.z_index for node in bodies or standing) if standing else 0
    return max(usual, layers[0].z_index)


def is_above(layer: TileLayer, player_z: int) -> bool:
    return layer.z_index > player_z or means_above(layer.name)
