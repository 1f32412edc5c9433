"""The levels that a request states, and whether a finished map is in them."""

from tileloom.errors import RequestError
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request
from tileloom.maps import Grid
from tileloom.maps.conditions import OUTER_WALL, SYMMETRY, Condition, labels_of
from tileloom.maps.measures import measure
from tileloom.maps.symmetry import flips_needed
from tileloom.maps.tileset import TileSet

Levels = dict[Condition, str]


def offered_levels(profile: Profile) -> dict[str, list[str]]:
    """The levels of each condition that a request can meet. Symmetry is a rule, so it needs no label."""
    forms = [form for form in SYMMETRY.levels if flips_needed(form) <= set(profile.tileset.flips)]
    learned = {c.name: list(c.levels) for c in profile.conditions if c.name != SYMMETRY.name}
    return {SYMMETRY.name: forms, **learned} if len(forms) > 1 else learned


def stated_levels(request: Request, profile: Profile) -> Levels:
    """The request's conditions, with its symmetry and outer wall among them."""
    stated = dict(request.conditions)
    for name, level in (SYMMETRY.name, request.symmetry), (OUTER_WALL.name, "yes" if request.outer_wall else None):
        if level is not None and stated.setdefault(name, level) != level:
            raise RequestError(f"{name} is given as both {level} and {stated[name]}; choose one")
    always = {SYMMETRY.name: SYMMETRY, OUTER_WALL.name: OUTER_WALL}
    levels = {always.get(name) or profile.condition(name): level for name, level in stated.items()}
    for condition, level in levels.items():
        condition.label(level)  # raises for an unknown one
    return levels


def without_a_rule(levels: Levels) -> Levels:
    """Those that only a finished map shows: rooms, branches, and the lack of a symmetry or an outer wall."""
    return {
        condition: level
        for condition, level in levels.items()
        if not condition.is_density and (condition not in (SYMMETRY, OUTER_WALL) or condition.label(level) == 0)
    }


def missed_level(tiles: Grid, levels: Levels, tileset: TileSet) -> tuple[str, str] | None:
    """The first level that the map is not in, and the one that it is in, each in words."""
    if levels:
        [labels] = labels_of(list(levels), measure([tiles], tileset), tileset)
        for (condition, level), label in zip(levels.items(), labels, strict=True):
            if condition.levels[label] != level:
                return f"{condition.name} ({level})", f"{condition.name} ({condition.levels[label]})"
    return None
