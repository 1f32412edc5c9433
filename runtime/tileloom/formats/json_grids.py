"""Plain JSON: rows of numbers or of glyphs, alone, in a list or in an object; and ginka-generator's data sets."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing
from tileloom.formats.contents import HOLE, MapFile, NoMaps, StoredMap, understanding
from tileloom.formats.json_places import Key, find, members
from tileloom.formats.matching import numbers_of
from tileloom.formats.plain import BOM, TextFile, changes_by_row, code_points, spelled_like
from tileloom.formats.splicing import Edit
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

KEYS = ("maps", "levels", "map", "grid", "tiles", "data")
GINKA = dict(enumerate(("floor", "wall", "door", "resource", "monster", "entrance", "door")))
WHOLE = re.compile(r"-?[0-9]{1,10}")


class Found(NamedTuple):
    rows: list[Any]
    keys: tuple[Key, ...]  # that lead to it
    legends: tuple[Any, ...]  # of the objects around it


@dataclass
class JsonFile(TextFile):
    names: dict[int, str] = field(default_factory=dict)  # by its legend
    keys: list[tuple[Key, ...]] = field(default_factory=list)  # by a map's position

    def tile_info(self, value: int) -> TileInfo:
        name = self.names.get(value, "")
        names = (name,) if name else ()
        if self.of_glyphs:
            return TileInfo("glyph", glyph=chr(value), names=names, group=name)
        return TileInfo("number", number=value, names=names, group=name)

    def values(self) -> Sequence[int]:
        return list(self.names)

    def edits(self, stored: StoredMap, values: Array) -> Iterator[Edit[str]]:
        text = self.content
        rows = members(text, find(text, self.keys[stored.position]))
        all_cells = (text[start:end] for row, _ in rows.values() for start, end in members(text, row).values())
        usual = next((cell for cell in all_cells if cell != "null"), "0")
        escapes = text.removeprefix(BOM).isascii()
        for y, changes in changes_by_row(stored.values, values).items():
            row, _ = rows[y]
            cells = members(text, row)
            for x, value in changes.items():
                start, end = cells[x]
                if self.of_glyphs:
                    quoted = json.dumps(chr(value), ensure_ascii=escapes)
                    yield Edit(start, end, quoted[1:-1] if text[row] == '"' else quoted)
                else:
                    yield Edit(start, end, _spelled(value, usual if text[start:end] == "null" else text[start:end]))


def read(path: Path, content: str, data: Any) -> MapFile:
    file = JsonFile(path, content=content)
    file.suffixes = (".json", path.suffix.lower())
    with understanding(path, "file of maps"):
        is_ginka = _is_ginka(data)
        if is_ginka:
            legends = _legends_of(data)
            maps = {name: Found(floor["map"], ("data", name, "map"), legends) for name, floor in data["data"].items()}
        else:
            maps = {str(number): found for number, found in enumerate(_maps_in(data, (), ()), 1)}
        if not maps:
            raise NoMaps(f"{path} holds no maps")
        maps = {name: found._replace(rows=_joined(found.rows)) for name, found in maps.items()}
        file.of_glyphs = all(isinstance(row, str) for found in maps.values() for row in found.rows)
        file.names = _names(file, maps.values())
        if is_ginka and not file.names and not file.of_glyphs:
            file.names = GINKA
        for position, (name, found) in enumerate(maps.items()):
            rows = _even(path, name, found.rows)
            values = code_points(rows) if file.of_glyphs else _values(path, name, rows)
            file.maps.append(StoredMap(values, name, position=position))
            file.keys.append(found.keys)
    return file


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    numbers = numbers_of(tileset).tolist()
    legend = json.dumps(dict(zip(numbers, tileset.names, strict=True)), ensure_ascii=False)
    cells = np.array([*map(str, numbers), "null"])
    is_used = np.zeros(len(cells), bool)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"legend": {legend},\n"maps": [')
        for index, grid in enumerate(grids):
            rows = ",\n ".join(f"[{','.join(row)}]" for row in cells[grid].tolist())
            file.write(f",\n[{rows}]" if index else f"\n[{rows}]")
            is_used[grid] = True
        file.write("\n]")
        if tileset.stacks or tileset.editor_tileset:  # their names do not say which tiles to paint
            from tileloom.formats.level_packs import key_of

            used = {index: number for index, number in enumerate(numbers) if is_used[index]}
            for name, value in key_of(tileset, used).items():
                file.write(f',\n"{name}": {json.dumps(value, ensure_ascii=False)}')
        file.write("}\n")


def _is_ginka(data: Any) -> bool:
    floors = data.get("data") if isinstance(data, dict) else None
    return isinstance(floors, dict) and any(isinstance(floor, dict) and "map" in floor for floor in floors.values())


def _maps_in(data: Any, keys: tuple[Key, ...], legends: tuple[Any, ...]) -> list[Found]:
    if isinstance(data, dict):
        legends += _legends_of(data)
        spellings = {key.casefold(): key for key in data} | {key: key for key in KEYS if key in data}
        own = (spellings[key] for key in KEYS if key in spellings)
        return next((maps for key in own if (maps := _maps_in(data[key], (*keys, key), legends))), [])
    if not isinstance(data, list) or not data:
        return []
    first = data[0]
    if isinstance(first, str):
        [(_, alike)] = Counter(len(row) for row in data if isinstance(row, str)).most_common(1)
        return [Found(data, keys, legends)] if alike > 1 and 2 * alike >= len(data) else []
    if isinstance(first, list) and (any(map(_is_cell, first)) or _are_quoted_numbers(first)):
        return [Found(data, keys, legends)]
    return [found for index, item in enumerate(data) for found in _maps_in(item, (*keys, index), legends)]


def _joined(rows: list[Any]) -> list[Any]:
    """Rows that list their glyphs one by one become strings."""
    spelled_out = all(isinstance(cell, str) and len(cell) == 1 for row in rows for cell in row)
    if spelled_out and not all(cell.isdecimal() for row in rows for cell in row):
        return ["".join(row) for row in rows]
    return rows


def _is_cell(item: Any) -> bool:
    return len(item) == 1 if isinstance(item, str) else not isinstance(item, list | dict)


def _are_quoted_numbers(items: list[Any]) -> bool:
    """As against rows of glyphs that are digits, which are longer and all of one length."""
    if not items or not all(isinstance(item, str) and WHOLE.fullmatch(item) for item in items):
        return False
    lengths = set(map(len, items))
    return len(lengths) > 1 or max(lengths) <= 3


def _legends_of(data: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(value for key, value in data.items() if key.casefold() == "legend")


def _names(file: JsonFile, maps: Iterable[Found]) -> dict[int, str]:
    """What the legends call each value."""
    names: dict[int, str] = {}
    for legend in {id(legend): legend for found in maps for legend in found.legends}.values():
        for symbol, name in _entries(legend, file.of_glyphs):
            value = ord(symbol) if file.of_glyphs else int(symbol)
            name = name.strip().encode(errors="replace").decode()
            if names.setdefault(value, name) != name:
                raise FileError(f"{file.path}: the legend calls {symbol!r} both {names[value]!r} and {name!r}")
    return names


def _entries(legend: Any, of_glyphs: bool) -> Iterator[tuple[str, str]]:
    """Each number or glyph with its name. A legend may go either way round, or list the names from 0."""

    def is_symbol(item: Any) -> bool:
        return len(str(item)) == 1 if of_glyphs else bool(WHOLE.fullmatch(str(item).removesuffix(".0")))

    if isinstance(legend, list) and all(isinstance(name, str) for name in legend):
        legend = dict(enumerate(legend))
    for key, entry in legend.items() if isinstance(legend, dict) else ():
        if is_symbol(key):
            name = entry.get("name") if isinstance(entry, dict) else entry
            pairs = [(key, name)] if isinstance(name, str) else []
        else:
            symbols = entry if isinstance(entry, list) else [entry]
            pairs = [(symbol, key) for symbol in symbols if is_symbol(symbol)]
        for symbol, name in pairs:
            yield str(symbol).removesuffix(".0"), name


def _even(path: Path, name: str, rows: list[Any]) -> list[Any]:
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise FileError(f"{path}, map {name}, row {y + 1}: {len(row)} cells, where the first has {len(rows[0])}")
    return rows


def _values(path: Path, name: str, rows: list[Any]) -> Array:
    numbers = []
    for y, row in enumerate(rows):
        if not isinstance(row, list):
            raise FileError(f"{path}, map {name}, row {y + 1}: this is no list of numbers, as the other rows are")
        is_plain = set(map(type, row)) == {int} and max(map(abs, row)) < 2**32
        numbers.append(row if is_plain else [_number(path, name, y, cell) for cell in row])
    return np.array(numbers, np.int64).reshape(len(rows), -1)


def _number(path: Path, name: str, y: int, cell: Any) -> int:
    if cell is None:
        return HOLE
    number = int(cell) if isinstance(cell, str) and WHOLE.fullmatch(cell) else cell
    if type(number) not in (int, float) or not abs(number) < 2**32 or number % 1:
        raise FileError(f"{path}, map {name}, row {y + 1}: {repr(cell)[:20]} is not a tile's number or null")
    return int(number)


def _spelled(value: int, example: str) -> str:
    if value == HOLE:
        return "null"
    return f'"{spelled_like(value, example)}"' if example.startswith('"') else spelled_like(value, example)
