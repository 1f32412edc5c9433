"""How a map writes its collision down, so that new collision is written alike."""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np

from tileloom.formats.movement_roles import role_named, role_stated
from tileloom.formats.tiled.cells import ID_BITS
from tileloom.formats.tiled.map_objects import Barrier
from tileloom.formats.tiled.meanings import is_collision_group, says_solid
from tileloom.formats.tiled.outline import Layer, Outline
from tileloom.formats.tiled.properties import typed_properties
from tileloom.formats.tiled.shapes import Line
from tileloom.formats.tiled.tilesets import locate
from tileloom.formats.tiled.whole_map import WholeMap
from tileloom.maps.stacks import Setup

PLAIN_BARRIER: Outline = {"type": "collision"}


class Habits(NamedTuple):
    """Plain JSON, since a blank holds it."""

    marker: Setup | None  # the commonest tile of its collision layer: {"layer": PLACE, "tileset": SETUP, "number": N}
    group: int | None  # the place, among its object layers, of the one that collision objects go in
    barrier: Outline  # the class, name and properties of its usual collision object
    by_tiles: bool  # the shapes or properties of its tiles are collision
    with_role: dict[str, tuple[int, Outline]]  # the same as `group` and `barrier`, for its ladders and the like


def habits_of(whole: WholeMap, by_tiles: bool) -> Habits:
    groups = whole.objects.groups
    with_role = {role: _usual(alike, groups) for role, alike in whole.objects.with_role.items()}
    if areas := [barrier for barrier in whole.objects.barriers if not isinstance(barrier.shape, Line)]:
        return Habits(_marker(whole), *_usual(areas, groups), by_tiles, with_role)
    places = (place for place, group in enumerate(groups) if is_collision_group(group) and not role_named(group.name))
    return Habits(_marker(whole), next(places, None), PLAIN_BARRIER, by_tiles, with_role)


def _usual(barriers: list[Barrier], groups: list[Layer]) -> tuple[int, Outline]:
    """The place of their layer, and what they have in common."""
    places = {id(group): place for place, group in enumerate(groups)}
    kinds = Counter((places[id(barrier.group)], json.dumps(_kind(barrier))) for barrier in barriers)
    group, kind = kinds.most_common(1)[0][0]
    name, bearers = Counter(barrier.whole.get("name", "") for barrier in barriers).most_common(1)[0]
    shared_name = {"name": name} if name and bearers > max(1, len(barriers) // 2) else {}
    return group, shared_name | json.loads(kind)


def _kind(barrier: Barrier) -> Outline:
    """Other properties than those that make it solid, or give its role, are its own, such as the key to a gate."""
    kind = {key: barrier.whole[key] for key in ("type", "class") if barrier.whole.get(key)}
    if properties := list(filter(_is_telling, typed_properties(barrier.whole))):
        kind["properties"] = properties
    return kind


def _is_telling(item: Outline) -> bool:
    return says_solid({"properties": [item]}) or bool(role_stated({item["name"]: item["value"]}))


def _marker(whole: WholeMap) -> Setup | None:
    for place, layer in enumerate(whole.layers):
        if layer.is_collision and (ids := whole.blocking(layer) & ID_BITS).any():
            used, counts = np.unique(ids[ids > 0], return_counts=True)
            if found := locate(whole.tilesets, int(used[counts.argmax()])):
                return {"layer": place, "tileset": whole.setup(found[0]), "number": found[1]}
    return None
