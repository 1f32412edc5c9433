"""Finding the stacks of layered maps, as a new tile set or at the end of a known one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import EMPTY, Layer, LayeredMap
from tileloom.formats.movement_roles import CELL_ROLES, role_code
from tileloom.formats.stacks.columns import columns_of
from tileloom.formats.stacks.editors import check_grid
from tileloom.formats.stacks.looks import in_sight, look_of
from tileloom.formats.stacks.naming import new_tiles
from tileloom.maps import Array, Grid
from tileloom.maps.stacks import (
    LOOK_FEATURES,
    LOOK_SIDE,
    MAX_STACKS,
    NO_PICTURE,
    Part,
    Placed,
    Project,
    Setup,
    Stacks,
    setup_key,
)
from tileloom.maps.tileset import ROLES, TileSet
from tileloom.pictures.stack_art import stack_squares

Form = tuple[Placed, ...]
# How many cells have each form and are solid, or not. It is None in maps that have no collision.
Votes = dict[tuple[Form, bool | None], int]


class StackKey(NamedTuple):
    """What makes cells one stack."""

    shown: tuple[int, ...]
    overhang: int
    role: int  # a place in CELL_ROLES


class TooManyStacks(FileError):
    """No one file is to blame."""


class Collector:
    """`add` each map, and then `finish`. Known stacks keep their ids, forms and roles."""

    def __init__(self, project: Project, known: TileSet | None = None) -> None:
        self.project, self.known = project, known
        empty = Stacks((), (), (), (), np.zeros((0, LOOK_FEATURES), np.uint8))
        self.base = base = known.stacks if known and known.stacks else empty
        self.tilesets, self.tileset_ids = list(base.tilesets), base.tileset_ids.copy()
        self.parts, self.part_ids = list(base.parts), base.part_ids.copy()
        self.pictures, self.picture_ids = list(base.pictures), base.picture_ids.copy()
        self.stack_ids = _known_ids(base, known.role_places.tobytes()).copy() if known and known.stacks else {}
        self.votes: dict[StackKey, Votes] = {}  # for each new stack
        self.layer_order = list(project.layer_order)

    def add(self, found: LayeredMap) -> Grid:
        """The map's stacks. `finish` gives the new ones their final ids."""
        check_grid(found, self.project)
        columns = columns_of(found.content)
        part_of = self.parts_of(found, columns.tiles)
        forms = _forms(found.content.layers, columns.tiles, part_of)
        ids = []
        about = columns.solid, columns.overhangs, columns.roles, columns.uses
        for form, solid, overhang, role, uses in zip(forms, *(each.tolist() for each in about), strict=True):
            key = StackKey(self._shown(form), overhang, role)
            ids.append(self._vote(key, form, solid if found.collision else None, uses))
            if len(self.stack_ids) > MAX_STACKS:
                raise TooManyStacks(
                    f"with {found.path}, the maps have more than the limit of {MAX_STACKS:,} different cells;"
                    " give fewer maps, or choose fewer layers with --layer"
                )
        self._note_order([layer.name.casefold() for layer in found.content.layers])
        return np.array(ids, int)[columns.of_cell]

    def parts_of(self, found: LayeredMap, used: Array) -> dict[int, int]:
        """The part for each place in the map's tiles that is `used`. Only the art of new ones is looked at."""
        tilesets: dict[int, int] = {}
        part_of = {}
        for place in sorted(set(used.ravel().tolist()) - {EMPTY}):
            tile = found.content.tiles[place]
            if tile.tileset not in tilesets:
                tilesets[tile.tileset] = self._tileset_id(found.content.tilesets[tile.tileset])
            key = tilesets[tile.tileset], tile.number, tile.flips
            if key not in self.part_ids:
                facts, number = found.facts(tile), NO_PICTURE
                if picture := look_of(tile, facts, self.project.cell_size):
                    number = self.picture_ids.setdefault(picture.digest, len(self.pictures))
                    if number == len(self.pictures):
                        self.pictures.append(picture)
                self.part_ids[key] = len(self.parts)
                self.parts.append(Part(*key, facts.names, number))
            part_of[place] = self.part_ids[key]
        return part_of

    def finish(self, grids: Sequence[Grid]) -> tuple[TileSet, list[Grid]]:
        """The tile set, with the commonest of the new stacks first, and the grids from `add` in its ids."""
        if self.known and not self.votes:
            return self.known, list(grids)
        if len(self.stack_ids) < 2:
            raise FileError("every cell of these maps looks the same, so there is nothing to learn")
        base = self.base
        keys = sorted(self.votes, key=lambda key: -sum(self.votes[key].values()))
        final = np.arange(len(self.stack_ids))
        final[[self.stack_ids[key] for key in keys]] = np.arange(len(base.stacks), len(final))

        shown = [key.shown for key in keys]
        overhangs = {index: key.overhang for index, key in enumerate(keys, len(base.stacks)) if key.overhang}
        solid = [_is_solid(self.votes[key]) for key in keys]
        forms = [_usual_form(self.votes[key], is_solid) for key, is_solid in zip(keys, solid, strict=True)]
        squares = stack_squares(shown, self.pictures, LOOK_SIDE)
        stacks = Stacks(
            stacks=(*base.stacks, *forms),
            shown=(*base.shown, *shown),
            parts=tuple(self.parts),
            tilesets=tuple(self.tilesets),
            looks=np.concatenate([base.looks, *(batch[..., :3].reshape(-1, LOOK_FEATURES) for batch in squares)]),
            pictures=tuple(self.pictures),
            project=replace(self.project, layer_order=tuple(self.layer_order)),
            overhangs={**base.overhangs, **overhangs},
        )
        roles = [
            "wall" if is_solid else CELL_ROLES[key.role] or "floor" for key, is_solid in zip(keys, solid, strict=True)
        ]
        tiles = tuple(new_tiles(stacks, roles, self.known))
        if self.known:
            tileset = replace(self.known, tiles=self.known.tiles + tiles, stacks=stacks)
        else:
            tileset = TileSet(tiles, stacks=stacks)
        return tileset, [final[grid] for grid in grids]

    def _shown(self, form: Form) -> tuple[int, ...]:
        parts = self.parts
        return tuple([parts[placed.part].picture for placed in in_sight(form, parts, self.pictures)])

    def _vote(self, key: StackKey, form: Form, solid: bool | None, uses: int) -> int:
        index = self.stack_ids.setdefault(key, len(self.stack_ids))
        if index >= len(self.base.stacks):
            votes = self.votes.setdefault(key, {})
            votes[form, solid] = votes.get((form, solid), 0) + uses
        return index

    def _tileset_id(self, setup: Setup) -> int:
        index = self.tileset_ids.setdefault(setup_key(setup), len(self.tilesets))
        if index == len(self.tilesets):
            self.tilesets.append(setup)
        return index

    def _note_order(self, names: list[str]) -> None:
        """A new name goes just over the layer that is under it in this map."""
        place = 0
        for name in names:
            if name not in self.layer_order:
                self.layer_order.insert(place, name)
            place = self.layer_order.index(name) + 1


@lru_cache(4)  # a generator reads many sources
def _known_ids(stacks: Stacks, role_places: bytes) -> dict[StackKey, int]:
    return {
        StackKey(shown, stacks.overhangs.get(index, 0), role_code(ROLES[place])): index
        for index, (shown, place) in enumerate(zip(stacks.shown, role_places, strict=True))
    }


def _forms(layers: Sequence[Layer], columns: Array, part_of: dict[int, int]) -> list[Form]:
    """Each tile of a layer is made once, however many columns have it."""
    by_layer = []
    for layer, tiles in zip(layers, columns.T.tolist(), strict=True):
        about = layer.name, layer.above, layer.visible, layer.opacity
        placed = {tile: Placed(part_of[tile], *about) for tile in set(tiles) - {EMPTY}}
        by_layer.append(map(placed.get, tiles))
    return [tuple(filter(None, column)) for column in zip(*by_layer, strict=True)]


def _is_solid(votes: Votes) -> bool:
    return sum(uses if solid else -uses for (_, solid), uses in votes.items() if solid is not None) > 0


def _usual_form(votes: Votes, is_solid: bool) -> Form:
    """The commonest in the cells that have the stack's own collision, since that may come with the very tiles."""
    agreeing = {form: uses for (form, solid), uses in votes.items() if solid == is_solid}
    forms = agreeing or {form: uses for (form, _), uses in votes.items()}
    return max(forms, key=forms.__getitem__)
