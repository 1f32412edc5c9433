"""CSV: a number a cell, `?` for a cell to draw, and a blank row between maps."""

import csv
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, read_text, replacing
from tileloom.formats.contents import HOLE, Draft, MapFile
from tileloom.formats.matching import numbers_of
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet

NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE]\+?0?\d)?")
ROW_OF_NUMBERS = re.compile(r'[-+\d?.,;|"\t eE]+')


def read(path: Path) -> MapFile:
    return parse(read_text(path), path)


def parse(content: str, path: Path) -> MapFile:
    lines = content.splitlines()
    sample = next((line.strip() for line in lines if ROW_OF_NUMBERS.fullmatch(line) and line.strip(',;|"\t ')), "")
    separator = next((candidate for candidate in ";\t|, " if candidate in sample), ",")  # a comma may be decimal
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, _numbers(path, reader.line_num, cells)) for cells in reader]
    except csv.Error as error:
        raise FileError(f"{path}, line {reader.line_num}: {error}") from None
    file = MapFile(path)
    for is_map, run in groupby(rows, lambda row: bool(row[1])):
        if is_map:
            file.drafts.append(_draft(path, *zip(*run, strict=True)))
    for above, below in pairwise(file.drafts):
        if above.values.shape[1] == below.values.shape[1] and len(above.values) != len(below.values):
            where = f"{path}, line {above.line + len(above.values)}"
            raise FileError(f"{where}: this row may or may not end a map; remove it, or give each map its own file")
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
    found = [_number(cell) for cell in cells]
    if 2 * (len(found) - found.count(None)) <= sum(map(bool, cells)):
        return []
    if None in found:
        x = found.index(None)
        raise FileError(f"{path}, line {line}, column {x + 1}: {cells[x][:20]!r} is not a tile's number or ?")
    return [number for number in found if number is not None]


@lru_cache(4096)
def _number(cell: str) -> int | None:
    """Whole numbers also come as 3.0, 3,0 and 3.000e+00."""
    if not NUMBER.fullmatch(cell):
        return HOLE if cell == "?" else None
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() and abs(number) < 2**32 else None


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
