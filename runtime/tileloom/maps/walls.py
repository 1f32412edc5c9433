"""Knowing, as walls go up one by one, whether the next would cut the map in two."""

import copy
from functools import cache

import numpy as np

from tileloom.maps import Array
from tileloom.maps.connectivity import components

RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from above; sides are even


class Walls:
    """A wall cuts open space exactly when it closes a loop of walls that touch at sides or corners.

    So a union-find over the walls answers in near-constant time on a map of any size. Cells are flat indices into
    a grid with a solid frame.
    """

    def __init__(self, solid: Array) -> None:
        stride = solid.shape[1]
        groups = components(solid, diagonal=True).ravel()
        self.solid = bytearray(solid.tobytes())
        self.parent: list[int] = np.where(groups < 0, np.arange(solid.size), groups).tolist()
        self.size: list[int] = np.bincount(self.parent, minlength=solid.size).tolist()
        self.stride = stride
        self.arcs = _arcs(stride)
        self.history: list[tuple[int, int, list[int]]] = []  # a wall's cause, its cell, and the groups that it joined

    def copy(self) -> "Walls":
        twin = copy.copy(self)
        twin.solid, twin.parent, twin.size, twin.history = self.solid.copy(), self.parent.copy(), self.size.copy(), []
        return twin

    def close(self, cell: int, cause: int) -> bool:
        """Make `cell` a wall, unless that would cut open space."""
        s, parent, size = self.solid, self.parent, self.size
        up, down = cell - self.stride, cell + self.stride
        ring = s[up] | s[up + 1] << 1 | s[cell + 1] << 2 | s[down + 1] << 3
        ring |= s[down] << 4 | s[down - 1] << 5 | s[cell - 1] << 6 | s[up - 1] << 7
        roots = [cell]
        for offset in self.arcs[ring]:
            root = cell + offset
            while parent[root] != root:
                root = parent[root]
            if root in roots:
                return False
            roots.append(root)
        roots.sort(key=size.__getitem__)
        for root in roots[:-1]:
            parent[root] = roots[-1]
            size[roots[-1]] += size[root]
        s[cell] = 1
        self.history.append((cause, cell, roots))
        return True

    def undo(self, cause: int) -> None:
        """Take down the last walls, as far as they have this cause."""
        while self.history and self.history[-1][0] == cause:
            _, cell, roots = self.history.pop()
            self.solid[cell] = 0
            for root in roots[:-1]:
                self.parent[root] = root
                self.size[roots[-1]] -= self.size[root]


@cache
def _arcs(stride: int) -> list[list[int]]:
    """For each pattern of walls round a cell, the offset of one wall from each stretch between two open sides."""
    return [[RING[place][0] * stride + RING[place][1] for place in places] for places in _stretches()]


@cache
def _stretches() -> list[list[int]]:
    table = []
    for ring in range(256):
        gaps = [side for side in range(0, 8, 2) if not ring >> side & 1] or [0]
        spans = zip(gaps, [*gaps[1:], gaps[0] + 8], strict=True)
        walls = [[place % 8 for place in range(start, end) if ring >> place % 8 & 1] for start, end in spans]
        table.append([stretch[0] for stretch in walls if stretch])
    return table
