"""Rewriting a map's collision objects, and its ladders and the like, for new cells."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from tileloom.formats.tiled.cutting import area_without, line_without, rectangles_over
from tileloom.formats.tiled.editing import Changes
from tileloom.formats.tiled.map_objects import Barrier
from tileloom.formats.tiled.outline import Layer, Outline
from tileloom.formats.tiled.shapes import SOLID, Line, Polygon, Rectangle, Shape, points_of
from tileloom.formats.tiled.whole_map import WholeMap
from tileloom.maps import Array


class Barriers:
    def __init__(self, whole: WholeMap, editing: Changes) -> None:
        self.objects, self.editing = whole.objects, editing
        self._added: dict[int, list[Outline]] = {}
        ids = [int(item.get("id", 0)) for group in self.objects.groups for item in group.outline.get("objects", ())]
        self._ids = count(max(int(whole.header.get("nextobjectid", 1)), max(ids, default=0) + 1))

    def finish(self) -> None:
        """A layer takes all its new objects at once, after those that are cut."""
        for place, items in self._added.items():
            self.editing.add_objects(self.objects.groups[place], items)

    def trim(self, barriers: list[Barrier], drawn: Array, changed: Array) -> Array:
        """Cut the drawn cells out of each object that lies on a changed one. Gives the cells that they still cover."""
        still_covered = np.zeros(drawn.shape, bool)
        for barrier in barriers:
            # One with properties, such as a gate or a ledge, stays on every cell that is as it was.
            gone = changed if barrier.whole.get("properties") else drawn
            covers = barrier.covered >= SOLID
            if (pieces := _pieces(barrier, drawn, changed, gone)) is not None:
                self.editing.replace_object(barrier.group, barrier.outline, list(self._in_place_of(barrier, pieces)))
                covers &= ~gone[barrier.place]
            still_covered[barrier.place] |= covers
        return still_covered

    def add(self, cells: Array, place: int | None, kind: Outline, new_layer: str) -> None:
        """Rectangles over those cells, in the object layer at that place, or else in a new one."""
        group = None if place is None else self.objects.groups[place]
        shapes = rectangles_over(cells)
        items = [{"id": self._new_id(), **kind, **self._geometry(shape, group)} for shape in shapes]
        if place is not None:
            self._added.setdefault(place, []).extend(items)
        else:
            self.editing.add_top_layer({"type": "objectgroup", "name": new_layer, "objects": items})

    def _in_place_of(self, barrier: Barrier, pieces: list[Shape]) -> Iterator[Outline]:
        """The first piece keeps the id. A template's shape and rotation stay unless an object has its own."""
        templated = "template" in barrier.outline
        for index, piece in enumerate(pieces):
            own = Polygon(points_of(piece)) if templated and isinstance(barrier.shape, Polygon) else piece
            fields = self._geometry(own, barrier.group)
            if float(barrier.whole.get("rotation", 0)):
                fields["rotation"] = 0
            yield fields | {"id": self._new_id()} if index else fields

    def _geometry(self, shape: Shape, group: Layer | None) -> Outline:
        """In the group's own coordinates."""
        points = (points_of(shape) - self.objects.shift(group)) * self.objects.projection.unit
        x, y = _numbers(points[0])
        if isinstance(shape, Rectangle):
            width, height = _numbers(points[2] - points[0])
            return {"x": x, "y": y, "width": width, "height": height}
        listed = [dict(zip("xy", _numbers(point), strict=True)) for point in points - points[0]]
        return {"x": x, "y": y, "polyline" if isinstance(shape, Line) else "polygon": listed}

    def _new_id(self) -> int:
        number = next(self._ids)
        self.editing.counters["nextobjectid"] = number + 1
        return number


def _pieces(barrier: Barrier, drawn: Array, changed: Array, gone: Array) -> list[Shape] | None:
    """None for an object that stays as it is."""
    shape, under = barrier.shape, changed[barrier.place]
    if not under.any():
        return None
    if isinstance(shape, Line):
        return line_without(shape, drawn, changed)
    if isinstance(shape, Polygon) and not barrier.covered[under].any():
        return None
    return area_without(shape, barrier.place, barrier.covered, gone)


def _numbers(point: Array) -> list[float]:
    return [int(number) if number.is_integer() else number for number in np.round(point, 6).tolist()]
