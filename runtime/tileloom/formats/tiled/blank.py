"""What a new map takes from one of the game's: all that the game may expect, and nothing that belongs to that map."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import indent, tostring

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import dump_json
from tileloom.formats.tiled.blocks import Document
from tileloom.formats.tiled.composing import json_part, storage_of, xml_part
from tileloom.formats.tiled.habits import Habits
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.properties import typed_properties, with_paths
from tileloom.formats.tiled.setups import stored_path, written_path
from tileloom.formats.tiled.whole_map import WholeMap
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.formats.words import words
from tileloom.maps.stacks import Setup

MAP_SUFFIXES = (*XmlDocument.suffixes, *JsonDocument.suffixes)
# The words of a property that names its map, leads to another, or is a place in it.
OWN_WORDS = {"name", "slug", "title", "id", "uid", "uuid", "guid", "description", "script", "x", "y"}
OWN_WORDS |= {"north", "south", "east", "west", "next", "previous", "prev", "exit", "warp", "destination"}


def _flag(value: Any) -> bool:
    return value not in (False, "0")


def _number(value: Any) -> float:
    number = float(value)
    return int(number) if number.is_integer() else number


FIELDS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("type", "name", "class", "version", "tiledversion", "orientation", "renderorder"), str),
    **dict.fromkeys(("backgroundcolor", "tintcolor", "color", "draworder", "mode"), str),
    **dict.fromkeys(("tilewidth", "tileheight", "skewx", "skewy", "parallaxoriginx", "parallaxoriginy"), _number),
    **dict.fromkeys(("opacity", "offsetx", "offsety", "parallaxx", "parallaxy"), _number),
    **dict.fromkeys(("visible", "locked"), _flag),
}


def blank_of(whole: WholeMap, habits: Habits) -> Setup:
    outline = _emptied(whole.header | {"type": "map"}, whole.origin)
    return {"map": outline, "chosen": whole.chosen, "habits": habits._asdict()}


def empty_document(blank: Setup, width: int, height: int, target: Path) -> Document:
    """It is finite, which every loader reads. It has no tileset until a tile needs one."""
    if target.suffix.lower() not in MAP_SUFFIXES:
        raise FileError(f"a Tiled map cannot be saved as {target.name}; use one of {', '.join(MAP_SUFFIXES)}")
    layers: list[Outline] = []
    outline = _sized(blank["map"], width, height, target, layers)
    outline |= {"width": width, "height": height, "infinite": False, "nextlayerid": len(layers) + 1, "nextobjectid": 1}
    if target.suffix.lower() in JsonDocument.suffixes:
        outline = json_part(outline) | {"tilesets": []}
        return JsonDocument(target, outline, dump_json(outline))
    root = xml_part(outline)
    indent(root, " ")
    return XmlDocument(target, f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode())


def _emptied(part: Outline, origin: Path) -> Outline:
    """A map or a layer, without cells and objects. An image layer is the scenery of one map."""
    emptied = {key: FIELDS[key](value) for key, value in part.items() if key in FIELDS}
    properties = [item for item in typed_properties(part) if item["type"] != "object"]
    if part["type"] == "map":
        properties = [item for item in properties if not _belongs_to_one_map(item, origin)]
    if properties:
        emptied["properties"] = with_paths(properties, lambda path: stored_path(path, origin))
    if part["type"] == "tilelayer":
        emptied |= storage_of(part)
    elif part["type"] in ("map", "group"):
        layers = [layer for layer in part.get("layers", ()) if layer["type"] != "imagelayer"]
        emptied["layers"] = [_emptied(layer, origin) for layer in layers]
    return emptied


def _belongs_to_one_map(item: Outline, origin: Path) -> bool:
    """By its name, or because its value is the name of this map or of one beside it."""
    if OWN_WORDS.intersection(words(item["name"])):
        return True
    value = item["value"]
    if not isinstance(value, str) or not value:
        return False
    with suppress(OSError):  # a text that is too long for a file's name
        return value.lower().endswith((".tmx", ".tmj")) or (origin.parent / f"{value}{origin.suffix}").is_file()
    return False


def _sized(part: Outline, width: int, height: int, target: Path, layers: list[Outline]) -> Outline:
    """`layers` gains each layer, whose id is its number there."""
    sized = dict(part)
    if part["type"] != "map":
        layers.append(part)
        sized = {"id": len(layers)} | sized
    if "properties" in part:
        sized["properties"] = with_paths(part["properties"], lambda path: written_path(path, target))
    if part["type"] == "tilelayer":
        blocks = [((0, 0, width, height), np.zeros((height, width), np.int64))]
        sized |= {"width": width, "height": height, "blocks": blocks}
    if "layers" in part:
        sized["layers"] = [_sized(layer, width, height, target, layers) for layer in part["layers"]]
    return sized
