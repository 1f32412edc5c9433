"""What turns one request's maps into levels: the game's own tiles, an arrival and an exit, and keys."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.profile import Profile
from tileloom.generate.region import kept_cells
from tileloom.generate.request import Request
from tileloom.generate.result import Map
from tileloom.generate.rules import build_rules, stated_levels
from tileloom.levels.keys import Unfit, place_keys
from tileloom.levels.stairs import Cell, Stairs
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.palette import NO_ID, Painted, paint
from tileloom.maps.symmetry import images

STREAM = 2  # keeps the keys' random numbers apart from the palette's
LARGE = 2  # times the model's usual area
MAX_REMOVED_DOORS = 64
NO_KEYS = "the redraw keeps some doors, so no keys were placed and the player may be stranded; --keys places them"


class Furnisher:
    def __init__(
        self, profile: Profile, options: Mapping[str, Any], chain: bool, arrival: Cell | None, keys: bool | None
    ) -> None:
        self.tileset = tileset = profile.tileset
        request = Request.of(options)
        self.source, self.kept = kept_cells(request, profile)
        self.source_ids = np.full(self.source.shape, NO_ID)
        if tileset.has_palette and isinstance(request.source, str | os.PathLike):
            from tileloom.formats import read_source

            self.source_ids = read_source(request.source, tileset, request.layer).editor_ids

        if keys and (request.raw or not tileset.locks):
            why = (
                "raw turns the rules off" if request.raw else "the tile set states no locks; give a --palette that has"
            )
            raise RequestError(f"keys cannot be placed: {why}")
        # A map that exists may count on keys from other maps, so its doors get none unless that is asked for.
        keeps_doors = np.isin(self.kept, [tileset.tile_of(lock.door) for lock in tileset.locks]).any()
        self.keys = bool(tileset.locks) and not (request.raw or keeps_doors) if keys is None else keys
        self.notes = (NO_KEYS,) if keys is None and keeps_doors else ()

        self.stairs, self.options = None, dict(options)
        if chain or arrival is not None or self.keys or (tileset.arrival is not None and not request.raw):
            self.stairs = Stairs(tileset, arrival, chain)
            self.options |= self.stairs.rules(request, self.source, self.kept)
        if (self.keys or chain) and request.connected is None:
            self.options["connected"] = True
        request = Request.of(self.options)
        self.rules = build_rules(request, profile, self.kept, stated_levels(request, profile))
        # A large map seldom has room for all its keys, and is slow to draw again, so it may lose some doors instead.
        self.removable_doors = MAX_REMOVED_DOORS if self.kept.size > LARGE * profile.width * profile.height else 0

    def furnish(self, drawn: Map) -> Map:
        """Raises Unfit. The result depends only on the map's tiles and seed."""
        level = Painted(drawn.tiles.copy(), self._paint(drawn.tiles, drawn.seed))
        arrival, exit_ = self.stairs.mark(level, self._unchanged(level.tiles)) if self.stairs else (None, None)
        if self.keys:
            if arrival is None:
                raise Unfit("there is no entrance for the player to start on")
            self._add_keys(level, arrival, drawn.seed)
        editor_ids = level.editor_ids if self.tileset.has_palette else None
        notes = drawn.notes + self.notes
        return replace(drawn, tiles=level.tiles, editor_ids=editor_ids, arrival=arrival, exit=exit_, notes=notes)

    def _unchanged(self, tiles: Grid) -> Array:
        return (tiles == self.source) & (self.source_ids != NO_ID)

    def _paint(self, tiles: Grid, seed: int) -> Array:
        if not self.tileset.has_palette:
            return np.full(tiles.shape, NO_ID)
        placed = tuple(lock.key for lock in self.tileset.locks if self.keys and isinstance(lock.key, int))
        editor_ids = paint(tiles, self.tileset, seed, withheld=placed)
        for index, tile in enumerate(self.tileset.tiles):
            if tile.one_per_map:  # a redraw goes on with the one that the map has
                uses = (self.source_ids[self.source == index, None] == tile.editor_ids).sum(0)
                editor_ids[(tiles == index) & uses.any()] = tile.editor_ids[uses.argmax()]
        return np.where(self._unchanged(tiles), self.source_ids, editor_ids)

    def _may_become(self, tile: int) -> Array:
        return (self.kept == UNDRAWN) & (self.rules.choices >> tile & 1 == 1) & (not self.rules.neighbours)

    def _change(self, tiles: Grid, cell: int, tile: int) -> None:
        for image in images(tiles, self.rules.symmetry):
            image.flat[cell] = tile

    def _place_keys(self, level: Painted, start: Cell, seed: int) -> dict[int, int]:
        tileset, tiles, drawn = self.tileset, level.tiles, self.kept == UNDRAWN
        doors, offers = np.full(tiles.shape, -1), []
        for index, lock in enumerate(tileset.locks):
            doors[level.showing(lock.door, tileset)] = index
            key = tileset.tile_of(lock.key)
            is_key = level.showing(lock.key, tileset) & (drawn | self._unchanged(tiles) | isinstance(lock.key, str))
            places = is_key, drawn & (tiles == key), self._may_become(key) & tileset.having("floor")[tiles]
            offers.append(np.select(places, [3, 2, 1]))
        stairs, first = tileset.having("entrance")[tiles], start[1] * tiles.shape[1] + start[0]
        return place_keys(tileset.walkable[tiles], doors, stairs, first, offers, np.random.default_rng([seed, STREAM]))

    def _make_room_for_keys(self, level: Painted, start: Cell, seed: int) -> dict[int, int]:
        for floor in np.flatnonzero(self.tileset.having("floor"))[:1].tolist() * self.removable_doors:
            try:
                return self._place_keys(level, start, seed)
            except Unfit as unfit:
                may_go = self._may_become(floor)
                if (door := next((door for door in unfit.doors if may_go.flat[door]), None)) is None:
                    raise
                self._change(level.tiles, door, floor)
        return self._place_keys(level, start, seed)

    def _add_keys(self, level: Painted, start: Cell, seed: int) -> None:
        tileset, (tiles, editor_ids), before = self.tileset, level, level.tiles.copy()
        keys = self._make_room_for_keys(level, start, seed)
        for cell, index in keys.items():
            self._change(tiles, cell, tileset.tile_of(tileset.locks[index].key))
        editor_ids[tiles != before] = self._paint(tiles, seed)[tiles != before]
        for cell, index in keys.items():
            if tiles.flat[cell] != tileset.tile_of(piece := tileset.locks[index].key):
                raise Unfit(f"the keys would break symmetry={self.rules.symmetry}")
            editor_ids.flat[cell] = piece if isinstance(piece, int) else editor_ids.flat[cell]
        for tile, bound in self.rules.bounds.items():
            if not bound.least <= np.sum(tiles == tile) <= bound.most:
                raise Unfit(f"the keys would break {bound.name}")
