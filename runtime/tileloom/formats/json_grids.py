"""Plain JSON: rows of numbers or of glyphs, alone, in a list or in an object; and ginka-generator's data sets."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing
from tileloom.formats.contents import HOLE, Draft, MapFile, NoMaps, understanding
from tileloom.formats.marks import Mark
from tileloom.formats.matching import numbers_of
from tileloom.formats.text import GlyphFile, code_points
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

KEYS = ("maps", "levels", "map", "grid", "tiles", "data")
GINKA = dict(enumerate(("floor", "wall", "door", "resource", "monster", "entrance", "door")))


class NamedNumbers(MapFile):
    names: dict[int, str]

    def mark(self, value: int) -> Mark:
        name = self.names.get(value, "")
        return Mark("number", number=value, names=(name,) if name else (), group=name)


def read(path: Path, data: Any) -> MapFile:
    file = NamedNumbers(path)
    with understanding(path, "file of maps"):
        if isinstance(data, dict) and isinstance(data.get("data"), dict):
            file.names, maps = GINKA, {name: floor["map"] for name, floor in data["data"].items()}
        else:
            legend = data.get("legend") if isinstance(data, dict) else None
            pairs = legend.items() if isinstance(legend, dict) else ()
            file.names = {int(number): str(name) for number, name in pairs if number.lstrip("-").isdecimal()}
            maps = {str(number): rows for number, rows in enumerate(_maps_in(data), 1)}
        if not maps:
            raise NoMaps(f"{path} holds no maps")
        if all(isinstance(row, str) for rows in maps.values() for row in rows):
            return GlyphFile(path, [Draft(code_points(_even(path, name, rows)), name) for name, rows in maps.items()])
        file.drafts = [Draft(_values(path, name, _even(path, name, rows)), name) for name, rows in maps.items()]
    return file


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    numbers = numbers_of(tileset).tolist()
    legend = json.dumps(dict(zip(numbers, tileset.names, strict=True)), ensure_ascii=False)
    cells = np.array([*map(str, numbers), "null"])
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"legend": {legend},\n"maps": [')
        for index, grid in enumerate(grids):
            rows = ",\n ".join(f"[{','.join(row)}]" for row in cells[grid].tolist())
            file.write("," * bool(index) + f"\n[{rows}]")
        file.write("\n]}\n")


def _maps_in(data: Any) -> list[Any]:
    if isinstance(data, dict):
        return next((maps for key in KEYS if (maps := _maps_in(data.get(key)))), [])
    if not isinstance(data, list) or not data:
        return []
    first = data[0]
    if isinstance(first, str):
        return [data] if len(data) > 1 and len(first) == len(data[1]) else []
    if isinstance(first, list) and any(_is_cell(item) for item in first):
        spelled_out = all(isinstance(cell, str) and len(cell) == 1 for row in data for cell in row)
        return [["".join(row) for row in data] if spelled_out and not "".join(first).isdecimal() else data]
    return [rows for item in data for rows in _maps_in(item)]


def _is_cell(item: Any) -> bool:
    return len(item) == 1 if isinstance(item, str) else not isinstance(item, list | dict)


def _even(path: Path, name: str, rows: list[Any]) -> list[Any]:
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise FileError(f"{path}, map {name}, row {y + 1}: {len(row)} cells, where the first has {len(rows[0])}")
    return rows


def _values(path: Path, name: str, rows: list[Any]) -> Array:
    rows = [[int(cell) if isinstance(cell, str) and cell.isdecimal() else cell for cell in row] for row in rows]
    for y, row in enumerate(rows):
        for cell in row:
            if cell is not None and not (type(cell) in (int, float) and abs(cell) < 2**32 and cell % 1 == 0):
                raise FileError(f"{path}, map {name}, row {y + 1}: {repr(cell)[:20]} is not a tile's number or null")
    return np.array([[HOLE if cell is None else cell for cell in row] for row in rows], np.int64).reshape(len(rows), -1)
