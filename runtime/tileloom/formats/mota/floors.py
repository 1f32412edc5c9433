"""One floor of a mota-js project."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.files import same_file
from tileloom.formats.contents import MapFile, StoredMap, understanding
from tileloom.formats.mota.events import Cell, cell_at, destination, destinations, named_cells
from tileloom.formats.mota.palette import project_palette
from tileloom.formats.mota.scripts import Script
from tileloom.formats.mota.table import FIRST_TILESET_NUMBER, KINDS, Table, read_table
from tileloom.formats.tile_info import TileInfo, Uses
from tileloom.maps import Array
from tileloom.maps.connectivity import sides
from tileloom.maps.tileset import TileSet

# The fields that say something about single cells, by "x,y".
CELL_FIELDS = (
    "events",
    "changeFloor",
    "beforeBattle",
    "afterBattle",
    "afterGetItem",
    "afterOpenDoor",
    "autoEvent",
    "cannotMove",
    "cannotMoveIn",
)
ARRIVAL_EVENTS = ("firstArrive", "eachArrive")
LANDINGS = ("upFloor", "downFloor", "flyPoint")  # each is the [x, y] where the hero arrives in one way
WHAT = "mota-js floor"


def read(path: Path) -> "Floor":
    table = path.resolve().parent.parent / "maps.js"
    if not table.is_file():
        raise FileError(f"{path} is not in a mota-js project: there is no {table}")
    with understanding(table, "mota-js tile table"):
        tiles = read_table(table)
    with understanding(path, WHAT):
        return Floor(Script(path), tiles)


class Floor(MapFile):
    """What a cell is depends on the floor's events too, so a value is `number * len(KINDS) + kind`."""

    suffixes = (".js",)

    def __init__(self, script: Script, table: Table) -> None:
        super().__init__(script.path)
        self.script, self.data, self.table = script, script.data, table
        self.origin = self.path.resolve()  # the working folder may change before the floor is saved
        self.events = self.data.get("events") or {}
        numbers = _tile_numbers(self.data["map"])
        self.stairs = self._stairs(numbers)
        rows = [[self.value(number, (x, y)) for x, number in enumerate(row)] for y, row in enumerate(numbers)]
        self.maps = [StoredMap(np.array(rows, np.int64), self.path.stem)] if any(rows) else []

    @property
    def has_story(self) -> bool:
        """Whether it has a stair or an event, as the spare floors of an unfinished game do not."""
        with understanding(self.path, WHAT):
            in_cells = any(any((self.data.get(field) or {}).values()) for field in CELL_FIELDS)
        return bool(self.stairs) or in_cells or any(self.data.get(field) for field in ARRIVAL_EVENTS)

    def value(self, number: int, cell: Cell | None = None) -> int:
        """Of a tile number in that cell, or else in a cell with no event."""
        event = self.events.get(f"{cell[0]},{cell[1]}") if cell else None
        kind = self.table.kind(number, event if isinstance(event, dict) else {}, changes_floor=cell in self.stairs)
        return number * len(KINDS) + KINDS.index(kind)

    def tile_info(self, value: int) -> TileInfo:
        number, kind = divmod(value, len(KINDS))
        own_name = self.table.name(number)
        names = (own_name, KINDS[kind]) if own_name and own_name not in KINDS else (KINDS[kind],)
        with understanding(self.path, WHAT):
            scripted = value != self.value(number) or self.table.is_scripted(number)
        return TileInfo("mota-js", number=number, names=names, group=KINDS[kind], scripted=scripted)

    def values(self) -> list[int]:
        with understanding(self.path, WHAT):
            return [self.value(number) for number in (0, *self.table.tiles)]

    def unlisted(self, number: int) -> list[int]:
        return [self.value(number)] if number >= FIRST_TILESET_NUMBER else []

    def locked(self, stored: StoredMap) -> Array:
        """Scripted tiles, cells that have an event or that one acts on, landings, and cells under the foreground."""
        height, width = stored.values.shape
        scripted = [value for value in np.unique(stored.values).tolist() if self.tile_info(value).scripted]
        locked = np.isin(stored.values, scripted)
        with understanding(self.path, WHAT):
            for x, y in self._event_cells():
                if x < width and y < height:
                    locked[y, x] = True
        return locked

    def palette_cells(self, stored: StoredMap, is_open: Array) -> Array:
        """A wall that touches no open cell is a backdrop, such as the night sky."""
        return ~self.locked(stored) & (is_open | sides(is_open, False).any(0))

    def game_palette(self, tileset: TileSet, uses: Uses) -> TileSet:
        return project_palette(tileset, uses, self.table, map(self.tile_info, self.values()))

    def stairs_to(self, *targets: str) -> list[Cell]:
        """The cells that lead to one of those floors."""
        return [cell for cell, floors in self.stairs.items() if any(floor in targets for floor in floors)]

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        is_neighbour = target.exists() and target.resolve().parent == self.origin.parent
        if is_neighbour and not same_file(target, self.origin):
            raise FileError(f"{target} is another floor, which would be lost; write to {self.path} or to a new file")
        return {target: self.script.with_grid("map", values // len(KINDS))}

    def _stairs(self, numbers: list[list[int]]) -> dict[Cell, list[str]]:
        """Where cells lead: by the floor's list of stairs, by an action in their event, or by their tile's event."""
        listed = (self.data.get("changeFloor") or {}).items()
        found = [(cell_at(place), [destination(change)]) for place, change in listed if change is not None]
        found += [(cell_at(place), destinations(event)) for place, event in self.events.items()]
        for y, row in enumerate(numbers):
            found += [((x, y), self.table.destinations.get(number, [])) for x, number in enumerate(row)]
        stairs: dict[Cell, list[str]] = {}
        for cell, floors in found:
            if cell and floors:
                stairs.setdefault(cell, []).extend(floors)
        return stairs

    def _event_cells(self) -> Iterator[Cell]:
        places = [place for field in CELL_FIELDS for place, event in (self.data.get(field) or {}).items() if event]
        places += [self.data[field] for field in LANDINGS if self.data.get(field)]
        yield from filter(None, map(cell_at, places))
        yield from named_cells(self.data)
        for y, row in enumerate(self.data.get("fgmap") or ()):
            yield from ((x, y) for x, number in enumerate(row) if number)


def _tile_numbers(rows: Any) -> list[list[int]]:
    """The engine also takes a number in quotes."""
    if not all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        raise ValueError("the rows of its map are not equally long lists")
    for y, row in enumerate(rows):
        for x, number in enumerate(row):
            whole = int(number) if isinstance(number, float) and number.is_integer() else number
            if not str(whole).strip().isdecimal():
                raise ValueError(f"cell {x},{y} of its map is {number!r}, which is no tile number")
    return [[int(number) for number in row] for row in rows]
