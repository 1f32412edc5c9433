"""A new scene with a map's layers and their settings, and no cells."""

from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.godot.bundles import Declarations, files_of
from tileloom.formats.godot.documents import Document
from tileloom.formats.godot.edits import uid_attribute
from tileloom.formats.godot.grouping import shift_between
from tileloom.formats.godot.maps import Plane, SceneMap
from tileloom.formats.godot.project import Project, project_root
from tileloom.formats.godot.scenes import Node, Scene
from tileloom.formats.godot.settings import free_name, groups_of, node_section, setting, settings_of, texts_of
from tileloom.formats.godot.tile_layers import tile_layers
from tileloom.maps.stacks import Setup


def blank_of(found: SceneMap) -> Setup:
    """The layers' nodes become children of one root, with what they had from their old parents made their own."""
    tilesets = {plane.layer.node: plane.layer.tileset.setup for plane in found.planes}
    shape = texts_of(found.planes[0].layer.node, ("rotation", "scale", "skew"))
    nodes: dict[Node, Setup] = {}
    layers = []
    for plane in found.planes:
        node = plane.layer.node
        if node not in nodes:
            settings = [*shape, *_inherited(node), {"key": "tile_set", "bundle": tilesets[node]}]
            wanted = plane.name if plane.layer.slot is None else node.name
            nodes[node] = {
                "name": free_name(wanted, [other["name"] for other in nodes.values()]),
                "type": node.type,
                "groups": groups_of(node),
                "settings": settings + settings_of(node, found.scene.project),
            }
        layers.append({"name": plane.name, "node": nodes[node]["name"], "slot": plane.layer.slot, "above": plane.above})
    y_sorted = any(node.parent and node.parent.get("y_sort_enabled") for node in nodes)
    return {"nodes": list(nodes.values()), "layers": layers, "y_sorted": y_sorted, "player_z": found.player_z}


def empty_map(blank: Setup, width: int, height: int, target: Path) -> SceneMap:
    bundles = [item["bundle"] for node in blank["nodes"] for item in node["settings"] if "bundle" in item]
    homes = [project_root(file) for bundle in bundles for file in files_of(bundle)]
    # It is read in the game's project, wherever it will be saved, so that its tile sets are those that were learned.
    project = Project(homes[0] if homes else project_root(target))
    scene = Scene(Document(target, _scene_text(blank, target)), project)

    by_place = {(layer.node.name, layer.slot): layer for layer in tile_layers(scene)}
    planes: list[Plane] = []
    for entry in blank["layers"]:
        layer = by_place[entry["node"], entry["slot"]]
        shift = shift_between(layer, planes[0].layer) if planes else np.zeros(2, np.int64)
        if shift is None:
            raise FileError(f"cannot write {target}: the tile set of the layer {entry['name']} has another grid")
        planes.append(Plane(layer, entry["name"], -shift, entry["above"]))
    return SceneMap(scene, scene.root.name, planes, (height, width), blank["player_z"], [])


def _inherited(node: Node) -> list[Setup]:
    settings = []
    if not node.visible:
        settings.append(setting("visible", "false"))
    if node.z_index:
        settings.append(setting("z_index", node.z_index))
    tint = [*node.numbers("modulate", 1, 1, 1, 1)[:3], node.opacity]
    if tint != [1, 1, 1, 1]:
        settings.append(setting("modulate", f"Color({', '.join(f'{part:g}' for part in tint)})"))
    return settings


def _scene_text(blank: Setup, target: Path) -> str:
    declarations = Declarations(target)
    root = {"name": free_name(target.stem, []), "type": "Node2D"}
    nodes = [node_section(root, [], [setting("y_sort_enabled", "true")] if blank["y_sorted"] else [], declarations)]
    for node in blank["nodes"]:
        heading = {"name": node["name"], "type": node["type"], "parent": "."}
        nodes.append(node_section(heading, node["groups"], node["settings"], declarations))
    # Format 4 came with TileMapLayer, in Godot 4.3. A game that still uses TileMap may be older.
    version = 4 if any(node["type"] == "TileMapLayer" for node in blank["nodes"]) else 3
    header = f"[gd_scene format={version}{uid_attribute(target)}]"
    return "\n\n".join([header, *declarations.external, *declarations.embedded, *nodes]) + "\n"
