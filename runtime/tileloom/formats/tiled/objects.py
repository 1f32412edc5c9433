"""The ground that a Tiled map's objects and tiles cover, as points that are measured in cells."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tileloom.formats.contents import read_json, understanding
from tileloom.formats.tiled.cells import flips_of
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.projection import UNIT_SQUARE, Projection
from tileloom.formats.tiled.tilesets import Tileset, locate
from tileloom.formats.tiled.xml_document import SHAPES, template_outline
from tileloom.maps import Array

Template = tuple[Outline, list[Tileset]]  # an object, and the tileset that its gid is in


class Footprints:
    def __init__(self, path: Path, projection: Projection, tilesets: Sequence[Tileset]) -> None:
        self.path, self.projection, self.tilesets = path, projection, tilesets
        self._templates: dict[str, Template] = {"": ({}, [])}

    def of_tile(self, gid: int) -> Array:
        """In the cell at 0,0. A larger picture reaches up and to the right."""
        projection = self.projection
        if projection.isometric:  # the picture stands upright on its cell, and its tile offset only lines it up
            return UNIT_SQUARE
        size, offset, tileset = self._picture(self.tilesets, gid)
        cell = np.array([projection.width, projection.height])
        if tileset.get("tilerendersize") == "grid":
            size, offset = cell, offset * cell / size
        elif "d" in flips_of(gid):
            size = size[::-1]
        return ((UNIT_SQUARE - (0, 1)) * size + offset) / cell + (0, 1)

    def of_object(self, item: Outline) -> Array:
        item, tilesets = self.completed(item)
        projection = self.projection
        size = np.array([float(item.get("width", 0)), float(item.get("height", 0))])
        if int(item.get("gid", 0)):
            corners = self._tile_object(tilesets, int(item["gid"]), size)
        elif points := item.get("polygon") or item.get("polyline"):
            corners = projection.screen(np.array([(point["x"], point["y"]) for point in points], float))
        else:
            corners = projection.screen(UNIT_SQUARE * size)
        return placed(projection, item, corners)

    def _tile_object(self, tilesets: Sequence[Tileset], gid: int, size: Array) -> Array:
        """On the screen, from the object's position. A side that it does not give is that of its tile."""
        projection = self.projection
        own_size, offset, tileset = self._picture(tilesets, gid)
        size = np.where(size == 0, own_size, size)
        alignment = tileset.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if projection.isometric else "bottomleft"
        top_left = -size * (_share(alignment, "left", "right"), _share(alignment, "top", "bottom"))
        if projection.isometric:  # only the diamond at the foot of the upright picture is on the ground
            foot = top_left + size * (0.5, 1)
            return foot - (UNIT_SQUARE * size[0] / projection.width) @ projection.steps
        return top_left + UNIT_SQUARE * size + offset * size / own_size

    def _picture(self, tilesets: Sequence[Tileset], gid: int) -> tuple[Array, Array, Outline]:
        """A tile's size and offset in pixels, and its tileset. An unknown tile is as large as a cell."""
        cell = np.array([self.projection.width, self.projection.height])
        if not (found := locate(tilesets, gid)):
            return cell, np.zeros(2), {}
        tileset, number = found
        size, offset = np.array(tileset.tile_size(number), float), tileset.outline.get("tileoffset", {})
        return (
            np.where(size > 0, size, cell),
            np.array([offset.get("x", 0), offset.get("y", 0)], float),
            tileset.outline,
        )

    def completed(self, item: Outline) -> tuple[Outline, Sequence[Tileset]]:
        """The object with what it takes from its template, and the tilesets that its gid counts in."""
        name = item.get("template", "")
        if name not in self._templates:
            self._templates[name] = _read_template(self.path.parent / name)
        inherited, own_tilesets = self._templates[name]
        if any(shape in item for shape in SHAPES):
            inherited = {key: value for key, value in inherited.items() if key not in SHAPES}
        stated = {key: value for key, value in item.items() if key not in ("width", "height", "gid") or float(value)}
        return inherited | stated, self.tilesets if "gid" in stated else own_tilesets


def placed(projection: Projection, item: Outline, points: Array) -> Array:
    """In cells, points that are on the screen from an object's position before it is turned."""
    turn = np.radians(float(item.get("rotation", 0)))
    points = points @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    position = projection.screen(np.array([float(item.get("x", 0)), float(item.get("y", 0))]))
    return projection.cells(position + points)


def _share(alignment: str, start: str, end: str) -> float:
    """How far along one side of a picture its object's position is."""
    if start in alignment:
        return 0
    return 1 if end in alignment else 0.5


def _read_template(path: Path) -> Template:
    """Tiled opens a map whose template, or whose template's tileset, is missing."""
    if not os.path.isfile(path):
        return {}, []
    with understanding(path, "Tiled template"):
        template = template_outline(path) if path.suffix.lower() in (".tx", ".xml") else read_json(path)
        reference = template.get("tileset", {})
        has_tileset = os.path.isfile(path.parent / reference.get("source", ""))
        return template["object"], [Tileset(reference, path)] if has_tileset else []
