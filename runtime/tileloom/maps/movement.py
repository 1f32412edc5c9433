"""How the player moves, as data: from above, or from the side with gravity and jumps."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tileloom.errors import RequestError, unknown

Step = tuple[int, int]  # to the right and down, in cells
Arc = tuple[Step, ...]  # the cells of a jump to the right, in order, each as seen from where it starts

LEDGES = ("ledge-up", "ledge-down", "ledge-left", "ledge-right")  # each can be crossed only in that direction
MOVEMENT_ROLES = ("ladder", "rope", "platform", "hazard", *LEDGES)
MAX_JUMP = 16  # cells, up or across
MAX_ARCS = 32
MAX_HEIGHT = 4
KEYS = ("preset", "directions", "gravity", "jump_height", "jump_reach", "jumps", "drift", "height", "solid")


@dataclass(frozen=True)
class Movement:
    directions: int = 4  # of a walk that is seen from above
    gravity: bool = False
    jumps: tuple[Arc, ...] = ()
    drift: int = 0  # the cells that the player falls for each cell of steering sideways; 0 is no steering
    height: int = 1  # of the player, under gravity
    # The names or glyphs of tiles, by the role that they have here. If "solid" is given, no other tile is solid.
    tiles: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, value: object) -> "Movement":
        """From a preset's name, or from a table as a file has it."""
        if isinstance(value, Movement):
            return value
        if isinstance(value, str):
            if value.lower() not in PRESETS:
                raise unknown("movement", value, PRESETS)
            return PRESETS[value.lower()]
        if not isinstance(value, Mapping):
            raise RequestError(f"a movement is a preset's name or a table, not {repr(value)[:80]}")
        for key in value:
            if key not in (*KEYS, *MOVEMENT_ROLES):
                raise unknown("key in the movement:", key, (*KEYS, *MOVEMENT_ROLES))
        return _from_table(value)

    def to_dict(self) -> dict[str, Any]:
        """A table that `of` takes."""
        tiles = {role: list(names) for role, names in self.tiles.items()}
        if not self.gravity:
            return {"directions": self.directions, **tiles}
        jumps = [[list(step) for step in arc] for arc in self.jumps]
        return {"gravity": True, "jumps": jumps, "drift": self.drift, "height": self.height, **tiles}

    def as_typed(self) -> str | dict[str, Any]:
        """The plainest value that `of` takes for it: a preset's name, or a jump's height and reach if those say it."""
        for name, preset in PRESETS.items():
            if self == preset:
                return name
        table = self.to_dict()
        cells = [cell for arc in self.jumps for cell in arc]
        height, reach = max((-y for _, y in cells), default=0), max((x for x, _ in cells), default=0)
        if 0 < height <= MAX_JUMP and 0 < reach <= MAX_JUMP and platformer(height, reach).jumps == self.jumps:
            del table["gravity"], table["jumps"]
            if self.drift == platformer(height, reach).drift:
                del table["drift"]
            return {"jump_height": height, "jump_reach": reach, **table}
        return table


def platformer(height: int, reach: int) -> Movement:
    """A full jump lands on a ledge `height` cells up, or `reach` cells away on the level. It can be cut short."""
    arcs: list[Arc] = []
    for top in range(1, height + 1):
        arcs.append((*((0, -up) for up in range(1, top + 1)), (1, -top)))
        arcs.append(_parabola(top, max(1, int(reach * math.sqrt(top / height)))))
    return Movement(gravity=True, jumps=tuple(dict.fromkeys(arcs)), drift=math.ceil(4 * height / reach))


def _parabola(height: int, reach: int) -> Arc:
    """Every cell that it passes through. It rises before it moves on, and moves on before it falls."""
    cells, y = [], 0
    for x in range(1, reach + 1):
        along = (x - 0.5) / reach  # where it enters this column
        rise = 4 * height * along * (1 - along)
        wanted = -math.ceil(rise) if along <= 0.5 else -math.floor(rise)  # on the way up, the player can wait
        while y != wanted:
            y += 1 if wanted > y else -1
            cells.append((x - 1, y))
        cells.append((x, y))
    return tuple(cells)


PRESETS = {
    "walk": Movement(),
    "walk8": Movement(directions=8),
    "platformer": platformer(4, 5),
    "ladders": Movement(gravity=True),
}


def _from_table(table: Mapping[str, Any]) -> Movement:
    if not isinstance(table.get("preset", ""), str):
        raise unknown("movement", table["preset"], PRESETS)
    movement = Movement.of(table.get("preset", "walk"))
    if "jump_height" in table or "jump_reach" in table:
        if "jumps" in table or "jump_height" not in table or "jump_reach" not in table:
            raise RequestError("a movement has either `jumps`, or both `jump_height` and `jump_reach`")
        movement = platformer(_number(table, "jump_height", 1, MAX_JUMP), _number(table, "jump_reach", 1, MAX_JUMP))
    elif "jumps" in table:
        movement = Movement(gravity=True, jumps=_arcs(table["jumps"]), drift=1)

    gravity = table.get("gravity", movement.gravity)
    if not isinstance(gravity, bool):
        raise RequestError(f"a movement's gravity must be true or false, not {gravity!r}")
    stated: dict[str, Any] = {key: _number(table, key, *LIMITS[key]) for key in LIMITS if key in table}
    tiles = {role: _names(table, role) for role in ("solid", *MOVEMENT_ROLES) if role in table}
    movement = replace(movement, gravity=gravity, tiles=tiles, **stated)
    if movement.directions not in (4, 8):
        raise RequestError(f"a movement's directions must be 4 or 8, not {movement.directions}")
    if not gravity and (movement.jumps or movement.drift or movement.height > 1):
        raise RequestError("jumps, drift and height need `gravity = true` in the movement")
    if gravity and movement.directions == 8:
        raise RequestError("8 directions are for maps that are seen from above; leave out the movement's gravity")
    return movement


LIMITS = {"directions": (4, 8), "drift": (0, 4 * MAX_JUMP), "height": (1, MAX_HEIGHT)}


def _number(table: Mapping[str, Any], key: str, least: int, most: int) -> int:
    value = table[key]
    if type(value) is not int or not least <= value <= most:
        raise RequestError(f"a movement's {key} must be a whole number from {least} to {most}, not {value!r}")
    return value


def _names(table: Mapping[str, Any], role: str) -> tuple[str, ...]:
    names = [table[role]] if isinstance(table[role], str) else table[role]
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise RequestError(f"a movement's {role} must be a list of tiles' names or glyphs, such as [\"#\"]")
    return tuple(names)


def _arcs(given: Any) -> tuple[Arc, ...]:
    try:
        arcs = tuple(tuple((x, y) for x, y in arc) for arc in given)
    except (TypeError, ValueError):
        raise RequestError("a movement's jumps must look like [[[0, -1], [1, -2]], [[1, -1]]]") from None
    if len(arcs) > MAX_ARCS or any(len(arc) > 4 * MAX_JUMP for arc in arcs):
        raise RequestError(f"a movement has at most {MAX_ARCS} jumps, of at most {4 * MAX_JUMP} cells each")
    for number, arc in enumerate(arcs, 1):
        for (x, y), (next_x, next_y) in zip(((0, 0), *arc), arc, strict=False):
            if type(next_x) is not int or type(next_y) is not int:
                raise RequestError(
                    f"jump {number} has the cell {[next_x, next_y]}; give whole numbers, such as [1, -2]"
                )
            if max(abs(next_x - x), abs(next_y - y)) != 1:
                raise RequestError(f"jump {number} goes from {x},{y} to {next_x},{next_y}; list each cell on its way")
    return arcs
