"""Text: one glyph a cell, a blank line between maps, `;` starting a comment line, and `?` for a cell to draw."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing
from tileloom.formats.contents import MapFile, NoMaps, StoredMap, check_size
from tileloom.formats.extensions import TEXT_SUFFIXES
from tileloom.formats.legends import is_sokoban
from tileloom.formats.plain import (
    NOT_UTF8,
    TextFile,
    changes_by_row,
    code_points,
    line_starts,
    lines_of,
    refuse_row_numbers,
)
from tileloom.formats.splicing import Edit
from tileloom.formats.text_rows import find_rows, guess_glyphs
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array, Grid
from tileloom.maps.glyphs import to_text
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet

NUMBERS = re.compile(r"\s*(-?\d[\d.e+]*(?:[,;\t ] *-?\d[\d.e+]*){2,}[,;]?\s*)?")
XML = re.compile(r"\ufeff?\s*<(?:\?xml\s|!--|!DOCTYPE\s|[A-Za-z][\w:]*(?:\s+[\w:]+=[\"']|>\s*<[A-Za-z]))", re.I)
RULER = "0123456789"


@dataclass
class GlyphFile(TextFile):
    of_glyphs = True
    has_spaces: bool = False  # as a glyph; otherwise they may indent a row

    def tile_info(self, value: int) -> TileInfo:
        return TileInfo("glyph", glyph=chr(value))

    def edits(self, stored: StoredMap, values: Array) -> Iterator[Edit[str]]:
        lines, starts = lines_of(self.content), line_starts(self.content)
        for y, changes in changes_by_row(stored.values, values).items():
            line, start = lines[stored.line - 1 + y], starts[stored.line - 1 + y]
            row = line.rstrip("\t") if self.has_spaces else line.strip()
            start += line.index(row)
            cells = list(row.ljust(max(changes) + 1))
            for x, value in changes.items():
                cells[x] = chr(value)
            yield Edit(start, start + len(row), "".join(cells))


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet, source: Source | None = None) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for index, grid in enumerate(grids):
            if index:
                file.write("\n")
            file.write(to_text(grid, tileset, source))


def parse(content: str, path: Path, tileset: TileSet | None) -> MapFile:
    """Maps of glyphs, a Sokoban collection or a table of numbers, whichever the text is."""
    from tileloom.formats.sokoban import sok

    if XML.match(content):
        return _parse_xml(content, path)
    lines = [line.rstrip("\t") for line in lines_of(content)]
    known = {"?", *(tile.glyph for tile in tileset.tiles)} if tileset else set()
    if _is_table(lines) and not (tileset and known.issuperset("".join(lines))):
        from tileloom.formats import csv_table

        return csv_table.parse(content, path)
    if tileset:
        is_collection = is_sokoban(tile.glyph for tile in tileset.tiles)
    else:
        is_collection = path.suffix.lower() in (".xsb", ".sok") or sok.is_collection(content, path)
    if is_collection:
        return sok.parse(content, path)

    glyphs = known or guess_glyphs(path, lines)
    file = GlyphFile(path, content=content, has_spaces=" " in glyphs)
    file.suffixes = (*TEXT_SUFFIXES, path.suffix.lower())
    if not file.has_spaces:
        lines = [line.strip() for line in lines]
    start = 0
    for is_map, run in groupby(find_rows(lines, glyphs)):
        end = start + len(list(run))
        if is_map and "".join(rows := lines[start:end]).strip():
            if not known.issuperset(rows[0]):
                _refuse_numbering(path, rows, start + 1)
            file.maps.append(StoredMap(_values(path, rows, start + 1, file.has_spaces), line=start + 1))
        start = end
    return file


def _parse_xml(content: str, path: Path) -> MapFile:
    if "<SokobanLevels" not in content:
        raise NoMaps(f"{path} is XML, and not a text map; if it is a Tiled map, end its name in .tmx")
    from tileloom.formats.sokoban import slc

    return slc.parse(content, path)


def _is_table(lines: list[str]) -> bool:
    """Whether every line is separated numbers, apart from a few titles."""
    rows = titles = 0
    for line in lines:
        if not NUMBERS.fullmatch(line):
            titles += 1
        elif line.strip():
            rows += 1
        if titles > rows + 8:
            return False
    return rows > titles


def _refuse_numbering(path: Path, rows: list[str], line: int) -> None:
    refuse_row_numbers(path, rows, line)
    top = rows[0].strip()
    if len(top) > 4 and top[0] in "01" and top in RULER * (len(top) // len(RULER) + 2):
        raise FileError(f"{path}, line {line}: this row seems to number the columns; remove it, or start it with ;")


def _values(path: Path, rows: list[str], line: int, may_pad: bool) -> Array:
    if len(rows) == 1:
        raise FileError(
            f"{path}, line {line}: a map of one row; remove blank lines inside maps, or start titles with ;"
        )
    lengths = set(map(len, rows))
    check_size(path, max(lengths), len(rows))
    if len(lengths) > 1 and not may_pad:
        widths = [len(row) for row in rows]
        usual = int(np.bincount(widths).argmax())
        y = next(y for y, width in enumerate(widths) if width != usual)
        raise FileError(
            f"{path}, line {line + y}: {widths[y]} cells, where the other rows of its map have {usual}; "
            "correct it, or start it with ; if it is a title"
        )
    try:
        return code_points(rows if len(lengths) == 1 else [row.ljust(max(lengths)) for row in rows])
    except UnicodeEncodeError:
        y = next(y for y, row in enumerate(rows) if NOT_UTF8.search(row))
        raise FileError(f"{path}, line {line + y}: this row is not UTF-8 text; save the file as UTF-8") from None
