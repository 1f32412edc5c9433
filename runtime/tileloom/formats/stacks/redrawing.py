"""From a grid of stacks to the files of an editor's map."""

from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import EMPTY, LayeredMap, Layers
from tileloom.formats.movement_roles import role_code
from tileloom.formats.stacks.arranging import Arranger, Slot, Wanted
from tileloom.formats.stacks.brushes import Brushes
from tileloom.formats.stacks.columns import columns_of
from tileloom.formats.stacks.looks import in_sight
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.stacks import Placed, Redrawn
from tileloom.maps.tileset import TileSet

Column = dict[Slot, int]  # a cell's tiles, as places in `Brushes.tiles`


def redrawn_files(
    found: LayeredMap, before: Grid, new: Grid | Redrawn, tileset: TileSet, target: Path
) -> dict[Path, bytes]:
    """`before` is the map's own stacks. A cell that has changed always counts as drawn."""
    tiles, drawn = new if isinstance(new, Redrawn) else (new, np.zeros(new.shape, bool))
    if not tiles.shape == drawn.shape == before.shape:
        raise FileError(f"the new map is not the size of the one in {found.path}, so it cannot take its place")
    if tiles.min() < UNDRAWN or tiles.max() >= len(tileset):
        raise FileError(f"the new map has a tile that is not among the {len(tileset):,} of the tile set")
    drawn = drawn.astype(bool) | (tiles != before)
    return found.rewritten(Painter(found, before, tileset).painted(tiles, drawn), drawn, target)


class Painter:
    def __init__(self, found: LayeredMap, before: Grid, tileset: TileSet) -> None:
        assert tileset.stacks
        self.found, self.before, self.stacks = found, before, tileset.stacks
        self.is_solid = np.append(tileset.having("wall"), False)  # the last is for UNDRAWN
        self.roles = np.array([*(role_code(tile.role) for tile in tileset.tiles), 0])
        self.arranger, self.brushes = Arranger(found), Brushes(found, self.stacks)
        self.own_slots = list(self.arranger.slots)

        # The map's own form of each stack: the commonest, but first among the cells with the stack's collision.
        self.columns = columns_of(found.content)
        stack_of = np.empty(len(self.columns.uses), int)
        stack_of[self.columns.of_cell] = before
        self.agrees = self.columns.solid == self.is_solid[stack_of]
        order = np.lexsort((self.columns.uses, self.agrees))
        self.own_forms = dict(zip(stack_of[order].tolist(), order.tolist(), strict=True))

    def painted(self, tiles: Grid, drawn: Array) -> Layers:
        content = self.found.content
        solid = np.where(drawn, self.is_solid[tiles], content.solid)
        changed = tiles != self.before
        retold = changed | (solid != content.solid)  # where the invisible layers are written
        for slot in self.own_slots:
            slot.layer.cells[changed if slot.layer.visible else retold] = EMPTY

        for stack, cells in _cells_by_stack(tiles, retold & (tiles != UNDRAWN)):
            for slot, place in self._unseen(stack).items():
                slot.layer.cells.flat[cells] = place
        for stack, cells in _cells_by_stack(tiles, changed & (tiles != UNDRAWN)):
            for slot, place in self._visible(stack).items():
                slot.layer.cells.flat[cells] = place
        layers = [slot.layer for slot in self.arranger.slots]
        roles = np.where(changed, self.roles[tiles], 0 if content.roles is None else content.roles)
        return Layers(layers, self.brushes.tiles, self.brushes.tilesets, solid, roles=roles)

    def _visible(self, stack: int) -> Column:
        if stack in self.own_forms:
            return self._own_column(stack, visible=True)
        form = [placed for placed in self.stacks.stacks[stack] if placed.visible]
        seen = in_sight(form, self.stacks.parts, self.stacks.pictures)
        can_do_without = len(seen) < len(form) and not self.roles[stack]  # a role may come from a covered tile
        if can_do_without and not self.arranger.has_room([self._wanted(placed) for placed in form]):
            form = seen  # no layer is added for tiles that nobody can see
        slots = self.arranger.arrange([self._wanted(placed) for placed in form])
        return {slot: self.brushes.place_of(placed.part) for slot, placed in zip(slots, form, strict=True)}

    def _unseen(self, stack: int) -> Column:
        if all(slot.layer.visible for slot in self.own_slots):
            return {}
        if stack in self.own_forms and self.agrees[self.own_forms[stack]]:
            return self._own_column(stack, visible=False)
        column = {}
        for placed in self.stacks.stacks[stack]:
            if not placed.visible and (slot := self.arranger.unseen_slot(self._wanted(placed))):
                column[slot] = self.brushes.place_of(placed.part)
        return column

    def _own_column(self, stack: int, visible: bool) -> Column:
        places = self.columns.tiles[self.own_forms[stack]].tolist()
        return {slot: at for slot, at in zip(self.own_slots, places, strict=True) if slot.layer.visible == visible}

    def _wanted(self, placed: Placed) -> Wanted:
        tile = self.brushes.tiles[self.brushes.place_of(placed.part)]
        return Wanted(placed, self.brushes.tilesets[tile.tileset])


def _cells_by_stack(tiles: Grid, chosen: Array) -> list[tuple[int, Array]]:
    """Each stack in the chosen cells, with the flat indices of those that have it."""
    cells = np.flatnonzero(chosen)
    cells = cells[np.argsort(tiles.flat[cells], kind="stable")]
    stacks, starts = np.unique(tiles.flat[cells], return_index=True)
    return list(zip(stacks.tolist(), np.split(cells, starts)[1:], strict=True))
