"""From drawn tiles to a level that a game can load: its own tiles, its stairs, and keys for its doors."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tileloom.errors import RequestError, RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.finish.keys import KeyPlacer
from tileloom.generate.finish.stairs import mark_stairs, with_stairs
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request
from tileloom.generate.result import Map
from tileloom.generate.tries import Unfit
from tileloom.maps.palette import Painted, repaint
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import spell_count, to_range


def with_level_rules(request: Request, profile: Profile, source: Source) -> tuple[Request, Profile]:
    """What a map needs to be finished: its stairs, the tiles that its paths end at, and by default connectivity."""
    tileset = profile.tileset
    if request.keys and not tileset.game.locks:
        raise RequestError("keys cannot be placed: the tile set states no locks; give a --palette that has")
    if _has_stairs(request, tileset):
        request = with_stairs(request, source)
    if request.path or request.reach or request.no_traps:
        request = _with_named_ends(request, profile)
    if (request.chain or _has_keys(request, tileset)) and not profile.connected:
        profile = replace(profile, connected=True)
    return request, profile


def finish(drawn: Map, start: Canvas) -> Map:
    """It changes only cells that `start` has to draw, and depends only on the tiles and the seed. Raises Unfit."""
    request, tileset, source = start.request, start.tileset, start.source
    has_keys = _has_keys(request, tileset)
    withheld = [lock.key for lock in tileset.game.locks if has_keys and isinstance(lock.key, int)]
    before = Painted(source.tiles, source.editor_ids)
    level = Painted(drawn.tiles.copy(), repaint(drawn.tiles, before, tileset, drawn.seed, withheld))
    arrival, exit_ = mark_stairs(level, request, source) if _has_stairs(request, tileset) else (None, None)
    notes = KeyPlacer(level, start, drawn.seed).place(arrival) if has_keys and arrival else []

    if (changed := level.tiles != drawn.tiles).any():
        try:
            Canvas(request, start.profile, source, start.kept, drawn=level.tiles)
        except RuleError as clash:
            raise Unfit("its rules with the keys in place", str(clash)) from None
        unpainted = changed & ~np.isin(level.editor_ids, withheld)
        level.editor_ids[unpainted] = repaint(level.tiles, before, tileset, drawn.seed, withheld)[unpainted]
    ids = level.editor_ids if tileset.has_palette else None
    return replace(drawn, tiles=level.tiles, editor_ids=ids, arrival=arrival, exit=exit_, notes=(*start.notes, *notes))


def _with_named_ends(request: Request, profile: Profile) -> Request:
    counts = dict(request.counts)
    ends = [(str(path), path.named_ends) for path in request.paths]
    if not ends:
        ends = [
            ("starting at an entrance", [tile.name for tile in profile.tileset.tiles if tile.role == "entrance"][:1])
        ]
    for reason, names in ends:
        for name, needed in Counter(names).items():
            least, most = to_range(counts.get(name, profile.counts.get(name, (0, None))))
            if name in request.counts and most is not None and most < needed:
                raise RuleError(f"{reason} and {spell_count(name, least, most)} clash: it needs {needed}")
            counts[name] = max(least, needed), None if most is None else max(most, needed)
    return replace(request, counts=counts)


def _has_keys(request: Request, tileset: TileSet) -> bool:
    return bool(tileset.game.locks) and not request.raw if request.keys is None else request.keys


def _has_stairs(request: Request, tileset: TileSet) -> bool:
    by_default = tileset.game.arrival is not None and not request.raw
    return by_default or request.chain or request.arrival is not None or _has_keys(request, tileset)
