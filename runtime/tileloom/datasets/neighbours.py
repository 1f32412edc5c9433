"""Which tiles may touch: those whose terrains meet, or else those that touch in the maps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tileloom.errors import RequestError
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array, Grid
from tileloom.maps.beside import ACCIDENT
from tileloom.maps.tileset import FLIPPED_ART, TileSet

# Along the side that two tiles share, the places in the first one's Wang id and those in the second one's.
SEAMS = {"right": ([1, 2, 3], [7, 6, 5]), "below": ([5, 4, 3], [7, 0, 1])}
OFTEN = 0.01  # of all seams
MIN_EXPECTED = 200  # seams; with fewer, a pair may be missing only because there are few maps


def calls_for_pairs(tileset: TileSet, grids: Sequence[Grid]) -> bool:
    """Whether, in a game without art, two tiles keep apart that chance would often bring together."""
    if tileset.has_art:
        return False
    seen, expected = _touching(grids, len(tileset))
    seams = expected.sum() / 2
    apart = (seen < ACCIDENT * expected) & (expected >= max(MIN_EXPECTED, OFTEN * seams))
    return bool(np.triu(apart, 1).any())


def with_neighbours(tileset: TileSet, grids: Sequence[Grid], tile_of: Mapping[TileInfo, int]) -> tuple[TileSet, int]:
    """The tile set with the pairs that its `neighbours_from` calls for, and how many seams in the maps break them."""
    if not tileset.neighbours_from or tileset.neighbours is not None:
        return tileset, 0
    if tileset.flips and tileset.has_art:
        raise RequestError(FLIPPED_ART)
    if tileset.neighbours_from == "pairs" and not tileset.has_art:
        allowed_by_side = _with_flips(_usual_pairs(grids, len(tileset)), tileset.flips)
        return replace(tileset, neighbours={side: _listed(pairs) for side, pairs in allowed_by_side.items()}), 0
    terrains = _terrains(tile_of) if tileset.neighbours_from == "terrain" else {}
    neighbours, broken = {}, 0
    for side, (mine, theirs) in SEAMS.items():
        seen = _count_pairs(grids, side, len(tileset))
        judged, fits = np.zeros(seen.shape, bool), np.ones(seen.shape, bool)
        for colours in terrains.values():
            ids, among = np.array(list(colours.values())), np.ix_(list(colours), list(colours))
            judged[among] = True
            fits[among] &= (ids[:, None, mine] == ids[None, :, theirs]).all(-1)
        allowed = np.where(judged, fits, seen > 0)
        neighbours[side] = _listed(allowed)
        broken += int(seen[~allowed].sum())
    return replace(tileset, neighbours=neighbours), broken


def _listed(allowed: Array) -> tuple[tuple[int, int], ...]:
    return tuple((a, b) for a, b in np.argwhere(allowed).tolist())


def _usual_pairs(grids: Sequence[Grid], tiles: int) -> dict[str, Array]:
    """Without accidents: one broken room in a whole game must not allow a gap in every wall."""
    seen, expected = _touching(grids, tiles)
    is_usual = seen >= ACCIDENT * expected
    return {side: (_count_pairs(grids, side, tiles) > 0) & is_usual for side in SEAMS}


def _with_flips(allowed: Mapping[str, Array], flips: Sequence[str]) -> dict[str, Array]:
    """Also the pairs of every flipped map. A mirror and the diagonal together make the other mirror."""
    right, below = allowed["right"], allowed["below"]
    if "left-right" in flips:
        right = right | right.T
    if "top-bottom" in flips:
        below = below | below.T
    if "diagonal" in flips:
        right = below = right | below
        if len(set(flips)) > 1:
            right = below = right | right.T
    return {"right": right, "below": below}


def _touching(grids: Sequence[Grid], tiles: int) -> tuple[Array, Array]:
    """How often each two tiles touch, on any side, and how often they would in shuffled maps."""
    seen = _count_pairs(grids, "right", tiles) + _count_pairs(grids, "below", tiles)
    seen = seen + seen.T
    ends = seen.sum(1).astype(float)
    return seen, np.outer(ends, ends) / ends.sum()


def _count_pairs(grids: Sequence[Grid], side: str, tiles: int) -> Array:
    rows = (grid if side == "right" else grid.T for grid in grids)
    pairs = np.concatenate([(grid[:, :-1] * tiles + grid[:, 1:]).ravel() for grid in rows])
    return np.bincount(pairs, minlength=tiles**2).reshape(tiles, tiles)


def _terrains(tile_of: Mapping[TileInfo, int]) -> dict[tuple[str, int], dict[int, tuple[int, ...]]]:
    """For each Wang set, its tiles' Wang ids. A tile that merges different terrains has none."""
    found: dict[int, set[object]] = {}
    for info, tile in tile_of.items():
        found.setdefault(tile, set()).add((info.tileset, info.terrain))
    terrains: dict[tuple[str, int], dict[int, tuple[int, ...]]] = {}
    for info, tile in tile_of.items():
        for wang_set, colours in info.terrain if len(found[tile]) == 1 else ():
            terrains.setdefault((info.tileset, wang_set), {})[tile] = colours
    return terrains
