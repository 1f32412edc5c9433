"""Which layer of a map each tile of a stack goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from tileloom.formats.layered import EMPTY, Layer, LayeredMap
from tileloom.formats.movement_roles import role_named
from tileloom.formats.stacks.looks import NEARLY_OPAQUE
from tileloom.maps.stacks import Placed, Setup

# What counts against an arrangement. Each outweighs any number of the one before.
OTHER_NAME, NEW_LAYER, WRONG_SIDE = 1, 1000, 1000**2


class Wanted(NamedTuple):
    placed: Placed
    tileset: Setup


@dataclass(eq=False)
class Slot:
    """A layer that is being written."""

    layer: Layer  # its cells are a copy
    index: int | None = None  # among the map's own layers; None for a new one
    first_tileset: Setup = field(default_factory=dict)  # of a new one


class Step(NamedTuple):
    depth: int  # a place in `Arranger.slots`
    is_new: bool  # whether a layer is added there


class Arranger:
    def __init__(self, found: LayeredMap) -> None:
        self.found = found
        layers = found.content.layers
        self.slots = [Slot(replace(layer, cells=layer.cells.copy()), index) for index, layer in enumerate(layers)]

    def has_room(self, tiles: Sequence[Wanted]) -> bool:
        return not any(step.is_new for step in self._best(tiles))

    def arrange(self, tiles: Sequence[Wanted]) -> list[Slot]:
        """A layer for each of the visible tiles, in their order. Layers are added where there is no room."""
        chosen, added = [], 0
        for tile, step in zip(tiles, self._best(tiles), strict=True):
            depth = step.depth + added
            if step.is_new:
                self.slots.insert(depth, self._new_slot(tile))
                added += 1
            chosen.append(self.slots[depth])
        return chosen

    def unseen_slot(self, tile: Wanted) -> Slot | None:
        """None is ever added: a map without such a layer keeps its collision in some other way."""
        slots = [slot for slot in self.slots if not slot.layer.visible and self._takes(slot, tile.tileset)]
        slots = [slot for slot in slots if role_named(slot.layer.name) == role_named(tile.placed.layer)]
        return min(slots, key=lambda slot: _name_cost(slot, tile.placed), default=None)

    def _best(self, tiles: Sequence[Wanted]) -> tuple[Step, ...]:
        # The cheapest way to place the tiles so far, for each depth from which the layers are still free.
        ways: dict[int, tuple[int, tuple[Step, ...]]] = {0: (0, ())}
        for tile in tiles:
            options = self._options(tile)
            longer: dict[int, tuple[int, tuple[Step, ...]]] = {}
            for free, (cost, steps) in ways.items():
                for price, step in options:
                    if step.depth >= free:
                        after, way = step.depth if step.is_new else step.depth + 1, (cost + price, (*steps, step))
                        longer[after] = min(longer.get(after, way), way)
            ways = longer
        return min(ways.values())[1]

    def _options(self, tile: Wanted) -> list[tuple[int, Step]]:
        options = [
            (_name_cost(slot, tile.placed), Step(depth, False))
            for depth, slot in enumerate(self.slots)
            if _is_alike(slot.layer, tile.placed) and self._takes(slot, tile.tileset)
        ]
        for depth in range(len(self.slots) + 1):
            if tile.placed.above:
                in_the_way = [slot for slot in self.slots[depth:] if slot.layer.visible and not slot.layer.above]
            else:
                in_the_way = [slot for slot in self.slots[:depth] if slot.layer.visible and slot.layer.above]
            options.append((NEW_LAYER + WRONG_SIDE * bool(in_the_way), Step(depth, True)))
        return options

    def _takes(self, slot: Slot, tileset: Setup) -> bool:
        """A new layer mixes two tilesets only if one of the map's own layers could."""
        takes = self.found.takes
        if slot.index is not None:
            return takes(slot.index, tileset)
        own = range(len(self.found.content.layers))
        return tileset == slot.first_tileset or any(takes(i, tileset) and takes(i, slot.first_tileset) for i in own)

    def _new_slot(self, tile: Wanted) -> Slot:
        placed, taken = tile.placed, {slot.layer.name.casefold() for slot in self.slots}
        names = (f"{placed.layer}_{number}" if number > 1 else placed.layer for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        cells = np.full(self.found.content.solid.shape, EMPTY)
        return Slot(Layer(name, cells, placed.above, opacity=placed.opacity), first_tileset=tile.tileset)


def _name_cost(slot: Slot, placed: Placed) -> int:
    return 0 if slot.layer.name.casefold() == placed.layer.casefold() else OTHER_NAME


def _is_alike(layer: Layer, placed: Placed) -> bool:
    """Whether a tile would look and behave there as it did on its own layer."""
    as_opaque = min(layer.opacity, placed.opacity) >= NEARLY_OPAQUE or layer.opacity == placed.opacity
    same_role = role_named(layer.name) == role_named(placed.layer)
    return layer.visible and layer.above == placed.above and as_opaque and same_role
