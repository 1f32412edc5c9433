"""Placing keys so that no order of opening doors strands the player.

Each door gets a key of its own, in a room that every way to that door passes through. So whichever doors have been
opened, the keys of all that can be reached have been within reach too, and the player can open any of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from tileloom.maps import Array
from tileloom.maps.connectivity import components, sides

Graph = dict[int, set[int]]  # rooms, doors and stairs, each named by the flat index of its first cell


class Unfit(Exception):
    """This map cannot be made into a level, though another may."""

    def __init__(self, reason: str, doors: Sequence[int] = ()) -> None:
        super().__init__(reason)
        self.doors = doors  # without one of these, there would be more room for keys


def place_keys(
    walkable: Array, locks: Array, stairs: Array, start: int, offers: Sequence[Array], rng: np.random.Generator
) -> dict[int, int]:
    """The lock whose key goes on each chosen cell, by flat index.

    `locks` [height, width] has each door's lock, and -1 elsewhere. For each lock, `offers` ranks the cells as a place
    for its key, with 0 for none. No key lies beyond a stair unless its door does, since stairs lead off the map.
    """
    apart = stairs | (locks >= 0)
    nodes = np.where(apart, np.arange(apart.size).reshape(apart.shape), components(walkable & ~apart))
    graph = _graph(nodes)

    def beside(rooms: Iterable[int]) -> list[int]:
        return sorted(node for room in rooms for node in graph[room] if locks.flat[node] >= 0)

    first_rooms = [node for node in graph[start] if not apart.flat[node]]
    if len(first_rooms) != 1:
        raise Unfit(f"the entrance at {_spell(start, nodes)} does not open into just one room", beside([start]))
    passed = _dominators(graph, first_rooms[0])
    for stair in np.flatnonzero(stairs).tolist():
        if stair not in passed:
            raise Unfit(f"walls cut off the entrance at {_spell(stair, nodes)}")

    spots: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))  # by lock, room, rank
    for lock, ranks in enumerate(offers):
        for cell in rng.permutation(np.flatnonzero(ranks * ~apart)).tolist():
            spots[lock, int(nodes.flat[cell])][int(ranks.flat[cell])].append(cell)
    keys: dict[int, int] = {}
    doors = [door for door in np.flatnonzero(locks >= 0).tolist() if door in passed]
    for door in sorted(doors, key=lambda door: len(passed[door])):  # the first doors have the fewest rooms to draw on
        lock = int(locks.flat[door])
        cell = _take([spots[lock, room] for room in sorted(passed[door])], keys, rng)
        if cell is None:
            raise Unfit(
                f"no cell before the door at {_spell(door, nodes)} can hold its key", beside(passed[door] - {door})
            )
        keys[cell] = lock
    return keys


def _graph(nodes: Array) -> Graph:
    beside = sides(nodes, -1)
    here = np.broadcast_to(nodes, beside.shape)
    linked = (here >= 0) & (beside >= 0) & (here != beside)
    graph: Graph = defaultdict(set)
    for node, other in zip(here[linked].tolist(), beside[linked].tolist(), strict=True):
        graph[node].add(other)
    return graph


def _dominators(graph: Graph, root: int) -> dict[int, set[int]]:
    """For each node that can be reached, the nodes on every way to it, itself included."""
    passed, changed = {root: {root}}, [root]
    for node in changed:
        for other in graph[node]:
            way = passed[node] | {other}
            if other not in passed or not passed[other] <= way:
                passed[other] = passed.get(other, way) & way
                changed.append(other)
    return passed


def _take(rooms: list[dict[int, list[int]]], taken: dict[int, int], rng: np.random.Generator) -> int | None:
    """A free cell of the best rank, in any of the rooms that have one."""
    for rank in sorted({rank for room in rooms for rank in room}, reverse=True):
        while stocked := [room[rank] for room in rooms if room.get(rank)]:
            if (cell := stocked[rng.integers(len(stocked))].pop()) not in taken:
                return cell
    return None


def _spell(cell: int, grid: Array) -> str:
    return f"{cell % grid.shape[1]},{cell // grid.shape[1]}"
