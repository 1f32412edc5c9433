"""A Tiled map in JSON. Everything that is not changed is written back as it was read."""

from collections.abc import Callable
from typing import Any

from tileloom.formats.contents import dump_json, objects_in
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
            node.update({key: change(node[key]) for key in _path_keys(node) if isinstance(node.get(key), str)})
        export = self.outline.get("editorsettings", {}).get("export", {})
        if "target" in export:
            export["target"] = change(export["target"])

    def dump(self) -> bytes:
        return dump_json(self.outline)


def _path_keys(node: Outline) -> tuple[str, ...]:
    """Tilesets, tiles, layers and objects have an id. The members of a user's own classes are left alone."""
    if node.get("type") == "file":
        return ("value",)
    return ("source", "image", "template") if "id" in node or "firstgid" in node else ()
