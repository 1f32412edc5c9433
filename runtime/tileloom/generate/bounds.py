"""How often each tile may occur: by the request's counts and levels, or else by the model's defaults."""

from dataclasses import dataclass

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.canvas import Canvas
from tileloom.maps import UNDRAWN, Array
from tileloom.options import spell_count, to_range


@dataclass(frozen=True)
class Bound:
    """In cells that show the tile, over the whole map."""

    least: int
    most: int
    name: str  # in messages


def stated_bounds(canvas: Canvas) -> dict[int, Bound]:
    """A count overrides a density level. Tiles that are always equally many follow the one that is stated."""
    request, profile, area = canvas.request, canvas.profile, canvas.kept.size
    stated: dict[int, tuple[int, int | None, str]] = {}
    for condition in profile.conditions:
        name, level = condition.name, request.conditions.get(condition.name)
        if condition.is_density and level and name not in request.counts:
            least, most = condition.count_range(condition.label(level), area)
            asked = f"a {level} number of {name} tiles"
            if least > most:
                raise RuleError(f"{asked} cannot be met: on {area} cells, no count is in that level")
            usual_least, _ = profile.counts.get(name, (0, None))
            stated[profile.tileset.id(name)] = max(least, min(usual_least, most)), most, asked
    for name, count in request.counts.items():
        if profile.tileset.is_one_tile(name):  # the others are groups
            least, limit = to_range(count)
            stated[profile.tileset.id(name)] = least, limit, spell_count(name, least, limit)
    for group in profile.equally_many:
        if leaders := [tile for tile in group if tile in stated]:
            least, limit, _ = stated[leaders[0]]
            leader = profile.tileset.names[leaders[0]]
            for tile in group:
                stated.setdefault(tile, (least, limit, f"a {profile.tileset.names[tile]} for each {leader}"))

    hidden = canvas.source.hidden_counts
    return {
        tile: Bound(max(0, least - hidden[tile]), area + least if limit is None else limit - hidden[tile], name)
        for tile, (least, limit, name) in stated.items()
    }


def default_bounds(canvas: Canvas, certain: Array, possible: Array) -> dict[int, Bound]:
    """What all the training maps have, as far as the source and the cells' choices leave room for it.

    `certain` and `possible` are the canvas's census.
    """
    profile, source, hidden = canvas.profile, canvas.source, canvas.source.hidden_counts
    drawn = source.tiles[source.tiles != UNDRAWN]
    had = np.bincount(drawn, minlength=len(hidden)) + hidden
    undrawn = source.tiles.size - drawn.size
    is_mostly_drawn = undrawn < profile.tileset.walkable[drawn].sum()  # walls alone say nothing of the contents
    groups = {tile: list(group) for group in profile.equally_many for tile in group}
    usual = {profile.tileset.id(name): count for name, count in profile.counts.items()}
    usual |= _painted_entrances(canvas, had)

    bounds = {}
    for tile in sorted({*usual, *groups}):
        group, (least, most) = groups.get(tile, [tile]), usual.get(tile, (0, None))
        is_fixed = least == most or tile in groups
        if not undrawn:
            least, most = (had[tile], had[tile]) if is_fixed else (min(least, had[tile]), most)
            group = [tile]
        elif is_fixed and is_mostly_drawn and had[group].any():
            least = most = had[group].max()
        lowest, highest = (certain + hidden)[group].max(), (possible + hidden)[group].min()
        least = int(np.clip(least, lowest, highest))
        most = None if most is None else int(np.clip(most, lowest, highest))
        name = f"the model's own rule of {spell_count(profile.tileset.names[tile], least, most)}"
        bounds[tile] = Bound(least - hidden[tile], canvas.kept.size if most is None else most - hidden[tile], name)
    return {tile: bound for tile, bound in bounds.items() if bound.least > certain[tile] or bound.most < possible[tile]}


def _painted_entrances(canvas: Canvas, had: Array) -> dict[int, tuple[int, int | None]]:
    """A sketch that has as many entrances as most training maps has all that its designer wants."""
    summaries, entrances = canvas.profile.summaries, np.flatnonzero(canvas.tileset.having("entrance"))
    if summaries is None or not canvas.source.is_sketch:
        return {}
    usual = np.median(summaries.counts.sum(1), axis=0).clip(2 if canvas.request.entrance_distance else 1)
    return {tile: (had[tile], had[tile]) for tile in entrances.tolist() if had[tile] >= usual[tile]}
