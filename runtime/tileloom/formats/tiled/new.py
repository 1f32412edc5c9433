"""New Tiled maps, each with an embedded tileset whose picture is written beside it."""

import hashlib
import io
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image

from tileloom.formats.contents import dump_json
from tileloom.formats.matching import has_own_numbers, numbers_of
from tileloom.formats.palettes.variants import Variants
from tileloom.formats.tiled.cells import to_csv
from tileloom.formats.tiled.names import spelled
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.tilesets import PROPERTY
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sprites import SIZE, tile_pictures, unpack_art

COLUMNS = 16
MAX_LOCAL_ID = 4096


class NewMaps:
    def __init__(self, tileset: TileSet) -> None:
        """A model of one Tiled tileset keeps its ids, so that Tiled's Replace Tileset brings the real one back."""
        ids, name = numbers_of(tileset), tileset.editor_tileset
        if not name and isinstance(tileset, Variants):
            name = "tileloom"
        plain = not any(tile.editor.tileset or tile.editor.flips for tile in tileset.tiles)
        if not (name and plain and has_own_numbers(tileset) and ids.min() >= -1 and ids.max() < MAX_LOCAL_ID):
            empty = np.array([bool(name) and tile.editor.ids[:1] == (-1,) for tile in tileset.tiles])
            ids, name = np.where(empty, -1, np.arange(len(tileset))), "tileloom"
        self.gids = np.append(ids + 1, 0)  # a cell that is still to be drawn is empty
        self.side = side = max((unpack_art(tile).width for tile in tileset.tiles if tile.look.art), default=SIZE)
        columns = min(COLUMNS, int(ids.max()) + 1)
        rows = int(ids.max()) // columns + 1
        image, packed, tiles = Image.new("RGBA", (columns * side, rows * side)), io.BytesIO(), []
        labels = map(spelled, tileset.names)
        for number, label, picture in zip(ids.tolist(), labels, tile_pictures(tileset, side), strict=True):
            if number >= 0:
                image.paste(picture, (number % columns * side, number // columns * side))
                properties = [{"name": PROPERTY, "type": "string", "value": label}]
                tiles.append({"id": number, "type": label, "properties": properties})
        image.save(packed, "PNG")
        self.image = packed.getvalue()
        self.tileset: Outline = {
            **{"firstgid": 1, "name": spelled(name)},
            **{"tilewidth": side, "tileheight": side, "margin": 0, "spacing": 0},
            **{"tilecount": columns * rows, "columns": columns, "imagewidth": image.width, "imageheight": image.height},
            # Named by its content, so that it never takes the place of another picture.
            "image": f"tileloom-{hashlib.sha256(self.image).hexdigest()[:8]}.png",
            "tiles": sorted(tiles, key=lambda tile: tile["id"]),
        }

    def files(self, target: Path, grid: Grid) -> dict[Path, bytes]:
        size = {"width": grid.shape[1], "height": grid.shape[0]}
        header = {"version": "1.10", "orientation": "orthogonal", "renderorder": "right-down", **size}
        header |= {"tilewidth": self.side, "tileheight": self.side, "nextlayerid": 2, "nextobjectid": 1}
        layer = {"id": 1, "name": "Tiles", **size}
        if target.suffix.lower() == ".tmx":
            content = self._xml(header, layer, grid)
        else:
            layer |= {"type": "tilelayer", "x": 0, "y": 0, "opacity": 1, "visible": True}
            layers = [layer | {"data": self.gids[grid].ravel().tolist()}]
            content = dump_json(
                header | {"type": "map", "infinite": False, "tilesets": [self.tileset], "layers": layers}
            )
        image = target.with_name(self.tileset["image"])
        return {target: content} | ({} if image.exists() else {image: self.image})

    def _xml(self, header: Outline, layer: Outline, grid: Grid) -> bytes:
        root, source = Element("map", _attributes(header)), self.tileset
        tileset = SubElement(root, "tileset", _attributes(source, "image", "imagewidth", "imageheight", "tiles"))
        image = {"source": source["image"], "width": source["imagewidth"], "height": source["imageheight"]}
        SubElement(tileset, "image", _attributes(image))
        for tile in source["tiles"]:
            properties = SubElement(SubElement(tileset, "tile", _attributes(tile, "properties")), "properties")
            SubElement(properties, "property", tile["properties"][0])
        data = SubElement(SubElement(root, "layer", _attributes(layer)), "data", encoding="csv")
        data.text = f"\n{to_csv(self.gids[grid])}\n"
        indent(root, " ")
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def _attributes(fields: dict[str, Any], *left_out: str) -> dict[str, str]:
    return {key: str(value) for key, value in fields.items() if key not in left_out}
