"""What designers mean by the names and properties of layers, objects and tiles. Tiled itself gives them no meaning."""

import re
from functools import lru_cache

from tileloom.formats.tiled.outline import Layer, Outline, class_of, properties_of

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
ABOVE = {"above", "over", "overhead", "foreground", "fg", "roof", "roofs", "rooftop", "rooftops", "canopy", "treetops"}
COLLISION = {"collision", "collisions", "collider", "colliders", "collide", "collides", "collidable"}
# These name collision on what is not drawn. A tile layer that shows under such a name is art.
BARRIER = COLLISION | {"solid", "solids", "wall", "walls", "obstacle", "obstacles", "blocked", "blocking", "impassable"}
NEGATIONS = {"no", "non", "not", "without"}
EVENTS = {"event", "init", "interact", "trigger", "sensor", "warp", "teleport", "portal", "door", "exit", "spawn"}
SOLID_PROPERTIES = BARRIER - {"solids", "walls", "obstacles"}
OPEN_PROPERTIES = {"walkable", "passable"}


@lru_cache(4096)
def words(name: str) -> frozenset[str]:
    """`AbovePlayer`, `above_player` and `Above Player 2` have the same."""
    return frozenset(word.lower() for word in WORD.findall(name))


def is_above(layer: Layer) -> bool:
    return _says(layer.name, ABOVE)


def is_collision_layer(layer: Layer) -> bool:
    """Whether its tiles only mark cells, and are not drawn."""
    if layer.hidden:
        return _says(layer.name, BARRIER) or says_solid(layer.outline)
    return _says(layer.name, COLLISION)


def is_collision_group(layer: Layer) -> bool:
    return _says(layer.name, BARRIER) or _says(layer.outline.get("class", ""), BARRIER) or says_solid(layer.outline)


def is_collision_object(item: Outline, in_collision_group: bool) -> bool:
    if words(class_of(item)) & EVENTS:
        return False
    return in_collision_group or _says(class_of(item), BARRIER) or says_solid(item)


def says_solid(item: Outline) -> bool:
    """By a property such as `collides: true`, `isSolid: true` or `walkable: false`."""
    for name, value in properties_of(item).items():
        said = words(name) - {"is", "has"}
        if len(said) == 1 and said <= SOLID_PROPERTIES and str(value).lower() in ("true", "1"):
            return True
        if len(said) == 1 and said <= OPEN_PROPERTIES and str(value).lower() in ("false", "0"):
            return True
    return False


def _says(name: str, meaning: set[str]) -> bool:
    return bool(words(name) & meaning) and not words(name) & NEGATIONS
