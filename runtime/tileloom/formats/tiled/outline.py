"""A map's outline: its fields under the names of Tiled's JSON format. From XML, its numbers are still text."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tileloom.maps import Array

Outline = dict[str, Any]  # a map, layer, chunk, object, tileset or tile
Box = tuple[int, int, int, int]  # left, top, width, height


class Layer(NamedTuple):
    name: str  # after those of its groups
    outline: Outline
    offset: tuple[float, float]  # in pixels, with those of its groups


class Block(NamedTuple):
    """A chunk of an infinite layer, or the whole of a finite one."""

    outline: Outline | None  # None for a chunk that the file does not have yet
    box: Box
    gids: Array  # [height, width]


def layers_of(parent: Outline, kind: str, prefix: str = "", offset: tuple[float, float] = (0, 0)) -> Iterator[Layer]:
    """From the bottom up."""
    for layer in parent.get("layers", ()):
        name = f"{prefix}{layer.get('name', '')}"
        total = offset[0] + float(layer.get("offsetx", 0)), offset[1] + float(layer.get("offsety", 0))
        if layer["type"] == kind:
            yield Layer(name, layer, total)
        elif layer["type"] == "group":
            yield from layers_of(layer, kind, f"{name}/", total)
