"""One floor of a mota-js project."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import Draft, EditorFile, objects_in, understanding
from tileloom.formats.marks import Mark
from tileloom.formats.mota.scripts import Script, grid_source
from tileloom.formats.mota.table import FIRST_TILESET_NUMBER, KINDS, Table, read_table
from tileloom.maps import Array

# The fields that say something about single cells, by "x,y".
CELL_FIELDS = (
    *("events", "changeFloor", "beforeBattle", "afterBattle", "afterGetItem", "afterOpenDoor", "autoEvent"),
    *("cannotMove", "cannotMoveIn"),
)
WHAT = "mota-js floor"


def read(path: Path) -> "Floor":
    table = path.resolve().parent.parent / "maps.js"
    if not table.is_file():
        raise FileError(f"{path} is not in a mota-js project: there is no {table}")
    with understanding(table, "mota-js tile table"):
        tiles = read_table(table)
    with understanding(path, WHAT):
        return Floor(Script(path), tiles)


class Floor(EditorFile):
    """What a cell is depends on the floor's events too, so a value is `number * len(KINDS) + kind`."""

    suffixes = (".js",)

    def __init__(self, script: Script, table: Table) -> None:
        super().__init__(script.path)
        self.script, self.data, self.table = script, script.data, table
        rows = [[self.value(int(n), f"{x},{y}") for x, n in enumerate(row)] for y, row in enumerate(self.data["map"])]
        if len({len(row) for row in rows}) > 1:
            raise ValueError("the rows of its map are not equally long")
        self.drafts = [Draft(np.array(rows, np.int64), self.path.stem)] if rows else []

    def value(self, number: int, place: str = "") -> int:
        event = (self.data.get("events") or {}).get(place)
        changes_floor = place in (self.data.get("changeFloor") or {})
        kind = self.table.kind(number, event if isinstance(event, dict) else {}, changes_floor)
        return number * len(KINDS) + KINDS.index(kind)

    def mark(self, value: int) -> Mark:
        number, kind = divmod(value, len(KINDS))
        own_name = self.table.name(number)
        names = (own_name, KINDS[kind]) if own_name and own_name not in KINDS else (KINDS[kind],)
        with understanding(self.path, WHAT):
            scripted = value != self.value(number) or self.table.is_scripted(number)
        return Mark("tower", number=number, names=names, group=KINDS[kind], scripted=scripted)

    def values(self) -> list[int]:
        with understanding(self.path, WHAT):
            return [self.value(number) for number in (0, *self.table.tiles)]

    def unlisted(self, number: int) -> list[int]:
        return [self.value(number)] if number >= FIRST_TILESET_NUMBER else []

    def locked(self, draft: Draft) -> Array:
        """Scripted tiles, cells that have an event or that one acts on, and those under the foreground."""
        values = draft.values
        locked = np.isin(values, [value for value in np.unique(values).tolist() if self.mark(value).scripted])
        with understanding(self.path, WHAT):
            for x, y in self._event_cells():
                locked[y : y + 1, x : x + 1] = True
        return locked

    def stairs_to(self, *targets: str) -> list[tuple[int, int]]:
        """The cells that lead to one of those floors."""
        with understanding(self.path, WHAT):
            stairs = (self.data.get("changeFloor") or {}).items()
            return [cell for place, to in stairs if to and to.get("floorId") in targets for cell in _cell(place)]

    def rewritten(self, draft: Draft, values: Array, target: Path) -> dict[Path, bytes]:
        if target.exists() and target.resolve().parent == self.path.resolve().parent and not target.samefile(self.path):
            raise FileError(f"{target} is another floor, which would be lost; write to {self.path} or to a new file")
        return {target: self.script.with_list("map", grid_source(values // len(KINDS)))}

    def _event_cells(self) -> Iterator[tuple[int, int]]:
        for field in CELL_FIELDS:
            yield from (cell for place, event in (self.data.get(field) or {}).items() if event for cell in _cell(place))
        for action in objects_in({field: value for field, value in self.data.items() if field != "changeFloor"}):
            if isinstance(at := action.get("loc"), list) and action.get("floorId") in (None, self.data.get("floorId")):
                for place in at if at and isinstance(at[0], list) else [at]:
                    yield from _cell(",".join(map(str, place)))
        for y, row in enumerate(self.data.get("fgmap") or ()):
            yield from ((x, y) for x, number in enumerate(row) if number)


def _cell(place: str) -> list[tuple[int, int]]:
    """Nothing for a place that a script works out."""
    found = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", place)
    return [(int(found[1]), int(found[2]))] if found else []
