"""The objects of a layered map: its collision, its ladders and the like, and the cells that objects hold in place."""

from typing import NamedTuple

import numpy as np

from tileloom.formats.movement_roles import CELL_ROLES
from tileloom.formats.tiled.meanings import is_collision_group, is_collision_object, role_of_object
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Box, Layer, Outline, layers_of
from tileloom.formats.tiled.shapes import SOLID, Place, Polygon, Shape, cells_of, coverage, shape_of, within
from tileloom.maps import Array

MAX_SMALL_CELLS = 12  # of a door, a sign or a spawn point
MAX_DOOR_DEPTH = 2  # of a warp of any length, and how far from the map's edge it may lie


class Barrier(NamedTuple):
    """A collision object, or one that gives its cells a role."""

    group: Layer
    outline: Outline  # as the map has it
    whole: Outline  # with what it takes from its template
    shape: Shape
    place: Place  # the cells that it touches
    covered: Array  # for each of those, how many samples


class MapObjects:
    def __init__(self, header: Outline, footprints: Footprints, box: Box, offset: tuple[float, float]) -> None:
        """`offset` is that of the ground, in pixels."""
        self.projection, self.size = footprints.projection, (box[3], box[2])
        self._origin = self.projection.cells(offset) + box[:2]
        self.groups = list(layers_of(header, "objectgroup"))
        self.barriers: list[Barrier] = []
        self.with_role: dict[str, list[Barrier]] = {}
        self.fixed = np.zeros(self.size, bool)
        self.solid_pictures = np.zeros(self.size, bool)  # under tile objects that are collision, which never change
        for group in self.groups:
            self._add(group, footprints)

    def shift(self, group: Layer | None) -> tuple[float, float]:
        """From a group's cells to those of the map's grid. None is a new group."""
        x, y = (self.projection.cells(group.offset if group else (0, 0)) - self._origin).round(9).tolist()
        return x, y

    def solid(self) -> Array:
        solid = self.solid_pictures.copy()
        for barrier in self.barriers:
            solid[barrier.place] |= barrier.covered >= SOLID
        return solid

    def roles(self) -> Array:
        """See `Layers.roles`."""
        roles = np.zeros(self.size, np.uint8)
        for role in sorted(self.with_role, key=CELL_ROLES.index):
            for barrier in self.with_role[role]:
                roles[barrier.place][barrier.covered >= SOLID] = CELL_ROLES.index(role)
        return roles

    def _add(self, group: Layer, footprints: Footprints) -> None:
        shift, for_collision = self.shift(group), is_collision_group(group)
        for outline in group.outline.get("objects", ()):
            item = footprints.completed(outline)[0] if "template" in outline else outline
            collides = is_collision_object(item, for_collision)
            if int(item.get("gid", 0)):
                picture = Polygon(footprints.of_object(outline)[[0, 1, 3, 2]] + shift)
                place = within(cells_of(picture), self.size)
                self.fixed[place] = True
                if collides:
                    self.solid_pictures[place] |= coverage(picture, place) >= SOLID
                continue
            shape = shape_of(item, self.projection, shift)
            box = cells_of(shape)
            place = within(box, self.size)
            role = role_of_object(item, group, collides)
            if role or collides:
                alike = self.with_role.setdefault(role, []) if role else self.barriers
                alike.append(Barrier(group, outline, item, shape, place, coverage(shape, place)))
            if not collides and not item.get("text") and self._holds_its_cells(box):
                self.fixed[place] = True

    def _holds_its_cells(self, box: Box) -> bool:
        """A small object does, and so does a long, thin one along an edge, which leads to the next map."""
        left, top, width, height = box
        by_top_or_bottom = min(top, self.size[0] - top - height) <= MAX_DOOR_DEPTH
        by_a_side = min(left, self.size[1] - left - width) <= MAX_DOOR_DEPTH
        is_door = (height <= MAX_DOOR_DEPTH and by_top_or_bottom) or (width <= MAX_DOOR_DEPTH and by_a_side)
        return is_door or width * height <= MAX_SMALL_CELLS
