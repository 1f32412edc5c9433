"""Which layers of a project make up its maps, and which of them lie above the player."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps, choose_layer
from tileloom.formats.ldtk.document import Document
from tileloom.formats.ldtk.layers import Json, layer_of
from tileloom.formats.words import means_above


def painted_layers(document: Document) -> list[Json]:
    """The definitions of those whose cells the designer paints, from the top down."""
    return [layer for layer in document.definitions["layers"] if layer["__type"] in ("IntGrid", "Tiles")]


def chosen_layers(document: Document, names: Sequence[str]) -> list[Json]:
    """Those named, or else those of the grid size that has most paint. A parallax layer is no part of the ground."""
    layers = painted_layers(document)
    if not layers:
        raise NoMaps(f"{document.path} has no IntGrid or Tiles layer")
    if names:
        places = {choose_layer(document.path, [layer["identifier"] for layer in layers], name) for name in names}
        named = [layers[place] for place in sorted(places)]
        if len({layer["gridSize"] for layer in named}) > 1:
            sizes = ", ".join(f"{layer['identifier']} has {layer['gridSize']}" for layer in named)
            raise FileError(f"{document.path}: give --layer only layers of one grid size ({sizes})")
        return named
    layers = [layer for layer in layers if not has_parallax(layer)] or layers
    areas: Counter[int] = Counter()
    for layer in layers:
        areas[layer["gridSize"]] += _painted_count(document, layer["uid"]) * layer["gridSize"] ** 2
    [(size, _)] = areas.most_common(1)
    return [layer for layer in layers if layer["gridSize"] == size]


def has_parallax(layer: Json) -> bool:
    return bool(layer.get("parallaxFactorX") or layer.get("parallaxFactorY"))


def players_layer(document: Document) -> int | None:
    """The uid of the layer that has most entities."""
    uids = [layer["uid"] for layer in document.definitions["layers"] if layer["__type"] == "Entities"]
    return max(uids, key=lambda uid: _entity_count(document, uid), default=None)


def layers_above(document: Document) -> set[int]:
    """Their uids."""
    layers, players = document.layer_definitions, players_layer(document)
    higher = takewhile(lambda uid: uid != players, layers) if players is not None else ()
    return {*higher, *(uid for uid, layer in layers.items() if means_above(layer["identifier"]))}


def _instances(document: Document, uid: int) -> list[Json]:
    return [layer for level in document.levels if (layer := layer_of(level.data, uid))]


def _painted_count(document: Document, uid: int) -> int:
    return sum(
        len(layer.get("gridTiles") or ()) + sum(map(bool, layer.get("intGridCsv") or ()))
        for layer in _instances(document, uid)
    )


def _entity_count(document: Document, uid: int) -> int:
    return sum(len(layer["entityInstances"]) for layer in _instances(document, uid))
