"""Placing keys so that no order of opening doors strands the player.

Each door gets a key of its own, in a room that every way to that door passes through. So whichever doors have been
opened, the keys of all that can be reached have been within reach too, and the player can open any of them.

A designer's floor may have fewer keys than doors. Its redraw gives keys to the drawn doors alone, has as many keys to
spare as the source, and can be finished with no more keys from other floors than the source could.
"""

from collections import Counter, defaultdict
from contextlib import suppress

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.finish.stairs import arrival_of
from tileloom.generate.rules.counts import Counts
from tileloom.generate.tries import Unfit
from tileloom.maps import UNDRAWN, Array, Cell
from tileloom.maps.palette import NO_ID, Painted
from tileloom.maps.rooms import NO_KEY, Rooms
from tileloom.maps.symmetry import images

STREAM = 2  # keeps the keys' random numbers apart from the palette's
MAX_REMOVED_DOORS = 64
MAX_BORROWED = 8
UNKNOWN_DOORS = "the source does not say which doors its kept doors are, so they got no keys; --keys places them"


class NoRoom(Unfit):
    def __init__(self, because: str, doors: list[int]) -> None:
        super().__init__("the keys, which --no-keys leaves out", because)
        self.doors = doors  # without one of these, there would be more room


class KeyPlacer:
    """Changes `level` in place. A key is named by its place in `self.keys`."""

    def __init__(self, level: Painted, start: Canvas, seed: int) -> None:
        self.level, self.start, self.tileset = level, start, start.tileset
        self.keys = list(dict.fromkeys(lock.key for lock in self.tileset.game.locks))
        self.drawn = start.kept == UNDRAWN
        self.rng = np.random.default_rng([seed, STREAM])
        # What is painted on a kept cell whose editor id the source lacks is a guess, which only `keys` goes by.
        self.is_guess = ~self.drawn & (start.source.editor_ids == NO_ID) & (not start.request.keys)

    def place(self, arrival: Cell) -> list[str]:
        """Returns notes for the designer."""
        source = Painted(self.start.source.tiles, self.start.source.editor_ids)
        before = self._rooms(source, arrival_of(source, self.tileset) or arrival)
        keys_before = self._keys_in(source)
        is_scarce = not self.start.request.keys and not self._has_own_keys(before, keys_before)
        needy = self.drawn if is_scarce else np.ones_like(self.drawn)
        rooms = self._give_doors_keys(arrival, needy, may_branch=before.first_room is None)

        for key in range(len(self.keys)):
            spare = np.sum(keys_before == key) - np.sum(before.doors == key)
            missing = spare - (np.sum(self._keys_in(self.level) == key) - np.sum(rooms.doors == key))
            if missing > 0:
                self._put_back(key, missing, rooms)
        if is_scarce:
            allowances = (*range(MAX_BORROWED), before.doors.size)  # the last takes the most direct way
            needs = (before.keys_to_borrow(keys_before, Counter(), most) for most in allowances)
            brought = next((keys for keys in needs if keys is not None), Counter[int]())
            finishes = rooms.keys_to_borrow(self._keys_in(self.level), brought, 0) is not None
            if not finishes or len(rooms.exits()) < len(before.exits()):
                raise NoRoom("the floor would need more keys from other floors than the source does", [])
        door_tiles = [self.tileset.tile_of(lock.door) for lock in self.tileset.game.locks if isinstance(lock.door, int)]
        return [UNKNOWN_DOORS] if np.isin(self.level.tiles[self.is_guess], door_tiles).any() else []

    def _rooms(self, level: Painted, arrival: Cell) -> Rooms:
        """Undrawn cells count as open."""
        known = Painted(level.tiles, np.where(self.is_guess, NO_ID, level.editor_ids))
        doors = np.full(level.tiles.shape, NO_KEY)
        for lock in self.tileset.game.locks:
            doors[known.showing(lock.door, self.tileset)] = self.keys.index(lock.key)
        is_drawn = level.tiles != UNDRAWN
        stairs = self.tileset.having("entrance")[level.tiles] & is_drawn
        stairs[arrival[1], arrival[0]] = True
        walkable = self.tileset.walkable[level.tiles] | ~is_drawn | stairs
        return Rooms(walkable, doors, stairs, arrival[1] * stairs.shape[1] + arrival[0])

    def _keys_in(self, level: Painted) -> Array:
        return np.select([level.showing(key, self.tileset) for key in self.keys], range(len(self.keys)), NO_KEY)

    def _has_own_keys(self, rooms: Rooms, keys: Array) -> bool:
        with suppress(NoRoom):
            own_keys(rooms, rooms.doors != NO_KEY, [keys == key for key in range(len(self.keys))], self.rng)
            return True
        return False

    def _give_doors_keys(self, arrival: Cell, needy: Array, may_branch: bool) -> Rooms:
        """Where there is no room for a key, a drawn door becomes floor, as far as the rules let it."""
        tiles, counts = self.level.tiles, self.start.find(Counts)
        floor = int(self.tileset.having("floor").argmax())
        for removed in range(MAX_REMOVED_DOORS + 1):
            rooms = self._rooms(self.level, arrival)
            try:
                if rooms.first_room is None and not may_branch:
                    because = f"the arrival at {arrival[0]},{arrival[1]} does not open into just one room"
                    raise NoRoom(because, rooms.doors_beside([rooms.start]))
                chosen = own_keys(rooms, needy, [self._offers(key) for key in range(len(self.keys))], self.rng)
                break
            except NoRoom as no_room:
                spare = np.bincount(tiles.ravel(), minlength=len(self.tileset)) > (counts.least if counts else 0)
                may_go = self._may_become(floor) & spare[tiles] & self.tileset.having("floor")[floor]
                doors = [door for door in no_room.doors if may_go.flat[door]]
                if not doors or removed == MAX_REMOVED_DOORS:
                    raise
                self._change(doors[0], floor)
        for cell, key in chosen.items():
            self._put(cell, key)
        return rooms

    def _put_back(self, key: int, count: int, rooms: Rooms) -> None:
        is_free = (self._keys_in(self.level) == NO_KEY) & np.isin(rooms.nodes, list(rooms.passed_on_every_way()))
        ranks = (self._offers(key) * is_free).ravel()
        if np.count_nonzero(ranks) < count:
            raise NoRoom("the drawn cells have no room for the keys that they held", [])
        for cell in np.argsort(-(ranks + self.rng.random(len(ranks))))[:count].tolist():
            self._put(cell, key)

    def _offers(self, key: int) -> Array:
        """How good a place each cell is for the key: it lies there, the model drew its tile, it is floor, or 0."""
        tiles, tile = self.level.tiles, self.tileset.tile_of(self.keys[key])
        is_floor = self.tileset.having("floor")[tiles]
        places = self._keys_in(self.level) == key, self.drawn & (tiles == tile), self._may_become(tile) & is_floor
        return np.select(places, [3, 2, 1])

    def _may_become(self, tile: int) -> Array:
        """An art tile would not fit its neighbours."""
        return self.drawn & self.start.allowing(1 << tile) & (self.tileset.neighbours is None)

    def _put(self, cell: int, key: int) -> None:
        piece = self.keys[key]
        self._change(cell, self.tileset.tile_of(piece))
        if isinstance(piece, int):
            self.level.editor_ids.flat[cell] = piece

    def _change(self, cell: int, tile: int) -> None:
        for image in images(self.level.tiles, self.start.request.symmetry or "none"):
            image.flat[cell] = tile


def own_keys(rooms: Rooms, needy: Array, offers: list[Array], rng: np.random.Generator) -> dict[int, int]:
    """The key for each chosen cell, so that each `needy` door has its own. For each key, `offers` ranks the cells."""
    passed = rooms.passed_on_every_way()
    places: dict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)  # by key and room: the best last
    for key, ranks in enumerate(offers):
        for cell in np.flatnonzero(ranks * rooms.is_room).tolist():
            places[key, rooms.nodes.flat[cell]].append((ranks.flat[cell] + rng.random(), cell))
    for ranked in places.values():
        ranked.sort()

    chosen: dict[int, int] = {}
    doors = [door for door in np.flatnonzero(needy & (rooms.doors != NO_KEY)).tolist() if door in passed]
    for door in sorted(doors, key=lambda door: len(passed[door])):  # the first doors have the fewest rooms to draw on
        key = int(rooms.doors.flat[door])
        while True:
            stocked = [places[key, room] for room in sorted(passed[door]) if places[key, room]]
            if not stocked:
                y, x = divmod(door, needy.shape[1])
                because = f"no cell before the door at {x},{y} can hold its key"
                raise NoRoom(because, [door, *rooms.doors_beside(passed[door] - {door})])
            _, cell = max(stocked, key=lambda ranked: ranked[-1]).pop()
            if cell not in chosen:
                chosen[cell] = key
                break
    return chosen
