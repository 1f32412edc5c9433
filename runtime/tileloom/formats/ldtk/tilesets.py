"""Where a project's tiles come from, and what they look like. The values of an IntGrid layer count as a tileset."""

import hashlib
import os
import re
from pathlib import Path

import numpy as np
from PIL import Image

from tileloom.errors import FileError
from tileloom.formats.layered import FILE, TileFacts
from tileloom.formats.ldtk.document import Document
from tileloom.formats.ldtk.layers import Json
from tileloom.formats.ldtk.meanings import value_names
from tileloom.formats.ldtk.piles import Piece, Pile
from tileloom.formats.ldtk.rules import FLIP_X, FLIP_Y, Atlas
from tileloom.formats.tiled.images import load_image
from tileloom.maps import Array
from tileloom.maps.stacks import Setup

FORMAT = "ldtk"
GEOMETRY = ("tileGridSize", "spacing", "padding")
MAX_TILE_SIZE = 1024  # as in LDtk
ASEPRITE = (".ase", ".aseprite")
SWATCH_ALPHA = 176
GREY = "#808080"


def is_same_tileset(first: Setup, second: Setup) -> bool:
    """It may have been renamed, or lie in another folder, as in a copy of the game."""
    if not (first.get("image") and second.get("image")):
        return first == second
    if any(first.get(key) != second.get(key) for key in ("format", *GEOMETRY)):
        return False
    is_copy = first["name"] == second["name"] and Path(first["image"]).name == Path(second["image"]).name
    return is_copy or first["image"] == second["image"]


class Tilesets:
    """Those of one project."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_uid = {tileset["uid"]: tileset for tileset in document.definitions.get("tilesets", ())}
        self._images: dict[str, Image.Image] = {}

    def of_layer(self, layer: Json) -> Json | None:
        """The one that a level uses for a Tiles layer."""
        return self.by_uid.get(self._uid(layer))

    def setup_of_layer(self, layer: Json) -> Setup:
        if layer["__type"] == "IntGrid":
            return {"format": FORMAT, "name": layer["__identifier"], "intGrid": True}
        tileset = self.of_layer(layer)
        return self.setup(tileset) if tileset else {"format": FORMAT, "name": layer["__identifier"]}

    def setup(self, tileset: Json) -> Setup:
        """It leaves out what changes as the game grows, such as tags and the picture's height."""
        file = self._file(tileset)
        setup = {"format": FORMAT, "name": tileset["identifier"], "image": file and f"{FILE}{file}"}
        return setup | {key: tileset[key] for key in GEOMETRY}

    def value_facts(self, layer: Json, number: int) -> TileFacts:
        """`layer` is the definition of an IntGrid layer."""
        label, size = f"{layer['identifier']}:{number}", layer["gridSize"]
        value: Json = next((value for value in layer["intGridValues"] if value["value"] == number), {})
        picture = swatch(value.get("color"), size)
        if icon := self._icon(value.get("tile")):
            picture.alpha_composite(icon.resize(picture.size, Image.Resampling.NEAREST))
        return TileFacts((label, *value_names(layer, value)), _marked(picture, label))

    def pile_facts(self, definition: Json, layer: Json, pile: Pile) -> TileFacts:
        tileset = self.of_layer(layer) or {"identifier": layer["__identifier"], "tileGridSize": layer["__gridSize"]}
        names = [f"{tileset['identifier']}:{piece.tile}" for piece in pile]
        for tag in tileset.get("enumTags", ()):
            if any(piece.tile in tag["tileIds"] for piece in pile):
                names.append(tag["enumValueId"])
        picture, *higher = (self.picture(tileset, piece) for piece in pile)
        for other in higher:
            picture.alpha_composite(other)
        spare = layer["__gridSize"] - tileset["tileGridSize"]
        corner = round(spare * definition.get("tilePivotX", 0)), round(spare * definition.get("tilePivotY", 0))
        return TileFacts(tuple(dict.fromkeys(names)), np.array(picture), corner)

    def picture(self, tileset: Json, piece: Piece) -> Image.Image:
        size = tileset["tileGridSize"]
        if size > MAX_TILE_SIZE:
            raise ValueError(f"the tiles of {tileset['identifier']} are over the limit of {MAX_TILE_SIZE} pixels")
        if image := self._image(tileset):
            x, y = Atlas(tileset).corner(piece.tile)
            pixels = np.array(image.crop((x, y, x + size, y + size)))
        else:
            plain = swatch(_average_colour(tileset, piece.tile), size)
            pixels = _marked(plain, f"{tileset['identifier']}:{piece.tile}")
        if piece.flips & FLIP_X:
            pixels = pixels[:, ::-1]
        if piece.flips & FLIP_Y:
            pixels = pixels[::-1]
        pixels[..., 3] = np.rint(pixels[..., 3] * float(piece.alpha))
        return Image.fromarray(pixels)

    def _uid(self, layer: Json) -> int | None:
        definition = self.document.layer_definitions[layer["layerDefUid"]]
        uids = layer.get("overrideTilesetUid"), definition.get("tilesetDefUid"), layer.get("__tilesetDefUid")
        return next((uid for uid in uids if uid is not None), None)

    def _file(self, tileset: Json) -> Path | None:
        relative = tileset.get("relPath")
        return Path(os.path.realpath(self.document.origin.parent / relative)) if relative else None

    def _image(self, tileset: Json) -> Image.Image | None:
        """None for those that only LDtk can show: its own icons, and Aseprite's files."""
        relative = tileset.get("relPath")
        if not relative or relative.lower().endswith(ASEPRITE):
            return None
        if relative not in self._images:
            file = self.document.origin.parent / relative
            image = load_image(file)
            if image is None:
                raise FileError(f"{self.document.path} needs the picture {file}, which is missing or unreadable")
            self._images[relative] = image
        return self._images[relative]

    def _icon(self, rectangle: Json | None) -> Image.Image | None:
        """A value does without its icon if the picture is missing, since the game does not show it."""
        tileset = self.by_uid.get(rectangle["tilesetUid"]) if rectangle else None
        file = tileset and self._file(tileset)
        image = load_image(file) if file else None
        if not (rectangle and image):
            return None
        x, y = rectangle["x"], rectangle["y"]
        return image.crop((x, y, x + min(rectangle["w"], MAX_TILE_SIZE), y + min(rectangle["h"], MAX_TILE_SIZE)))


def swatch(colour: object, size: int) -> Image.Image:
    is_valid = re.fullmatch("#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}", str(colour))
    return Image.new("RGBA", (min(size, MAX_TILE_SIZE),) * 2, str(colour) if is_valid else GREY)


def _average_colour(tileset: Json, tile: int) -> str:
    """LDtk stores four hexadecimal digits for each tile: alpha, red, green and blue."""
    colours = (tileset.get("cachedPixelData") or {}).get("averageColors") or ""
    return "#" + colours[4 * tile + 1 : 4 * tile + 4]


def _marked(picture: Image.Image, label: str) -> Array:
    """Cells that look the same are one stack. So a stand-in hides nothing under it, and looks like no other."""
    pixels = np.array(picture)
    pixels[..., 3] = SWATCH_ALPHA
    mark = np.frombuffer(hashlib.sha256(label.encode(errors="replace")).digest(), np.uint8)
    colours = pixels.reshape(-1, 4)[: len(mark) // 3, :3]
    colours ^= mark[: colours.size].reshape(-1, 3) % 8  # too slight to be seen
    return pixels
