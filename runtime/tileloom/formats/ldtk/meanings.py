"""What the names in a project say about the game. LDtk itself knows neither collision nor where the player is drawn."""

from collections.abc import Iterable

from tileloom.formats.ldtk.layers import Json
from tileloom.formats.movement_roles import foremost, role_named
from tileloom.formats.roles import guess_role
from tileloom.formats.words import BLOCK, NEGATIONS, PASSABLE, SCENERY, SOLID, affirmed


def is_collision_layer(layer: Json) -> bool:
    """Of a layer's definition. Tiles named as walls are only art: they may have doors, tops and shadows."""
    return _says_solid([layer["identifier"]], BLOCK if layer["__type"] == "IntGrid" else SOLID)


def value_names(layer: Json, value: Json) -> list[str]:
    """Its own, and its group's."""
    groups = [group for group in layer.get("intGridValuesGroups", ()) if group["uid"] == value.get("groupUid")]
    return [str(owner["identifier"]) for owner in (value, *groups) if owner.get("identifier")]


def value_role(layer: Json, value: Json) -> str:
    """By its name or its group's, or else by its layer's."""
    names = value_names(layer, value)
    by_layer = "" if _says_solid(names, BLOCK) else role_named(layer["identifier"])
    return foremost(map(role_named, names)) or by_layer


def tile_roles(tileset: Json) -> dict[int, str]:
    """By their tags."""
    roles: dict[int, str] = {}
    for tag in tileset.get("enumTags", ()):
        for tile in tag["tileIds"]:
            roles[tile] = foremost([roles.get(tile, ""), role_named(tag["enumValueId"])])
    return roles


def solid_values(layer: Json) -> list[Json]:
    """Those named as walls, and in a collision layer all that are not named as something else, such as a ladder."""
    solid = []
    for value in layer["intGridValues"]:
        names = value_names(layer, value)
        guess = guess_role(names)
        if value_role(layer, value) or (guess and guess.role != "wall") or affirmed(names) & (SCENERY | PASSABLE):
            continue
        is_denied = bool(affirmed(names).intersection(NEGATIONS))  # as in NotSolid
        if _says_solid(names, BLOCK) or (is_collision_layer(layer) and not is_denied):
            solid.append(value)
    return solid


def solid_tags(tileset: Json) -> list[Json]:
    tags = tileset.get("enumTags", ())
    return [tag for tag in tags if tag["tileIds"] and _says_solid([tag["enumValueId"]], BLOCK)]


def _says_solid(names: Iterable[str], solid_words: set[str]) -> bool:
    words = affirmed(names)
    return bool(words & solid_words) and not words & SCENERY
