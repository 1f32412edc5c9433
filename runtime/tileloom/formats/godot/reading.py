"""Finding the maps of a scene."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps
from tileloom.formats.godot.collision import Collision
from tileloom.formats.godot.documents import read_document
from tileloom.formats.godot.grouping import Group, distinct, grouped
from tileloom.formats.godot.maps import Plane, SceneMap, check_total, is_above, player_z
from tileloom.formats.godot.project import Project, project_root
from tileloom.formats.godot.scenes import Node, Scene
from tileloom.formats.godot.standing import standing_nodes
from tileloom.formats.godot.tile_layers import TileLayer, tile_layers


def read_maps(path: Path, wanted: Sequence[str]) -> list[SceneMap]:
    document = read_document(path)
    if document.header.tag != "gd_scene":
        raise NoMaps(f"{path} is a Godot resource, and not a scene; give the .tscn file that uses it")
    scene = Scene(document, Project(project_root(path)))
    layers = tile_layers(scene)
    if not any(len(layer.records) for layer in layers):
        raise NoMaps(f"{path} has no tile layer with any cells")

    # A map has the same rectangle whichever of its layers are chosen.
    groups = grouped([layer for layer in layers if _counts(layer, wanted)])
    standing = standing_nodes(scene, layers)
    names = distinct([_path_of(group, groups) for group in groups])
    maps = [_map_of(scene, group, name, standing, wanted) for group, name in zip(groups, names, strict=True)]
    maps = [found for found in maps if found.planes]
    if not maps and wanted:
        choices = list(dict.fromkeys(layer.name for layer in layers if len(layer.records)))
        raise FileError(f"{path} has no layer {wanted[0]!r} with cells; choose from {', '.join(choices[:24])}")
    if not maps:
        raise NoMaps(f"all the tile layers of {path} are hidden")
    check_total(maps)
    return maps


def _is_named(layer: TileLayer, wanted: Sequence[str]) -> bool:
    """A layer goes by its name, by a node that holds it, or by some steps of its path."""
    path = f"/{layer.path}/".casefold()
    return any(f"/{name}/".casefold() in path for name in wanted)


def _counts(layer: TileLayer, wanted: Sequence[str]) -> bool:
    is_named = _is_named(layer, wanted)
    if not is_named and not layer.get("enabled", True):
        return False
    try:
        if not (layer.shown or is_named or _collides(layer)):
            return False
        has_area = abs(np.linalg.det(layer.to_scene)) > 1e-9
        return has_area and (len(layer.records) > 0 or layer.tileset.declared is not None)
    except FileError:
        # A layer that is empty, such as a cursor's, or is not chosen, does not stop the others from being read.
        if len(layer.records) and (is_named or not wanted):
            raise
        return False


def _collides(layer: TileLayer) -> bool:
    collision = Collision(layer, above=False)
    if not len(layer.records):
        return bool(collision.origins())
    codes = np.unique(layer.records["code"]).tolist()
    return any(collision.blocked(code) or collision.role(code) for code in codes)


def _path_of(group: Group, groups: list[Group]) -> str:
    """A map is named for the node that holds its layers, or for its lowest layer if that node holds several maps."""
    if sum(other.home is group.home for other in groups) > 1:
        return group.first.path
    return "/".join(node.name for node in group.home.lineage)


def _map_of(scene: Scene, group: Group, name: str, standing: list[Node], wanted: Sequence[str]) -> SceneMap:
    cells = group.cells()
    corner = cells.min(axis=0)
    width, height = (cells.max(axis=0) - corner + 1).tolist()
    layers = list(group.shifts)
    level = player_z(layers, standing)
    planes = [
        Plane(layer, layer_name, corner - group.shifts[layer], layer is not layers[0] and is_above(layer, level))
        for layer, layer_name in zip(layers, distinct([layer.path for layer in layers]), strict=True)
        if not wanted or _is_named(layer, wanted)
    ]
    return SceneMap(scene, name, planes, (height, width), level, standing)
