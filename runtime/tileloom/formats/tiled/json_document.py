"""A Tiled map in JSON. Everything that is not changed is written back as it was read."""

import json
from collections.abc import Callable
from typing import Any

from tileloom.formats.contents import objects_in
from tileloom.formats.tiled.cells import to_base64
from tileloom.maps import Array

Outline = dict[str, Any]  # a map, layer, chunk or tileset, with the fields of Tiled's JSON format


class JsonDocument:
    suffixes = (".tmj", ".json")

    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    def cells(self, layer: Outline, block: Outline) -> Any:
        """A list of ids, or base64. `block` is one of the layer's chunks, or the layer itself."""
        return block["data"]

    def store(self, layer: Outline, block: Outline, gids: Array) -> None:
        packed = layer.get("encoding") == "base64"
        block["data"] = to_base64(gids, layer.get("compression", "")) if packed else gids.ravel().tolist()

    def add_chunk(self, layer: Outline, chunk: Outline) -> None:
        layer["chunks"].append(chunk)

    def relocate(self, change: Callable[[str], str]) -> None:
        for node in objects_in(self.outline):
            if "name" in node and "value" in node:  # a property, whose value is the user's own
                keys = ["value"] if node.get("type") == "file" else []
            else:
                owners = {"source": "firstgid", "image": "", "template": "id", "target": "format"}
                keys = [key for key, owner in owners.items() if (owner in node if owner else _has_image(node))]
            node.update({key: change(node[key]) for key in keys if isinstance(node.get(key), str)})

    def dump(self) -> bytes:
        return dump_json(self.outline)


def dump_json(outline: Outline) -> bytes:
    import msgspec

    return msgspec.json.format(json.dumps(outline).encode(), indent=1) + b"\n"


def _has_image(node: Outline) -> bool:
    return "imagewidth" in node or "id" in node or "firstgid" in node
