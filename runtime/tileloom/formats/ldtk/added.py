"""New Tiles layers and tilesets. A level's layer shows one tileset, so tiles of another need their own layer."""

import math
import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import FILE, Layer
from tileloom.formats.ldtk.document import Document
from tileloom.formats.ldtk.layers import Json, layer_of
from tileloom.formats.ldtk.new import int_grid_definition, int_grid_layer
from tileloom.formats.ldtk.tilesets import FORMAT, GEOMETRY, Tilesets, is_same_tileset
from tileloom.formats.relocation import relocated
from tileloom.formats.tiled.images import image_size
from tileloom.maps.stacks import Setup

GRID = ("__cWid", "__cHei", "__gridSize", "pxOffsetX", "pxOffsetY", "__pxTotalOffsetX", "__pxTotalOffsetY")


def add_tiles_layer(document: Document, new: Layer, setup: Setup, like: int, place: int) -> int:
    """Add it to every level, with the grid of the layer `like`, at that place from the top. Gives its uid."""
    tileset = _find_or_add_tileset(document, setup)
    definitions, model = document.definitions["layers"], document.layer_definitions[like]
    identifier = _unused(new.name, [layer["identifier"] for layer in definitions])
    uid = document.take_uid()
    definition = int_grid_definition([]) | {key: model.get(key, 0) for key in ("gridSize", "pxOffsetX", "pxOffsetY")}
    definition |= {"__type": "Tiles", "type": "Tiles", "identifier": identifier, "uid": uid}
    definition |= {"tilesetDefUid": tileset["uid"], "displayOpacity": new.opacity}
    higher = {layer["uid"] for layer in definitions[:place]}
    definitions.insert(place, definition)
    for level in document.levels:
        if grid := layer_of(level.data, like):
            layer = int_grid_layer(grid["levelId"], np.zeros((0, 0)))
            layer |= {key: grid[key] for key in GRID}
            layer |= {"__type": "Tiles", "__identifier": identifier, "layerDefUid": uid, "__opacity": new.opacity}
            layer |= {"__tilesetDefUid": tileset["uid"], "__tilesetRelPath": tileset.get("relPath")}
            layers = level.data["layerInstances"]
            layers.insert(sum(other["layerDefUid"] in higher for other in layers), layer)
    return uid


def _find_or_add_tileset(document: Document, setup: Setup) -> Json:
    tilesets = Tilesets(document)
    for tileset in tilesets.by_uid.values():
        if is_same_tileset(tilesets.setup(tileset), setup):
            return tileset
    if setup.get("intGrid"):
        raise FileError(
            f"the drawn map has values of the IntGrid layer {setup['name']}, which was not read from {document.path}; "
            "learn from the same layers of the same project"
        )
    if setup.get("format") != FORMAT or not setup.get("image"):
        raise FileError(f"the drawn map has tiles that {document.path} cannot refer to; learn from LDtk's levels")
    image = Path(setup["image"].removeprefix(FILE))
    size = image_size(image)
    if size is None:
        raise FileError(f"the tileset {setup['name']} needs the picture {image}, which is missing or unreadable")
    step = setup["tileGridSize"] + setup["spacing"]
    columns, rows = (math.ceil((pixels - 2 * setup["padding"]) / step) for pixels in size)
    tileset = {
        "__cWid": columns,
        "__cHei": rows,
        "identifier": _unused(setup["name"], [other["identifier"] for other in tilesets.by_uid.values()]),
        "uid": document.take_uid(),
        "relPath": relocated(image.name, origin=image, target=document.origin),
        "embedAtlas": None,
        "pxWid": size[0],
        "pxHei": size[1],
        **{key: setup[key] for key in GEOMETRY},
        "tags": [],
        "tagsSourceEnumUid": None,
        "enumTags": [],
        "customData": [],
        "savedSelections": [],
        "cachedPixelData": None,
    }
    document.definitions["tilesets"].append(tileset)
    return tileset


def _unused(name: str, taken: Collection[str]) -> str:
    """LDtk's identifiers have only letters, digits and underscores, and start with no digit."""
    identifier = re.sub(r"[^A-Za-z0-9_]+|^(?=\d)", "_", name)
    choices = (f"{identifier}_{number}" if number > 1 else identifier for number in count(1))
    folded = {other.casefold() for other in taken}
    return next(choice for choice in choices if choice.casefold() not in folded)
