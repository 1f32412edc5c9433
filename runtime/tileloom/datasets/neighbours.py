"""Which art tiles may touch: those whose terrains meet, or else those that touch in the maps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

# Along the side that two tiles share, the places in the first one's Wang id and those in the second one's.
SEAMS = {"right": ([1, 2, 3], [7, 6, 5]), "below": ([5, 4, 3], [7, 0, 1])}


def with_neighbours(tileset: TileSet, grids: Sequence[Grid], tile_of: Mapping[TileInfo, int]) -> tuple[TileSet, int]:
    """The tile set with the pairs that its `neighbours_from` calls for, and how many seams in the maps break them."""
    if not tileset.neighbours_from or tileset.neighbours is not None:
        return tileset, 0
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
        neighbours[side] = tuple((a, b) for a, b in np.argwhere(allowed).tolist())
        broken += int(seen[~allowed].sum())
    return replace(tileset, neighbours=neighbours), broken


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
