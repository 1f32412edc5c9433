"""What the numbers in a JSON file of maps stand for, so that a game can paint them: tiles on layers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tileloom.formats.godot.bundles import files_of
from tileloom.formats.godot.cells import parts_of
from tileloom.formats.godot.project import RES, project_root
from tileloom.formats.ldtk import piles
from tileloom.formats.tiled.identity import name_in
from tileloom.maps.stacks import Part, Placed, Stacks
from tileloom.maps.tileset import Tile, TileSet

Json = dict[str, Any]


@dataclass(eq=False)
class PackLayer:
    settings: Json
    tileset: int | None  # a layer of Godot has only one


def key_of(tileset: TileSet, used: Mapping[int, int]) -> Json:
    """`used` has the file's number for each tile id that its maps have."""
    if tileset.stacks:
        return _key_of_stacks(tileset.stacks, used)
    stacks = {number: _only_layer(tileset.tiles[index], tileset) for index, number in used.items()}
    return {"layers": [{"name": "Tiles"}], "stacks": stacks}


def _only_layer(tile: Tile, tileset: TileSet) -> list[Json]:
    found: Json = {"layer": 0, "names": [tile.name], "flips": tile.editor.flips}
    if not tile.editor.ids:
        return [found]
    if tile.editor.ids[0] < 0:
        return []
    return [found | {"tileset": name_in(tile.editor.tileset or tileset.editor_tileset), "number": tile.editor.ids[0]}]


def _key_of_stacks(stacks: Stacks, used: Mapping[int, int]) -> Json:
    depths = {name: depth for depth, name in enumerate(stacks.project.layer_order)}
    every_placed = [placed for index in used for placed in stacks.stacks[index]]
    layers: list[PackLayer] = []
    for placed in sorted(every_placed, key=lambda placed: (placed.above, depths.get(placed.layer.casefold(), 0))):
        if not any(_suits(layer, placed, stacks) for layer in layers):
            layers.append(_new_layer(placed, stacks))

    arranged = {number: _arranged(stacks.stacks[index], layers, stacks) for index, number in used.items()}
    return {
        "isometric": stacks.project.isometric,
        "layers": _named_apart(layers),
        "stacks": {
            number: [{"layer": layers.index(layer), **tile} for layer, tile in tiles.items()]
            for number, tiles in arranged.items()
        },
    }


def _arranged(stack: tuple[Placed, ...], layers: list[PackLayer], stacks: Stacks) -> dict[PackLayer, Json]:
    """Each visible tile goes over the one before. A layer is added where that leaves none of its own."""
    arranged: dict[PackLayer, Json] = {}
    lowest = 0
    for placed in stack:
        for tile in _tiles_of(stacks.parts[placed.part], stacks.project.editor):
            choices = layers[lowest:] if placed.visible else layers
            layer = next((layer for layer in choices if layer not in arranged and _suits(layer, placed, stacks)), None)
            if layer is None:
                layer = _new_layer(placed, stacks)
                layers.insert(lowest, layer)
            if placed.visible:
                lowest = layers.index(layer) + 1
            arranged[layer] = tile
    return arranged


def _tiles_of(part: Part, editor: str) -> Iterator[Json]:
    if editor == "godot":
        source, column, row, alternative = parts_of(part.number)
        yield {"source": source, "atlas_coords": [column, row], "alternative": alternative, "flips": part.flips}
        return
    tileset = part.names[0].rpartition(":")[0]
    if editor == "tiled":
        yield {"tileset": tileset, "number": int(part.number), "names": part.names, "flips": part.flips}
        return
    pile = piles.parse(part.number, part.flips)
    for piece in pile:
        names = part.names if len(pile) == 1 else [f"{tileset}:{piece.tile}"]
        yield {"tileset": tileset, "number": piece.tile, "names": names, "flips": piles.FLIPS[piece.flips]}


def _suits(layer: PackLayer, placed: Placed, stacks: Stacks) -> bool:
    settings = layer.settings
    return (
        settings["name"].casefold() == placed.layer.casefold()
        and (settings["above"], settings["visible"]) == (placed.above, placed.visible)
        and settings["opacity"] == placed.opacity
        and layer.tileset in (None, stacks.parts[placed.part].tileset)
    )


def _new_layer(placed: Placed, stacks: Stacks) -> PackLayer:
    settings = {"name": placed.layer, "above": placed.above, "visible": placed.visible, "opacity": placed.opacity}
    if stacks.project.editor != "godot":
        return PackLayer(settings, None)
    tileset = stacks.parts[placed.part].tileset
    bundle = stacks.tilesets[tileset]
    files = files_of(bundle)
    if len(files) == len(bundle["resources"]) == 1:  # or else it is embedded in a scene
        settings["tile_set"] = _in_project(files[0])
    return PackLayer(settings, tileset)


def _in_project(file: Path) -> str:
    root = project_root(file)
    return RES + file.relative_to(root).as_posix() if root else ""


def _named_apart(layers: list[PackLayer]) -> list[Json]:
    named: dict[str, Json] = {}
    for layer in layers:
        name, number = layer.settings["name"], 1
        while name.casefold() in named:
            number += 1
            name = f"{layer.settings['name']}_{number}"
        named[name.casefold()] = layer.settings | {"name": name}
    return list(named.values())
