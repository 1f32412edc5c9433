"""CSV: a number a cell, `?` for a cell to draw, and a blank row between maps."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing
from tileloom.formats.contents import HOLE, MapFile, StoredMap
from tileloom.formats.matching import numbers_of
from tileloom.formats.plain import TextFile, changes_by_row, line_starts, lines_of, spelled_like
from tileloom.formats.splicing import Edit
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE]\+?0?\d)?")
ROW_OF_NUMBERS = re.compile(r'[-+\d?.,;|"\t eE]+')
SURELY_COUNTED = 8  # so many numbers that count up are no tiles


class Row(NamedTuple):
    line: int
    cells: list[str]
    numbers: list[int]  # none in a blank row, a title or a header


@dataclass
class Table(TextFile):
    """A map's `position` is the column that it starts in, which is 1 after a column of row numbers."""

    separator: str = ","

    def place(self, stored: StoredMap, y: int, x: int) -> str:
        return super().place(stored, y, x + stored.position)

    def edits(self, stored: StoredMap, values: Array) -> Iterator[Edit[str]]:
        lines, starts = lines_of(self.content), line_starts(self.content)
        cell_pattern = re.compile(rf'(?:"[^"]*"?|[^"\s{self.separator}])+')

        def cells_in(y: int) -> list[re.Match[str]]:
            return list(cell_pattern.finditer(lines[stored.line - 1 + y]))[stored.position :]

        usual = next((cell[0] for y in range(len(values)) for cell in cells_in(y) if "?" not in cell[0]), "0")
        for y, changes in changes_by_row(stored.values, values).items():
            cells, start = cells_in(y), starts[stored.line - 1 + y]
            for x, value in changes.items():
                yield Edit(start + cells[x].start(), start + cells[x].end(), _spelled(value, cells[x][0], usual))


def parse(content: str, path: Path) -> MapFile:
    lines = lines_of(content)
    file = Table(path, content=content, separator=_separator(lines))
    file.suffixes = (path.suffix.lower(),)
    rows = [_row(file, number, line) for number, line in enumerate(lines, 1)]
    for is_map, run in groupby(rows, lambda row: bool(row.numbers)):
        if is_map:
            own = list(run)
            above = rows[own[0].line - 2].cells if own[0].line > 1 else []
            file.maps.append(_stored_map(path, own, header=above))
    for first, second in pairwise(rows):
        _refuse_mistyped(path, first, second)
        _refuse_mistyped(path, second, first)
    for upper, lower in pairwise(file.maps):
        if upper.values.shape[1] == lower.values.shape[1] and len(upper.values) != len(lower.values):
            where = f"{path}, line {upper.line + len(upper.values)}"
            raise FileError(f"{where}: this row may or may not end a map; remove it, or give each map its own file")
    return file


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    cells = np.array([*map(str, numbers_of(tileset)), "?"])
    separator = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for index, grid in enumerate(grids):
            if index:
                file.write("\n")
            file.write("".join(separator.join(row) + "\n" for row in cells[grid].tolist()))


def _separator(lines: list[str]) -> str:
    """By the longest of the first lines of numbers, since a title may be a number or a date."""
    candidates = (line.strip() for line in lines if ROW_OF_NUMBERS.fullmatch(line) and re.search(r"[\d?]", line))
    sample = max(islice(candidates, 4), key=lambda line: len(re.findall(r"[\d?]+", line)), default="")
    return next((separator for separator in ";\t|, " if separator in sample), ",")  # a comma may be decimal


def _row(file: Table, number: int, line: str) -> Row:
    """A title is a row that is mostly words. A header may also number the columns after an empty corner."""
    try:
        cells = list(map(str.strip, next(csv.reader([line], delimiter=file.separator, skipinitialspace=True))))
    except csv.Error as error:
        raise FileError(f"{file.path}, line {number}: {error}") from None
    while cells and not cells[-1]:
        cells.pop()
    found = list(map(_number, cells))
    numbers = [value for value in found if value is not None]
    if len(numbers) == len(cells):
        return Row(number, cells, numbers)
    is_header = not cells[0] and len(numbers) == len(cells) - 1 > 2 and _counts_up(np.array(numbers))
    if is_header or 2 * len(numbers) <= sum(map(bool, cells)):
        return Row(number, cells, [])
    x = found.index(None)
    raise _no_number(file.path, number, x, cells[x])


def _no_number(path: Path, line: int, x: int, cell: str) -> FileError:
    return FileError(f"{path}, line {line}, column {x + 1}: {cell[:20]!r} is not a tile's number or ?")


@lru_cache(4096)
def _number(cell: str) -> int | None:
    """Whole numbers also come as 3.0, 3,0 and 3.000e+00."""
    if not NUMBER.fullmatch(cell):
        return HOLE if cell == "?" else None
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() and abs(number) < 2**32 else None


def _refuse_mistyped(path: Path, words: Row, neighbour: Row) -> None:
    """Words as wide as the map beside them are one of its rows if they repeat, which titles and headers do not."""
    if words.numbers or not neighbour.numbers:
        return
    filled = [cell for cell in words.cells if cell.strip("-=")]
    if len(filled) >= len(neighbour.numbers) - 1 and 4 * len(set(filled)) <= 3 * len(filled) and filled:
        x = next(x for x, cell in enumerate(words.cells) if _number(cell) is None)
        raise _no_number(path, words.line, x, words.cells[x])


def _stored_map(path: Path, rows: list[Row], header: list[str]) -> StoredMap:
    line, width = rows[0].line, len(rows[0].numbers)
    if len(rows) == 1:
        raise FileError(f"{path}, line {line}: a map of one row; remove the blank rows inside maps")
    for row in rows:
        if len(row.numbers) != width:
            raise FileError(f"{path}, line {row.line}: {len(row.numbers)} cells, where line {line} has {width}")
    values = np.array([row.numbers for row in rows])
    if len(header) == width > 1 and not header[0]:
        if _counts_up(values[:, 0]):
            return StoredMap(values[:, 1:], line=line, position=1)
        if all(_number(cell) is not None for cell in header[1:]):
            raise _no_number(path, line - 1, 0, "")
    if _is_numbering(values[0], values[1:]):
        raise FileError(f"{path}, line {line}: this row seems to number the columns; remove it")
    if width > 1 and _is_numbering(values[:, 0], values[:, 1:]):
        raise FileError(f"{path}, line {line}: the first column seems to number the rows; remove it")
    return StoredMap(values, line=line)


def _counts_up(numbers: Array) -> bool:
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _is_numbering(edge: Array, rest: Array) -> bool:
    return len(edge) > 4 and _counts_up(edge) and bool(len(edge) >= SURELY_COUNTED or edge[-1] > rest.max())


def _spelled(value: int, old: str, usual: str) -> str:
    """A cell in the form of the one that it replaces, or of the `usual` one where that was a `?`."""
    example = usual if "?" in old else old
    text = "?" if value == HOLE else spelled_like(value, example)
    return f'"{text}"' if example.startswith('"') else text
