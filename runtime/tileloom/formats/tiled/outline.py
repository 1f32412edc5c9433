"""A map's outline: its fields under the names of Tiled's JSON format. From XML, its numbers are still text."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from tileloom.maps import Array

Outline = dict[str, Any]  # a map, layer, chunk, object, tileset or tile
Box = tuple[int, int, int, int]  # left, top, width, height


class Layer(NamedTuple):
    name: str  # after those of its groups
    outline: Outline
    offset: tuple[float, float]  # in pixels, with those of its groups
    groups: tuple[Outline, ...] = ()  # that it is in, from the outermost

    @property
    def hidden(self) -> bool:
        return any(item.get("visible") in (False, "0") for item in (*self.groups, self.outline))

    @property
    def opacity(self) -> float:
        return math.prod(float(item.get("opacity", 1)) for item in (*self.groups, self.outline))


class Block(NamedTuple):
    """A chunk of an infinite layer, or the whole of a finite one."""

    outline: Outline | None  # None for a chunk that the file does not have yet
    box: Box
    gids: Array  # [height, width]


def layers_of(parent: Outline, kind: str, within: Layer | None = None) -> Iterator[Layer]:
    """From the bottom up."""
    prefix = f"{within.name}/" if within else ""
    offset = within.offset if within else (0, 0)
    groups = (*within.groups, parent) if within else ()
    for layer in parent.get("layers", ()):
        name = f"{prefix}{layer.get('name', '')}"
        total = offset[0] + float(layer.get("offsetx", 0)), offset[1] + float(layer.get("offsety", 0))
        if layer["type"] == kind:
            yield Layer(name, layer, total, groups)
        elif layer["type"] == "group":
            yield from layers_of(layer, kind, Layer(name, layer, total, groups))


def class_of(item: Outline) -> str:
    """Of a tile or an object. Tiled 1.9 alone spells it `class`."""
    return str(item.get("class") or item.get("type") or "")


def properties_of(item: Outline) -> dict[str, Any]:
    properties = item.get("properties") or []
    if isinstance(properties, dict):
        return properties
    return {entry["name"]: entry.get("value") for entry in properties}
