"""What designers' names for layers, nodes and custom data mean."""

import re

FILLERS = {"is", "has", "can", "cell", "tile", "tiles", "map", "layer", "movement", "player"}
COLLISION = {"collision", "collisions", "collider", "colliders", "blocked", "blocking", "blocker", "blockers"}
BLOCKING = COLLISION | {"block", "blocks", "solid", "wall", "obstacle", "collides", "collidable", "impassable"}
BLOCKING |= {"unwalkable", "non walkable", "not walkable", "no walk"}
WALKABLE = {"walkable", "walk", "passable", "traversable"}
ABOVE = {"above", "over", "overhead", "top", "tops", "treetops", "roof", "roofs", "canopy", "foreground"}
SCENERY = {"camera", "background", "parallax", "hud", "ui", "gui", "shadow", "shadows", "music"}


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def gist(name: str) -> str:
    """`IsCellBlocked` and `blocked` are both "blocked", but `blocks_light` is not "blocks"."""
    return " ".join(word for word in words(name) if word not in FILLERS)


def mentions(name: str, vocabulary: set[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))
