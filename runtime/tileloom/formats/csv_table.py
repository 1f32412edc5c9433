"""CSV: a number a cell, `?` for a cell to draw, and a blank row between maps."""

import csv
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, read_text, replacing
from tileloom.formats.contents import HOLE, Draft, MapFile
from tileloom.formats.matching import numbers_of
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet

NUMBER = re.compile(r"([-+]?\d{1,10})(?:[.,]0*)?|\?")
FIRST_SEPARATOR = re.compile(r'^[" ]*[-+]?[\d?][\d.]*"?(?: *([,;\t|])| +(?=[-\d?]))', re.MULTILINE)


def read(path: Path) -> MapFile:
    text = read_text(path)
    last = FIRST_SEPARATOR.findall(text)[-1:]  # the last, since a title may start with a number
    reader = csv.reader(text.splitlines(), delimiter=(last[0] or " ") if last else ",", skipinitialspace=True)
    try:
        rows = [(reader.line_num, _numbers(path, reader.line_num, cells)) for cells in reader]
    except csv.Error as error:
        raise FileError(f"{path}, line {reader.line_num}: {error}") from None
    file = MapFile(path)
    for is_map, run in groupby(rows, lambda row: bool(row[1])):
        if is_map:
            lines, numbers = zip(*run, strict=True)
            file.drafts.append(_draft(path, lines, numbers))
    return file


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    cells, separator = np.array([*map(str, numbers_of(tileset)), "?"]), "\t" if Path(path).suffix == ".tsv" else ","
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for index, grid in enumerate(grids):
            file.write("\n" * bool(index) + "".join(separator.join(row) + "\n" for row in cells[grid].tolist()))


def _numbers(path: Path, line: int, cells: list[str]) -> list[int]:
    """A row's numbers. A blank row has none, and neither has a title: a row that is mostly words."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    found = [NUMBER.fullmatch(cell) for cell in cells]
    if 2 * sum(map(bool, found)) <= sum(map(bool, cells)):
        return []
    if None in found:
        x = found.index(None)
        raise FileError(f"{path}, line {line}, column {x + 1}: {cells[x][:20]!r} is not a tile's number or ?")
    return [int(match[1]) if match[1] else HOLE for match in found if match]


def _draft(path: Path, lines: tuple[int, ...], rows: tuple[list[int], ...]) -> Draft:
    if len(rows) == 1:
        raise FileError(f"{path}, line {lines[0]}: a map of one row; remove the blank rows inside maps")
    for line, row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise FileError(f"{path}, line {line}: {len(row)} cells, where line {lines[0]} has {len(rows[0])}")
    values = np.array(rows)
    if len(rows[0]) > 4 and (np.diff(values[0]) == 1).all() and values[0, 0] < 2 and values[0, -1] > values[1:].max():
        raise FileError(f"{path}, line {lines[0]}: this row seems to number the columns; remove it")
    return Draft(values, line=lines[0])
