"""A project with a game's own definitions, and one empty level that is set up like one of the game's."""

import json
import math
import uuid
from pathlib import Path

import numpy as np

from tileloom.formats.contents import check_size
from tileloom.formats.ldtk.document import Document, Level
from tileloom.formats.ldtk.layers import Json, store_values
from tileloom.formats.ldtk.placed import POINT_TYPES

LEVEL_NAME = "Level_0"
PLACE_TYPES = (*POINT_TYPES, "EntityRef", "Array<EntityRef>")  # of fields whose values mean nothing in another level


def template(document: Document, level: Level) -> str:
    """As JSON text, in which no string of the designer's can be taken for a path. Like levels give the same text."""
    project: Json = document.data | {"levels": [], "worlds": []}
    if "toc" in project:
        project["toc"] = [entry | {"instances": [], "instancesData": []} for entry in project["toc"]]
    levels = [_emptied(level.data)]
    for world in document.data.get("worlds", ()):
        if any(entry is level.entry for entry in world["levels"]):
            return json.dumps(project | {"worlds": [world | {"levels": levels}]})
    return json.dumps(project | {"levels": levels})


def from_template(text: str, origin: Path, width: int, height: int, target: Path) -> Document:
    """The level's size is in pixels. The template's paths are relative to the project `origin`."""
    document = Document.read(origin, json.loads(text))
    document.move_paths(target)
    document.path, document.origin = target, target.absolute()
    project, [level] = document.data, document.levels
    [world] = project["worlds"] or [project]
    for owner in (project, world, level.data, *level.data["layerInstances"]):
        owner["iid"] = str(uuid.uuid4())
    if "dummyWorldIid" in project:
        project["dummyWorldIid"] = str(uuid.uuid4())
    place = -1 if str(world.get("worldLayout")).startswith("Linear") else 0  # linear worlds go by the levels' order
    uid = document.take_uid()
    level.data |= {"uid": uid, "worldX": place, "worldY": place, "pxWid": width, "pxHei": height}
    for layer in level.data["layerInstances"]:
        columns, rows = math.ceil(width / layer["__gridSize"]), math.ceil(height / layer["__gridSize"])
        check_size(target, columns, rows)
        layer |= {"levelId": uid, "__cWid": columns, "__cHei": rows}
        if layer["__type"] == "IntGrid":
            store_values(layer, np.zeros((rows, columns), int))
    if project.get("externalLevels"):
        _give_own_file(level, document.origin)
    return document


def _give_own_file(level: Level, project: Path) -> None:
    name = f"{project.stem}/{LEVEL_NAME}.ldtkl"
    level.data, level.file = dict(level.entry), project.parent / name
    level.entry |= {"layerInstances": None, "externalRelPath": name}
    level.entry.pop("__header__", None)


def _emptied(level: Json) -> Json:
    """It keeps its custom fields, optional rules and tilesets, since they choose its art."""
    return level | {
        "identifier": LEVEL_NAME,
        "useAutoIdentifier": False,
        "iid": "",
        **dict.fromkeys(("uid", "worldX", "worldY", "worldDepth", "pxWid", "pxHei"), 0),
        **dict.fromkeys(("bgRelPath", "bgPos", "__bgPos", "externalRelPath")),  # a backdrop fits only its own level
        "__neighbours": [],
        "fieldInstances": [_without_places(field) for field in level.get("fieldInstances", ())],
        "layerInstances": [_emptied_layer(layer) for layer in level["layerInstances"]],
    }


def _without_places(field: Json) -> Json:
    if field["__type"] not in PLACE_TYPES:
        return field
    return field | {"__value": [] if field["__type"].startswith("Array") else None, "realEditorValues": []}


def _emptied_layer(layer: Json) -> Json:
    emptied = layer | {"iid": "", "intGridCsv": [], "gridTiles": [], "entityInstances": []}
    emptied |= dict.fromkeys(("levelId", "seed", "__cWid", "__cHei", "pxOffsetX", "pxOffsetY"), 0)
    emptied["autoLayerTiles"] = None  # so that all of it is drawn on saving
    for axis in "XY":
        emptied[f"__pxTotalOffset{axis}"] -= layer.get(f"pxOffset{axis}", 0)
    return emptied
