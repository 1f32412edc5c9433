"""A request's rules in one form: which tiles each cell may take, and what must hold over the whole map."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tileloom.errors import RequestError, RuleError, unknown
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request, TilesIn, to_mask, to_range
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import border
from tileloom.maps.symmetry import SYMMETRIES, flips_needed, images
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True)
class Bound:
    """How often a tile may occur on the whole map."""

    least: int
    most: int
    name: str  # as an error message calls the rule


@dataclass(frozen=True)
class Rules:
    tileset: TileSet
    kept: Grid  # UNDRAWN in the cells to draw
    choices: Array  # [height, width] of Python ints; bit t is set where tile t may go
    bounds: Mapping[int, Bound] = field(default_factory=dict)  # by tile id
    symmetry: str = "none"
    connected: bool = False
    neighbours: bool = False
    entrance_distance: int = 0
    narrowed_by: tuple[str, ...] = ()  # the names of the rules that went into `choices`


def bits(chosen: Array) -> int:
    """Booleans by tile id, as one integer."""
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


@lru_cache(maxsize=4096)
def unpack(choices: int, tiles: int) -> Array:
    """The inverse of `bits`."""
    return np.array([choices >> tile & 1 for tile in range(tiles)], bool)


def clash(*names: str, because: str) -> RuleError:
    *others, last = dict.fromkeys(names)
    subject = f"{', '.join(others)} and {last} clash" if others else f"{last} cannot be met"
    return RuleError(f"{subject}: {because}")


def offered_levels(profile: Profile) -> dict[str, list[str]]:
    """The levels of each condition that a request can meet. Symmetry is a rule, so it needs no label."""
    forms = [form for form in SYMMETRIES if flips_needed(form) <= set(profile.tileset.flips)]
    learned = {c.name: list(c.levels) for c in profile.conditions if c.name != "symmetry"}
    return ({"symmetry": forms} if len(forms) > 1 else {}) | learned


def stated_levels(request: Request, profile: Profile) -> dict[str, str]:
    """The request's conditions. Symmetry and the outer wall are rules even for a model that has no label for them."""
    levels = dict(request.conditions)
    if request.symmetry is not None and levels.setdefault("symmetry", request.symmetry) != request.symmetry:
        raise RequestError(f"symmetry is given as both {request.symmetry} and {levels['symmetry']}; choose one")
    for name, level in levels.items():
        always = {"symmetry": SYMMETRIES, "outer-wall": ("no", "yes")}.get(name)
        if always is None:
            profile.condition(name).label(level)
        elif level not in always:
            raise unknown(f"{name} level", level, always)
    return levels


def build_rules(request: Request, profile: Profile, kept: Grid, levels: Mapping[str, str]) -> Rules:
    tileset = profile.tileset
    everything = (1 << len(tileset)) - 1
    choices = np.array([*(1 << tile for tile in range(len(tileset))), everything], object)[kept]
    narrowed_by = ["the kept cells"] if (kept != UNDRAWN).any() else []
    if request.raw:
        return Rules(tileset, kept, choices, narrowed_by=tuple(narrowed_by))

    for name, where, tiles in _cell_rules(request, tileset, kept, levels):
        choices[where] &= tiles
        narrowed_by.append(name)
        for y, x in np.argwhere(choices == 0)[:1]:
            if kept[y, x] != UNDRAWN:
                raise clash(name, "the kept cells", because=f"the {tileset.names[kept[y, x]]} at {x},{y} is kept")
            raise clash(*narrowed_by[narrowed_by[0] == "the kept cells" :], because=f"no tile is left for {x},{y}")

    symmetry = levels.get("symmetry", "none")
    if missing := flips_needed(symmetry) - set(tileset.flips):
        because = f"this model's tiles may not be flipped {' or '.join(sorted(missing))}"
        raise clash(f"symmetry={symmetry}", because=because)
    choices = np.bitwise_and.reduce(images(choices, symmetry))
    for y, x in np.argwhere(choices == 0)[:1]:
        raise clash(f"symmetry={symmetry}", *narrowed_by, because=f"no tile fits both {x},{y} and its mirror image")

    if request.entrance_distance and not tileset.having("entrance").any():
        raise RequestError("an entrance distance needs a tile with the role `entrance`, and this model has none")
    return Rules(
        tileset,
        kept,
        choices,
        _bounds(request, profile, choices, levels),
        symmetry,
        profile.connected if request.connected is None else request.connected,
        request.neighbours and tileset.neighbours is not None,
        request.entrance_distance,
        tuple(narrowed_by),
    )


def _cell_rules(
    request: Request, tileset: TileSet, kept: Grid, levels: Mapping[str, str]
) -> list[tuple[str, Array, int]]:
    """Each rule's name, its cells, and the tiles that it leaves them."""
    drawn = kept == UNDRAWN

    def parse(verb: str, item: TilesIn) -> tuple[str, Array, int]:
        if not isinstance(item, str) and not (isinstance(item, list | tuple) and len(item) == 2):
            raise RequestError(f"each entry of {verb} is a tile's name, or a pair of names and an area; not {item!r}")
        names, area = (item, None) if isinstance(item, str) else item
        names = [str(name) for name in (names if isinstance(names, list | tuple) else [names])]
        chosen = tileset.select(names)
        # With no area, the rule is about what gets drawn. With one, it is about those very cells.
        where = drawn if area is None else to_mask(f"the area of {verb}", area, *kept.shape)
        return f"{verb} {','.join(names)}", where, bits(chosen if verb == "allow" else ~chosen)

    rules = [parse("allow", item) for item in request.allow] + [parse("ban", item) for item in request.ban]
    if request.keep:
        rules.append((f"keep {','.join(request.keep)}", drawn, bits(~tileset.select(request.keep))))
    if levels.get("outer-wall") == "yes":
        rules.append(("outer-wall=yes", border(*kept.shape), bits(tileset.having("wall", "entrance"))))
    return rules


def _bounds(request: Request, profile: Profile, choices: Array, levels: Mapping[str, str]) -> dict[int, Bound]:
    """A count overrides a density level. The model's defaults hold too, as far as the request leaves room."""
    tileset, area = profile.tileset, choices.size
    bounds = {}
    for condition in profile.conditions:
        if condition.is_density and (level := levels.get(name := condition.name)):
            least, most = condition.count_range(condition.label(level), area)
            least = max(least, min(profile.counts.get(name, (0, 0))[0], most))
            bounds[tileset.id(name)] = Bound(least, most, f"{name}={level} ({_spell(name, least, most, area)})")
    for name, count in request.counts.items():
        tile, (least, limit) = tileset.id(name), to_range(name, count)
        most = max(area, least) if limit is None else limit
        bounds[tile] = Bound(least, most, _spell(name, least, most, area))

    certain, possible = count_limits(choices, len(tileset))
    defaults = {}
    for name, (least, limit) in profile.counts.items():
        tile = tileset.id(name)
        least, most = (int(np.clip(n, certain[tile], possible[tile])) for n in (least, limit or area))
        if least > certain[tile] or most < possible[tile]:
            most = most if most < possible[tile] else area
            defaults[tile] = Bound(least, most, f"the model's default {_spell(name, least, most, area)}")
    return defaults | bounds if sum(bound.least for bound in (defaults | bounds).values()) <= area else bounds


def count_limits(choices: Array, tiles: int) -> tuple[Array, Array]:
    """For each tile, how many cells must have it, and how many may."""
    kinds = Counter(choices.ravel().tolist())
    allowed, cells = np.array([unpack(kind, tiles) for kind in kinds]), np.array(list(kinds.values()))
    return cells * (allowed.sum(1) == 1) @ allowed, cells @ allowed


def _spell(name: str, least: int, most: int, area: int) -> str:
    return f"{name}={least}" if least == most else f"{name}={least}..{most if most != area else ''}"
