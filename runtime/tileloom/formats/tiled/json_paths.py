"""Where a Tiled map in JSON names other files."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.formats.contents import read_json, understanding
from tileloom.formats.tiled.outline import Outline

Place = tuple[Outline, str]  # a JSON object, and one of its keys

# For each part of a map: its keys that hold paths, and those that hold other parts.
PATH_KEYS = {
    "layer": ("image",),
    "object": ("template",),
    "tileset": ("source", "image"),
    "tile": ("image",),
    "export": ("target",),
}
PARTS = {
    "map": {"layers": "layer", "tilesets": "tileset", "editorsettings": "settings"},
    "layer": {"layers": "layer", "objects": "object"},
    "tileset": {"tiles": "tile", "wangsets": "terrain", "terrains": "terrain", "editorsettings": "settings"},
    "tile": {"objectgroup": "layer"},
    "terrain": {"colors": "terrain", "cornercolors": "terrain", "edgecolors": "terrain"},
    "settings": {"export": "export"},
}


class PathFinder:
    def __init__(self, map_path: Path) -> None:
        self.folder = map_path.resolve().parent

    def places(self, node: Outline, kind: str = "map") -> Iterator[Place]:
        yield from ((node, key) for key in PATH_KEYS.get(kind, ()) if key in node)
        yield from self._in_properties(node.get("properties"), node.get("propertytypes"))
        for number, types in _as_object(node.get("tilepropertytypes")).items():
            yield from self._in_properties(_as_object(node.get("tileproperties")).get(number), types)
        for key, inner_kind in PARTS.get(kind, {}).items():
            inner = node.get(key)
            if key == "tiles" and isinstance(inner, dict):  # before Tiled 1.2, they are keyed by id
                inner = list(inner.values())
            for part in _objects(inner):
                yield from self.places(part, inner_kind)

    def _in_properties(self, properties: Any, types: Any = None) -> Iterator[Place]:
        """A list of typed values. Before Tiled 1.2, values by name, with their `types` beside them."""
        if isinstance(properties, dict):
            yield from ((properties, name) for name in properties if _as_object(types).get(name) == "file")
        else:
            for typed in _objects(properties):
                yield from self._in_value(typed, "value", typed)

    def _in_value(self, holder: Outline, key: str, declared: Outline) -> Iterator[Place]:
        value = holder.get(key)
        if isinstance(value, list):
            yield from self._in_properties(value)
        elif isinstance(value, dict):
            # A map spells it one way, and a project the other.
            members = self._classes.get(str(declared.get("propertytype") or declared.get("propertyType")), {})
            for name in value:
                yield from self._in_value(value, name, members.get(name, {}))
        elif declared.get("type") == "file" and key in holder:
            yield holder, key

    @cached_property
    def _classes(self) -> dict[str, dict[str, Outline]]:
        """The members of each class. Only a project gives their types, and the one nearest above the map wins."""
        classes: dict[str, dict[str, Outline]] = {}
        for folder in (self.folder, *self.folder.parents):
            for path in filter(Path.is_file, sorted(folder.glob("*.tiled-project"))):
                with suppress(FileError), understanding(path, "Tiled project"):  # the map opens without it
                    for item in read_json(path).get("propertyTypes", ()):
                        classes.setdefault(item["name"], {member["name"]: member for member in item.get("members", ())})
        return classes


def _as_object(value: Any) -> Outline:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Outline]:
    """The JSON objects of a list, or the one that `value` is."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
