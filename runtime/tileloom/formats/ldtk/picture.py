"""A level as LDtk shows it, with the art of its auto-layers."""

import numpy as np
from PIL import Image

from tileloom.formats.ldtk.layers import Json, read_values
from tileloom.formats.ldtk.piles import Piece
from tileloom.formats.ldtk.tilesets import Tilesets, swatch


def has_auto_art(level: Json) -> bool:
    return any(layer.get("autoLayerTiles") and layer.get("visible", True) for layer in level["layerInstances"])


def level_picture(tilesets: Tilesets, level: Json, size: tuple[int, int]) -> Image.Image:
    background = level.get("bgColor") or level.get("__bgColor")
    picture = swatch(background, 1).convert("RGB").resize(size)
    for layer in reversed(level["layerInstances"]):
        if not layer.get("visible", True):
            continue
        definition = tilesets.document.layer_definitions[layer["layerDefUid"]]
        if layer["__type"] == "IntGrid" and not definition.get("autoRuleGroups"):
            _paste_values(picture, definition, layer)
        elif tileset := tilesets.of_layer(layer):
            _paste_tiles(picture, tilesets, tileset, layer)
    return picture


def _paste_values(picture: Image.Image, definition: Json, layer: Json) -> None:
    values, size = read_values(layer), layer["__gridSize"]
    for value in definition["intGridValues"]:
        art = swatch(value.get("color"), size)
        art.putalpha(round(255 * layer.get("__opacity", 1)))
        for y, x in np.argwhere(values == value["value"]).tolist():
            _paste(picture, art, layer, x * size, y * size)


def _paste_tiles(picture: Image.Image, tilesets: Tilesets, tileset: Json, layer: Json) -> None:
    arts: dict[Piece, Image.Image] = {}
    for tile in [*(layer.get("autoLayerTiles") or ()), *(layer.get("gridTiles") or ())]:
        piece = Piece(tile["t"], tile["f"], tile.get("a", 1) * layer.get("__opacity", 1))
        if piece not in arts:
            arts[piece] = tilesets.picture(tileset, piece)
        _paste(picture, arts[piece], layer, *tile["px"])


def _paste(picture: Image.Image, art: Image.Image, layer: Json, x: int, y: int) -> None:
    picture.paste(art, (x + layer.get("__pxTotalOffsetX", 0), y + layer.get("__pxTotalOffsetY", 0)), art)
