"""A floor as its player meets it: rooms, joined by doors and stairs. Cells are flat indices here."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from tileloom.maps import Array
from tileloom.maps.connectivity import components, sides

NO_KEY = -1
MAX_ORDERS = 2000  # of opening doors, that one search looks at


class Rooms:
    """A graph whose nodes are rooms, doors and stairs, each named by its first cell."""

    def __init__(self, walkable: Array, doors: Array, stairs: Array, start: int) -> None:
        """`doors` [height, width] has the key that each door takes, and NO_KEY elsewhere. `start` is a stair."""
        self.doors, self.stairs, self.start = doors, stairs, start
        self.is_room = walkable & ~stairs & (doors == NO_KEY)
        own_names = np.where(walkable, np.arange(walkable.size).reshape(walkable.shape), -1)
        self.nodes = np.where(self.is_room, components(self.is_room), own_names)
        beside = sides(self.nodes, -1)
        here = np.broadcast_to(self.nodes, beside.shape)
        linked = (here >= 0) & (beside >= 0) & (here != beside)
        self.links: dict[int, set[int]] = defaultdict(set)
        for node, other in zip(here[linked].tolist(), beside[linked].tolist(), strict=True):
            self.links[node].add(other)
        first, *others = self.links[start] or [start]
        self.first_room = first if self.is_room.flat[first] and not others else None  # if all ways start in one

    def doors_beside(self, nodes: Iterable[int]) -> list[int]:
        return sorted(other for node in nodes for other in self.links[node] if self.doors.flat[other] != NO_KEY)

    def passed_on_every_way(self) -> dict[int, set[int]]:
        """For each node that can be reached, its dominators, itself included."""
        root = self.start if self.first_room is None else self.first_room
        passed, changed = {root: {root}}, [root]
        for node in changed:
            for other in self.links[node]:
                way = passed[node] | {other}
                if other not in passed or not passed[other] <= way:
                    passed[other] = passed.get(other, way) & way
                    changed.append(other)
        return passed

    def exits(self) -> set[int]:
        """The other stairs that can be reached with keys enough. Stairs lead off the map, so no way crosses one."""
        return {node for node in self._distances([self.start]) if self.stairs.flat[node]} - {self.start}

    def keys_to_borrow(self, keys: Array, held: Counter[int], most: int) -> Counter[int] | None:
        """Keys, `most` at the most, with which besides those `held` some order of doors reaches all exits; or None.

        `keys` [height, width] has those that lie on the floor. Doors that are nearest to an exit are tried first.
        """
        lying: dict[int, Counter[int]] = defaultdict(Counter)
        for cell in np.flatnonzero(keys != NO_KEY).tolist():
            lying[self.nodes.flat[cell]][keys.flat[cell]] += 1
        exits = self.exits()
        distances = self._distances(list(exits))
        seen: set[frozenset[int]] = set()
        pending = [(frozenset[int](), self.start, held, Counter[int]())]  # been to, goes to, holds, has borrowed
        while pending and len(seen) < MAX_ORDERS:
            before, entered, held, borrowed = pending.pop()
            new = {entered, *(node for node in self.links[entered] if self.doors.flat[node] == NO_KEY)} - before
            reached = before | new
            if reached in seen:
                continue
            seen.add(reached)
            near = {node for at in reached if at == self.start or not self.stairs.flat[at] for node in self.links[at]}
            if exits <= reached | near:
                return borrowed
            held = sum((lying[node] for node in new), held)
            closed = [node for node in near - reached if self.doors.flat[node] != NO_KEY]
            for door in sorted(closed, key=lambda door: -distances.get(door, self.nodes.size)):
                key = Counter([self.doors.flat[door]])
                if key <= held:
                    pending.append((reached, door, held - key, borrowed))
                elif borrowed.total() < most:
                    pending.append((reached, door, held, borrowed + key))
        return None

    def _distances(self, starts: list[int]) -> dict[int, int]:
        distances, queue = dict.fromkeys(starts, 0), starts.copy()
        for node in queue:
            for other in self.links[node] - distances.keys():
                distances[other] = distances[node] + 1
                if not self.stairs.flat[other]:
                    queue.append(other)
        return distances
