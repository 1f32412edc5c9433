"""What is measured on maps: the numbers behind every condition and rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tileloom.maps import Array, Grid
from tileloom.maps.connectivity import border, components, count_pieces, sides
from tileloom.maps.symmetry import symmetry_of
from tileloom.maps.tileset import TileSet

CELLS_AT_ONCE = 100_000
MIN_ROOM_CELLS = 4


@dataclass(frozen=True)
class Measures:
    """One row a map."""

    area: Array
    counts: Array  # [maps, tiles]
    pieces: Array  # separate walkable pieces
    rooms: Array
    branches: Array
    outer_wall: Array  # the share of the border that is wall or entrance
    symmetry: Array  # index in SYMMETRIES


def stacks(grids: Sequence[Grid]) -> Iterator[tuple[list[int], Array]]:
    """Grids of one shape stacked together, with their places in `grids`."""
    by_shape = defaultdict(list)
    for place, grid in enumerate(grids):
        by_shape[grid.shape].append(place)
    for (height, width), places in by_shape.items():
        size = max(1, CELLS_AT_ONCE // (height * width))
        for start in range(0, len(places), size):
            part = places[start : start + size]
            yield part, np.stack([grids[place] for place in part])


def measure(grids: Sequence[Grid], tileset: TileSet) -> Measures:
    places, parts = [], []
    for part, stack in stacks(grids):
        places += part
        parts.append(_measure_stack(stack, tileset))
    order = np.argsort(places)
    return Measures(*(np.concatenate(column)[order] for column in zip(*parts, strict=True)))


def count_values(stack: Array, values: int) -> Array:
    """How often each of 0 to `values` - 1 occurs in each row of `stack`: [rows, values]."""
    flat = stack.reshape(len(stack), -1) + np.arange(len(stack))[:, None] * values
    return np.bincount(flat.ravel(), minlength=len(stack) * values).reshape(len(stack), values)


def _measure_stack(stack: Array, tileset: TileSet) -> tuple[Array, ...]:
    maps, height, width = stack.shape
    walkable, gate = tileset.walkable[stack], tileset.having("gate")[stack]
    patch = components(walkable & ~gate)
    return (
        np.full(maps, height * width),
        count_values(stack, len(tileset)),
        count_pieces(walkable),
        _rooms(patch, gate),
        _branches(patch, gate),
        tileset.having("wall", "entrance")[stack[:, border(height, width)]].mean(1),
        symmetry_of(stack),
    )


def _rooms(patch: Array, gate: Array) -> Array:
    """A room is a patch that touches a gate, has 4 cells or more, and is wider and taller than 1."""
    inside = patch >= 0
    _, below, _, right = sides(inside, False)

    def cells(where: Array) -> Array:
        return np.bincount(patch[inside & where], minlength=patch.size).reshape(patch.shape)

    is_room = (cells(inside) >= MIN_ROOM_CELLS) & (cells(sides(gate, False).max(0)) > 0)
    return (is_room & (cells(right) > 0) & (cells(below) > 0)).sum((1, 2))


def _branches(patch: Array, gate: Array) -> Array:
    """A branch is a gate with 3 or more distinct neighbouring patches or gates."""
    place = np.where(gate, np.arange(gate.size).reshape(gate.shape), patch)
    near = np.sort(sides(place, -1), axis=0)
    distinct = (near[0] >= 0) + (near[1:] != near[:-1]).sum(0)
    return (gate & (distinct >= 3)).sum((1, 2))
