"""A layered tile set as a program is told of it: enough to paint a drawn map, with no art and no folder."""

from pathlib import PurePosixPath
from typing import Any

from tileloom.maps.stacks import Placed, Stacks, paths_in
from tileloom.maps.tileset import STACK_KEYS, TileSet


def described(tileset: TileSet) -> dict[str, Any]:
    """The entries of a model's description: `tileset`, and for a layered one `stacks`."""
    flat = tileset.to_dict(stacks=False)
    if tileset.stacks is None:
        return {"tileset": flat}
    flat["tiles"] = [{key: tile[key] for key in STACK_KEYS} for tile in flat["tiles"]]
    return {"tileset": flat, "stacks": _stacks(tileset.stacks)}


def _stacks(stacks: Stacks) -> dict[str, Any]:
    layers = _layers(stacks)
    places = {_layer_key(placed): place for place, placed in enumerate(layers)}
    return {
        "editor": stacks.project.editor,
        "cell_size": list(stacks.project.cell_size),
        "isometric": stacks.project.isometric,
        "layers": [
            {"name": placed.layer, "above": placed.above, "visible": placed.visible, "opacity": placed.opacity}
            for placed in layers
        ],
        "tilesets": [{"files": [PurePosixPath(path).name for path in paths_in(setup)]} for setup in stacks.tilesets],
        "parts": [
            {"tileset": part.tileset, "number": part.number, "flips": part.flips, "names": list(part.names)}
            for part in stacks.parts
        ],
        "made_of": [[[places[_layer_key(placed)], placed.part] for placed in stack] for stack in stacks.stacks],
    }


def _layers(stacks: Stacks) -> list[Placed]:
    """A tile on each layer that some stack uses, from the bottom up."""
    found: dict[object, Placed] = {}
    for stack in stacks.stacks:
        for placed in stack:
            found.setdefault(_layer_key(placed), placed)
    depths = {name: depth for depth, name in enumerate(stacks.project.layer_order)}
    return sorted(found.values(), key=lambda placed: depths.get(placed.layer.casefold(), 0))


def _layer_key(placed: Placed) -> object:
    return placed.layer.casefold(), placed.above, placed.visible, placed.opacity
