"""Which tiles are ladders, ropes, one-way platforms, hazards and ledges. A wrong guess would break a path's promise."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from tileloom.formats.words import ABOVE, FILLERS, NEGATIONS, SCENERY, gist, mentions, words
from tileloom.maps.movement import LEDGES

# A role's code is its place here. Of two in one cell, the later one counts.
CELL_ROLES = ("", *LEDGES, "platform", "rope", "ladder", "hazard")
CLIMBED = ("ladder", "rope")
MOVING = {"monster", "enemy", "moving", "cannon"}  # what these do does not stay in their cells

# "Platform" alone is as often solid ground, and "ledge" alone has no direction.
PHRASES = {
    "ladder": "ladder, climbable, climb",
    "rope": "rope",
    "platform": "one way, oneway, jump through, jump thru, jumpthru, drop through, semi solid, semisolid, solidtop",
    "hazard": "hazard, hazardous, spike, lava, deadly, lethal, damaging, deep water",
    "ledge-up": "ledge up, ledge north",
    "ledge-down": "ledge down, ledge south",
    "ledge-left": "ledge left, ledge west",
    "ledge-right": "ledge right, ledge east",
}
ROLE_OF = {phrase: role for role, phrases in PHRASES.items() for phrase in phrases.split(", ")}
# Words that may follow a role's own without making it something else, as "bridge" does after "rope".
TRAILING = FILLERS | {"top", "middle", "bottom", "end", "left", "right", "up", "down", "platform", "collision", "trap"}
DOUBTS = NEGATIONS | MOVING | SCENERY | ABOVE | {"under", "below", "behind", "fake", "broken"}
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


@lru_cache(4096)
def role_named(name: str) -> str:
    """`WoodenLadder`, `ladder_top` and `Ladders 2` are ladders. `Ladder shadow` and `no ladder` are "", for nothing."""
    said = list(words(name))
    if DOUBTS.intersection(said):
        return ""
    while said:
        if role := ROLE_OF.get(" ".join(said[-2:])) or ROLE_OF.get(said[-1]):
            return role
        if said.pop() not in TRAILING:
            break
    return ""


def role_stated(properties: Mapping[str, object], kind: str = "") -> str:
    """By a property such as `ladder: true`, `damage: 2` or `role: platform`, or by the tile's class."""
    return _role_stated(tuple((name, str(value)) for name, value in properties.items()), kind)


@lru_cache(4096)  # most objects and tiles of a game say the same
def _role_stated(properties: tuple[tuple[str, str], ...], kind: str) -> str:
    stated = {gist(name): value for name, value in properties}
    if stated.get("role", "").lower() in CELL_ROLES[1:]:
        return stated["role"].lower()
    flags = [name for name, value in stated.items() if value.lower() in ("true", "1")]
    kinds = [kind, *(stated.get(name, "") for name in ("type", "kind", "class", "collision"))]
    if any(mentions(name, MOVING) for name in (*flags, *kinds)):
        return ""
    roles = [*(ROLE_OF.get(flag, "") for flag in flags), *map(role_named, kinds)]
    if _is_positive(stated.get("damage", "")):
        roles.append("hazard")
    return foremost([*roles, _role_by_sides(stated)])


def _role_by_sides(stated: Mapping[str, str]) -> str:
    """Tuxemon's way. Water, and a tile that is closed on some sides, need no collision; a path keeps off them."""
    way_in, way_out = stated.get("enter from"), stated.get("exit from")
    if way_out in OPPOSITE and way_in == OPPOSITE[way_out]:
        return f"ledge-{way_out}"
    is_closed = any(sides is not None and set(words(sides)) != set(OPPOSITE) for sides in (way_in, way_out))
    return "hazard" if is_closed or stated.get("surfable", "false").lower() not in ("false", "none") else ""


def role_code(role: str) -> int:
    """Of any of a tile's roles."""
    return CELL_ROLES.index(role) if role in CELL_ROLES else 0


def foremost(roles: Iterable[str]) -> str:
    return max(roles, key=CELL_ROLES.index, default="")


def _is_positive(value: str) -> bool:
    try:
        return float(value) > 0
    except ValueError:
        return value.lower() == "true"
