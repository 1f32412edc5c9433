"""What the tell-apart classifier sees of a map. Nothing depends on a tile's name, or grows with the tile set."""

from collections.abc import Sequence

import numpy as np

from tileloom.maps import Array, Grid
from tileloom.maps.connectivity import border, components, sides
from tileloom.maps.measures import count_values, measure, stacks
from tileloom.maps.symmetry import images
from tileloom.maps.tileset import TileSet
from tileloom_models.evaluation.patterns import pattern_counts

COMMON_TILES = 16  # the others count as one tile, except in patterns
COMMON_PATTERNS = 96
SURROUNDINGS = 6  # 0 to 4 solid sides, or just two that face each other


def features(grids: Sequence[Grid], tileset: TileSet) -> Array:
    """[maps, features]. What is common is taken from all of `grids`, so it cannot give away a map's origin."""
    uses = np.bincount(np.concatenate([grid.ravel() for grid in grids]), minlength=len(tileset))
    rank = np.argsort(np.argsort(-uses, kind="stable")).clip(max=COMMON_TILES)
    by_stack = [(places, _layout(stack, rank, tileset)) for places, stack in stacks(grids)]
    order = np.argsort([place for places, _ in by_stack for place in places])
    layout = np.concatenate([rows for _, rows in by_stack])[order]
    measures = measure(grids, tileset)
    structure = np.stack([measures.pieces, measures.rooms, measures.branches], axis=1) / measures.area[:, None]
    shapes = [tileset.walkable[grid] for grid in grids]
    return np.column_stack(
        [layout, structure, measures.outer_wall, _patterns(grids, 2), _patterns(grids, 3), _patterns(shapes, 3)]
    )


def _layout(stack: Array, rank: Array, tileset: TileSet) -> Array:
    """For each common tile, where it lies and what is round it; then how regular the whole is."""
    ranked, kinds = rank[stack], int(rank.max()) + 1
    maps, height, width = stack.shape
    counts = count_values(ranked, kinds)

    def of_each_tile(values: Array, levels: int) -> Array:
        joint = count_values(ranked * levels + values, kinds * levels).reshape(maps, kinds, levels)
        return (joint / counts[..., None].clip(1)).reshape(maps, -1)

    solid = sides(~tileset.walkable[stack], True)
    is_corridor = (solid.sum(0) == 2) & (solid[0] == solid[1])
    alike = (sides(stack, -1) == stack).sum(0)
    clumps = [_clumps(ranked == kind) / counts[:, kind].clip(1) for kind in range(kinds)]
    shifted = [(stack[:, step:] == stack[:, :-step], stack[..., step:] == stack[..., :-step]) for step in (1, 2)]
    echoes = [*(stack == image for image in images(stack, "both")[1:]), *(same for pair in shifted for same in pair)]
    return np.column_stack(
        [
            counts / (height * width),
            of_each_tile(np.where(is_corridor, SURROUNDINGS - 1, solid.sum(0)), SURROUNDINGS),
            of_each_tile(alike, 5),
            of_each_tile(border(height, width), 2)[:, 1::2],
            of_each_tile(np.arange(height)[:, None] * 3 // height, 3),
            *clumps,
            *(same.mean((1, 2)) for same in echoes),
        ]
    )


def _clumps(inside: Array) -> Array:
    """The size of the largest connected clump in each map."""
    names = components(inside)
    return np.bincount(names[inside], minlength=inside.size).reshape(len(inside), -1).max(1)


def _patterns(grids: Sequence[Grid], side: int) -> Array:
    """The shares of the commonest patterns, how varied a map's patterns are, and how usual among the other maps."""
    counts = pattern_counts(grids, side)
    totals, pooled = counts.sum(1)[:, None].clip(1), counts.sum(0)
    elsewhere = counts.copy()
    elsewhere.data = pooled[counts.indices] - counts.data
    common = counts[:, np.argsort(-pooled, kind="stable")[:COMMON_PATTERNS]].toarray()
    summaries = (counts > 0).sum(1), (counts * (elsewhere > 0)).sum(1), (counts * elsewhere.log1p()).sum(1)
    return np.column_stack([common, *summaries]) / totals
