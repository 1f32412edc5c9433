"""The nodes that stand on a map, such as doors, characters and spawn points, and the cells that they take."""

import itertools
from collections.abc import Iterator

import numpy as np

from tileloom.formats.godot.scenes import OWN_SPACES, Node, Scene
from tileloom.formats.godot.tile_layers import TileLayer
from tileloom.formats.words import mentions
from tileloom.maps import Array

OFF_THE_MAP = {"camera", "background", "parallax", "hud", "ui", "gui", "shadow", "music"}
MAX_AREA_CELLS = 16  # a larger area is a zone, which holds nothing in place
SHAPED = ("Area2D", "StaticBody2D", "AnimatableBody2D")
POINTS = ("Marker2D", "CharacterBody2D", "RigidBody2D")
# What an instanced scene may be to count. The type of one that cannot be read is "".
PROPS = (*SHAPED, *POINTS, "Node2D", "Sprite2D", "AnimatedSprite2D", "Path2D", "TileMapLayer", "TileMap", "")
EDGE = 0.01  # of a cell: an area that only touches a cell does not take it


def standing_nodes(scene: Scene, layers: list[TileLayer]) -> list[Node]:
    holders = {node for layer in layers for node in layer.node.lineage}
    found = []
    pending = [scene.root]
    while pending:
        node = pending.pop()
        if node not in holders:
            if node.type in (*OWN_SPACES, "Camera2D") or _is_scenery(node):
                continue
            if _stands(node):
                found.append(node)
        pending.extend(node.children.values())
    return found


def fixed_cells(nodes: list[Node], to_cells: Array, shape: tuple[int, int]) -> Array:
    """`to_cells` is [3, 3], from the scene's pixels to the map's cells, whose centres are whole numbers."""
    fixed = np.zeros(shape, bool)
    for node in nodes:
        outline = list(_outline(node)) if node.type in SHAPED else []
        points = (to_cells @ np.array(outline or [node.transform[:, 2]]).T)[:2] + 0.5
        inset = EDGE if outline else 0
        first = np.floor(points.min(axis=1) + inset)
        after = np.maximum(np.floor(points.max(axis=1) - inset), first) + 1
        if np.prod(after - first) <= MAX_AREA_CELLS:
            (left, top), (right, bottom) = np.clip([first, after], 0, shape[::-1]).astype(int)
            fixed[top:bottom, left:right] = True
    return fixed


def _is_scenery(node: Node) -> bool:
    return node.instance is not None and mentions(node.name, OFF_THE_MAP)


def _stands(node: Node) -> bool:
    if node.type in (*SHAPED, *POINTS):
        return True
    # A scene that was never given a place is a manager of some kind.
    if node.setter("position") is None:
        return False
    if node.instance:
        return node.type in PROPS
    return node.type == "Node2D" and node.setter("script") is not None


def _outline(node: Node) -> Iterator[Array]:
    """Points in the scene whose bounds are those of a node's collision shapes."""
    for child in node.children.values():
        points = (
            np.array(child.numbers("polygon") if child.type == "CollisionPolygon2D" else []).reshape(-1, 2).tolist()
        )
        declared = child.declared("shape") if child.type == "CollisionShape2D" else None
        if declared and declared.tag == "sub_resource":
            if declared.type == "RectangleShape2D":
                width, height = declared.numbers("size", 20, 20)
            else:
                width = 2 * float(declared.get("radius", 10))
                height = float(declared.get("height", 30)) if declared.type == "CapsuleShape2D" else width
            points = np.array(declared.numbers("points")).reshape(-1, 2).tolist()
            points = points or list(itertools.product((-width / 2, width / 2), (-height / 2, height / 2)))
        for x, y in points:
            yield child.transform @ (x, y, 1)
