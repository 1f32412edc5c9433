"""What the names in a project say about the game. LDtk itself knows neither collision nor where the player is drawn."""

from collections.abc import Iterable

from tileloom.formats.ldtk.layers import Json
from tileloom.formats.roles import NEGATIONS, PASSABLE_WORDS, SOLID_WORDS, guess_role, words_in

# Stone, dirt and water are left out, since they are as often the ground.
WALL_WORDS = SOLID_WORDS | {"wall", "block", "blocked", "blocker", "collider", "obstacle"}
SCENERY_WORDS = {"background", "back", "bg", "shadow", "decor", "decoration", "deco"}
ABOVE_WORDS = {"above", "over", "overlay", "overhead", "foreground", "fg", "front", "roof", "canopy"}


def is_above_by_name(layer: Json) -> bool:
    return bool(words_in([layer["identifier"]]) & ABOVE_WORDS)


def is_collision_layer(layer: Json) -> bool:
    """Of a layer's definition. Tiles named as walls are only art: they may have doors, tops and shadows."""
    return _says_solid([layer["identifier"]], WALL_WORDS if layer["__type"] == "IntGrid" else SOLID_WORDS)


def value_names(layer: Json, value: Json) -> list[str]:
    """Its own, and its group's."""
    groups = [group for group in layer.get("intGridValuesGroups", ()) if group["uid"] == value.get("groupUid")]
    return [str(owner["identifier"]) for owner in (value, *groups) if owner.get("identifier")]


def solid_values(layer: Json) -> list[Json]:
    """Those named as walls, and in a collision layer all that are not named as something else, such as a ladder."""
    solid = []
    for value in layer["intGridValues"]:
        names = value_names(layer, value)
        guess = guess_role(names)
        if (guess and guess.role != "wall") or words_in(names) & (SCENERY_WORDS | PASSABLE_WORDS):
            continue
        is_denied = bool(words_in(names).intersection(NEGATIONS))  # as in NotSolid
        if _says_solid(names, WALL_WORDS) or (is_collision_layer(layer) and not is_denied):
            solid.append(value)
    return solid


def solid_tags(tileset: Json) -> list[Json]:
    tags = tileset.get("enumTags", ())
    return [tag for tag in tags if tag["tileIds"] and _says_solid([tag["enumValueId"]], WALL_WORDS)]


def _says_solid(names: Iterable[str], solid_words: set[str]) -> bool:
    words = words_in(names)
    return bool(words & solid_words) and not words & SCENERY_WORDS
