"""What designers mean by the names and properties of layers, objects and tiles. Tiled itself gives them no meaning."""

from tileloom.formats.movement_roles import CLIMBED, foremost, role_named, role_stated
from tileloom.formats.tiled.outline import Layer, Outline, class_of, properties_of
from tileloom.formats.words import BARRIER, COLLISION, means_blocked, means_passable, mentions
from tileloom.maps.movement import LEDGES

EVENTS = {"event", "init", "interact", "trigger", "sensor", "warp", "teleport", "portal", "door", "exit", "spawn"}


def is_collision_layer(layer: Layer) -> bool:
    """Whether its tiles only mark cells, and are not drawn. A layer that shows under the name Walls is art."""
    if layer.hidden:
        return mentions(layer.name, BARRIER) or says_solid(layer.outline) or bool(role_named(layer.name))
    return mentions(layer.name, COLLISION)


def is_collision_group(layer: Layer) -> bool:
    names = layer.name, layer.outline.get("class", "")
    return any(mentions(name, BARRIER) for name in names) or says_solid(layer.outline)


def is_collision_object(item: Outline, in_collision_group: bool) -> bool:
    if mentions(class_of(item), EVENTS):
        return False
    return in_collision_group or mentions(class_of(item), BARRIER) or says_solid(item)


def says_solid(item: Outline) -> bool:
    """By a property such as `collides: true`, `isSolid: true` or `walkable: false`."""
    for name, value in properties_of(item).items():
        if means_blocked(name) and str(value).lower() in ("true", "1"):
            return True
        if means_passable(name) and str(value).lower() in ("false", "0"):
            return True
    return False


def role_of_tile(tile: Outline, layer: str = "") -> str:
    """By its own class and properties, or else by those of all its shapes, or else by the name of its layer."""
    of_shapes = {_own_role(shape) for shape in shapes_of(tile)}
    role = _own_role(tile) or (foremost(of_shapes) if all(of_shapes) else "") or role_named(layer)
    return "" if role in CLIMBED and says_solid(tile) else role


def role_of_object(item: Outline, group: Layer, collides: bool) -> str:
    """A ledge that is collision stays a wall, since a map without such ledges could not be given one."""
    if mentions(class_of(item), EVENTS) or not _has_size(item):
        return ""
    role = _own_role(item) or role_named(group.name)
    return "" if collides and role in LEDGES else role


def shapes_of(tile: Outline) -> list[Outline]:
    objects = (tile.get("objectgroup") or {}).get("objects", ())
    return [item for item in objects if is_collision_object(item, True) and _has_size(item)]


def _own_role(item: Outline) -> str:
    return role_stated(properties_of(item), class_of(item))


def _has_size(item: Outline) -> bool:
    return bool(item.get("polygon") or item.get("polyline") or float(item.get("width", 0)))
