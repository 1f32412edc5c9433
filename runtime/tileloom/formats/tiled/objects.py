"""The cells that a Tiled map's objects lie on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from tileloom.formats.contents import read_json
from tileloom.formats.tiled.json_document import Outline
from tileloom.formats.tiled.xml_document import object_outline, read_xml
from tileloom.maps import Array

Box = tuple[int, int, int, int]  # left, top, width, height


def object_box(item: Outline, header: Outline, path: Path, alignment_of: Callable[[int], str]) -> Box:
    """The cells of the object's bounding box. `alignment_of` gives the object alignment of a tile's tileset."""
    alignment = alignment_of(int(item["gid"])) if "gid" in item else ""
    item = _template(item, path) | item
    isometric = header.get("orientation") == "isometric"
    corners = _corners(item, alignment or ("bottom" if isometric else "bottomleft"))
    if isometric and "gid" in item:  # its picture stands upright, so only its foot is on the ground
        corners = np.zeros((1, 2))
    turn = np.radians(float(item.get("rotation", 0)))
    corners = corners @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    cell = float(header["tileheight" if isometric else "tilewidth"]), float(header["tileheight"])
    cells = (np.add(corners, (float(item.get("x", 0)), float(item.get("y", 0)))) / cell).round(4)
    left, top = map(int, np.floor(cells.min(0)))
    right, bottom = map(int, np.ceil(cells.max(0)))
    return left, top, max(1, right - left), max(1, bottom - top)


def _corners(item: Outline, alignment: str) -> Array:
    """[corners, 2], in pixels from the object's own position."""
    if points := item.get("polygon") or item.get("polyline"):
        return np.array([(point["x"], point["y"]) for point in points], float)
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], float)
    if "gid" in item:
        corners[:, 0] -= 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        corners[:, 1] -= 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    return corners * (float(item.get("width", 0)), float(item.get("height", 0)))


def _template(item: Outline, map_path: Path) -> Outline:
    path = map_path.parent / item.get("template", "")
    if not path.is_file():  # Tiled opens a map whose template is missing, too
        return {}
    if path.suffix.lower() in (".tx", ".xml"):
        return object_outline(read_xml(path, "template").findall("object")[0])
    return read_json(path)["object"]
