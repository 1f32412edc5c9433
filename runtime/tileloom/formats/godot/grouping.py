"""Which of a scene's layers make one map.

Layers on one grid do if they have one parent. Those of two parents do if the smaller group lies mostly on the larger,
as a layer of walls does on a floor, and as two areas of a world do not.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from tileloom.formats.godot.scenes import Node
from tileloom.formats.godot.tile_layers import TileLayer
from tileloom.maps import Array

TOLERANCE = 0.01  # of a cell


@dataclass(eq=False)
class Group:
    home: Node  # the node that holds its layers
    shifts: dict[TileLayer, Array]  # what each layer's cells must be moved by to be those of the first

    @property
    def first(self) -> TileLayer:
        return next(iter(self.shifts))

    def cells(self) -> Array:
        return np.concatenate([layer.cells + shift for layer, shift in self.shifts.items()])


def grouped(layers: list[TileLayer]) -> list[Group]:
    """The groups that have cells, in the order of their lowest layers."""
    families: list[Group] = []
    for layer in sorted(layers, key=lambda layer: not len(layer.records)):
        home = _home(layer)
        for family in families:
            if family.home is home and (shift := shift_between(layer, family.first)) is not None:
                family.shifts[layer] = shift
                break
        else:
            if len(layer.records):
                families.append(Group(home, {layer: np.zeros(2, np.int64)}))

    groups: list[Group] = []
    for family in sorted(families, key=lambda family: -len(family.cells())):
        for group in groups:
            shift = shift_between(family.first, group.first)
            if shift is not None and _lies_on(family.cells() + shift, group.cells()):
                group.shifts |= {layer: own + shift for layer, own in family.shifts.items()}
                group.home = [node for node in group.home.lineage if node in family.home.lineage][-1]
                break
        else:
            groups.append(family)

    for group in groups:
        ordered = [layer for layer in layers if layer in group.shifts]
        group.shifts = {layer: group.shifts[layer] - group.shifts[ordered[0]] for layer in ordered}
    return sorted(groups, key=lambda group: layers.index(group.first))


def shift_between(layer: TileLayer, other: TileLayer) -> Array | None:
    """The cell of `other` that the layer's cell 0,0 lies on, or None if they do not share a grid."""
    mine, theirs = layer.tileset.lattice, other.tileset.lattice
    if (mine.cell_size, mine.isometric, layer.node.space) != (theirs.cell_size, theirs.isometric, other.node.space):
        return None
    between = np.linalg.solve(other.to_scene, layer.to_scene)
    shift = np.rint(between[:2, 2])
    aligned = np.abs(between[:2, :2] - np.eye(2)).max() < 1e-4 and np.abs(between[:2, 2] - shift).max() < TOLERANCE
    return shift.astype(np.int64) if aligned and np.abs(shift).max() < 2**31 else None


def distinct(paths: list[str]) -> list[str]:
    """The last step of each path, with as many of those before it as tell it from the others."""
    names = [path.rpartition("/")[2] for path in paths]
    for steps in range(2, 2 + max((path.count("/") for path in paths), default=0)):
        uses = Counter(names)
        longer = ["/".join(path.split("/")[-steps:]) for path in paths]
        names = [name if uses[name] == 1 else long for name, long in zip(names, longer, strict=True)]
    seen: Counter[str] = Counter()
    for place, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[place] = f"{name} ({seen[name]})"
    return names


def _home(layer: TileLayer) -> Node:
    node = layer.node
    while node.parent and node.type in ("TileMap", "TileMapLayer"):
        node = node.parent
    return node


def _lies_on(cells: Array, others: Array) -> bool:
    within = (cells >= others.min(axis=0)) & (cells <= others.max(axis=0))
    return bool(within.all(axis=1).mean() >= 0.5)
