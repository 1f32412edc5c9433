"""Floors of mota-js, the engine of the Magic Tower community. Its files are parsed as data, and never run."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.files import read_text
from tileloom.formats.contents import Draft, MapFile, Mark, too_deep, understanding

Json = dict[str, Any]
KINDS = ("floor", "wall", "door", "resource", "monster", "entrance")
MAX_LOOSE_CHARACTERS = 2**19  # of a file that is not strict JSON, whose parser is slow
ASSIGNMENT = re.compile(r"^[ \t]*(?:var |let |const )?[^\s=/][^=\n]{0,200}=\s*(?=\{)", re.MULTILINE)


class Floor(MapFile):
    """What a cell is depends on the floor's events too, so a value is `number * len(KINDS) + kind`."""

    def __init__(self, path: Path, floor: Json, table: Json) -> None:
        super().__init__(path)
        self.floor, self.table = floor, table
        rows = [[self._value(int(n), f"{x},{y}") for x, n in enumerate(row)] for y, row in enumerate(floor["map"])]
        if len({len(row) for row in rows}) > 1:
            raise ValueError("the rows of its map are not equally long")
        self.drafts = [Draft(np.array(rows, np.int64), path.stem)] if rows else []

    def mark(self, value: int) -> Mark:
        number, kind = divmod(value, len(KINDS))
        own_name = str(self.table.get(str(number), {}).get("id", ""))
        names = (own_name, KINDS[kind]) if own_name and own_name not in KINDS else (KINDS[kind],)
        return Mark("tower", number=number, names=names, group=KINDS[kind])

    def _value(self, number: int, place: str) -> int:
        event = (self.floor.get("events") or {}).get(place)
        changes_floor = place in (self.floor.get("changeFloor") or {})
        kind = kind_of(number, self.table.get(str(number), {}), event if isinstance(event, dict) else {}, changes_floor)
        return number * len(KINDS) + KINDS.index(kind)


def kind_of(number: int, tile: Json, event: Json, changes_floor: bool) -> str:
    name, trigger = str(tile.get("id")), event.get("trigger") or tile.get("trigger")
    if tile.get("cls") in ("enemys", "enemy48"):
        return "monster"
    if tile.get("cls") == "items":
        return "resource"
    if changes_floor or trigger == "changeFloor" or name in ("upFloor", "downFloor"):
        return "entrance"
    if re.search(r"Door\d*$", name) or (trigger == "openDoor" and (tile.get("doorInfo") or {}).get("keys")):
        return "door"
    blocks = next((item["noPass"] for item in (event, tile) if item.get("noPass") is not None), not tile.get("canPass"))
    return "wall" if number and blocks else "floor"


def read(path: Path) -> Floor:
    table = path.resolve().parent.parent / "maps.js"
    if not table.is_file():
        raise FileError(f"{path} is not in a mota-js project: there is no {table}")
    with understanding(path, "mota-js floor"):
        return Floor(path, read_object(path), _read_table(table, table.stat().st_mtime_ns))


def read_object(path: Path) -> Json:
    """The one object that a file assigns. It may have comments and trailing commas."""
    text = read_text(path)
    if not (start := ASSIGNMENT.search(text)):
        raise FileError(f"{path} is not a mota-js file: it assigns no object")
    body = "\n" * text.count("\n", 0, start.end()) + text[start.end() : text.rfind("}") + 1]
    try:
        try:
            return json.loads(body)
        except json.JSONDecodeError:
            import json5

            if len(body) > MAX_LOOSE_CHARACTERS:
                limit = f"{MAX_LOOSE_CHARACTERS:,} characters"
                raise FileError(f"{path} is over {limit}, so it must be JSON with no comments or last commas") from None
            return json5.loads(body)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        raise FileError(f"{path} is not plain data: {str(error).replace('<string>:', 'line ')}") from None


@lru_cache(2)
def _read_table(path: Path, modified: int) -> Json:
    return read_object(path)
