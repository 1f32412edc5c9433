"""Text: one glyph a cell, a blank line between maps, `;` starting a comment line, and `?` for a cell to draw."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, read_text, replacing
from tileloom.formats.contents import Draft, MapFile, check_size
from tileloom.formats.marks import Mark
from tileloom.maps import Array, Grid
from tileloom.maps.connectivity import components, sides
from tileloom.maps.tileset import TileSet

SOKOBAN = frozenset(" #$.@*+")
WORDS = re.compile(r"[^\W\d_]{2}[:,.]? +\w|[^\W\d_]{2}:|[A-Z][a-z]{2,12}[-_#]?\d")
NUMBERS = re.compile(r"\s*(-?\d[\d.e+]*(?:[,;\t ] *-?\d[\d.e+]*){2,}[,;]?\s*)?")


class GlyphFile(MapFile):
    """Its values are code points."""

    def mark(self, value: int) -> Mark:
        return Mark("glyph", glyph=chr(value))


def to_text(grid: Grid, tileset: TileSet) -> str:
    glyphs = [tile.glyph for tile in tileset.tiles] + ["?"]
    return "".join("".join(glyphs[tile] for tile in row) + "\n" for row in grid.tolist())


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for index, grid in enumerate(grids):
            file.write("\n" * bool(index) + to_text(grid, tileset))


def read(path: Path, tileset: TileSet | None) -> MapFile:
    return parse(read_text(path), path, tileset)


def parse(content: str, path: Path, tileset: TileSet | None) -> MapFile:
    """`path` is only what errors call the text."""
    lines = [line.rstrip("\t") for line in content.splitlines()]
    glyphs = {"?", *(tile.glyph for tile in tileset.tiles)} if tileset else _guess_glyphs(lines)
    if all(NUMBERS.fullmatch(line) for line in lines) and not (tileset and glyphs.issuperset("".join(lines))):
        from tileloom.formats import csv_table

        return csv_table.parse(content, path)
    if " " not in glyphs:
        lines = [line.strip() for line in lines]
    widths = [-1, *map(len, lines), -1]
    is_row = (
        _is_row(line, glyphs, len(line) in (above, below))
        for line, above, below in zip(lines, widths, widths[2:], strict=False)
    )
    file, start = GlyphFile(path), 0
    for is_map, run in groupby(is_row):
        end = start + len(list(run))
        if is_map and "".join(rows := lines[start:end]).strip():
            file.drafts.append(Draft(_values(path, rows, start + 1, " " in glyphs), line=start + 1))
        start = end
    return file


def code_points(rows: list[str]) -> Array:
    return np.frombuffer("".join(rows).encode("utf-32-le"), "<i4").reshape(len(rows), -1)


def _guess_glyphs(lines: list[str]) -> set[str]:
    """The glyphs of lines that are surely rows: three in a row that are equally long, or any with no word in it."""
    rows = [line for line in lines if line[:1] != ";"]
    sure = [row for row in rows if "#" in row and row.strip()[0] == row.strip()[-1] == "#" and not WORDS.search(row)]
    for _, run in groupby(rows, lambda row: len(row.strip())):
        if len(alike := list(run)) >= 3:
            inner = set("".join(alike[1:-1]))  # a title above or below may happen to be as long
            sure += [row for row in alike if not (WORDS.search(row) and _mostly_strange(row, inner))]
    glyphs = set("".join(row.strip() for row in sure))
    for _, run in groupby(rows, len):  # spaces at the ends count where they square a map off
        if len(alike := list(run)) >= 3 and len({len(row.strip()) for row in alike}) > 1:
            glyphs.update(*alike)
    if not glyphs:
        glyphs.update(*(row for row in rows if not re.search(r"[^\W\d_]", row) and row.strip()))
    return glyphs | {";"}


def _is_row(line: str, glyphs: set[str], fits: bool) -> bool:
    """`fits` says that the line above or below is as long. What is no row is a blank, a comment or a title."""
    known = glyphs.issuperset(line)
    if not line or line[0] == ";" or line.isspace():
        return bool(line) and known and fits
    if known:
        return True
    if WORDS.search(line):
        return fits and not _mostly_strange(line, glyphs)
    return fits or not _mostly_strange(line, glyphs)


def _mostly_strange(line: str, glyphs: set[str]) -> bool:
    letters = line.replace(" ", "")
    return 2 * sum(letter not in glyphs for letter in letters) >= len(letters)


def _values(path: Path, rows: list[str], line: int, may_pad: bool) -> Array:
    if len(rows) == 1:
        raise FileError(
            f"{path}, line {line}: a map of one row; remove blank lines inside maps, or start titles with ;"
        )
    cells = "".join(rows)
    sokoban = may_pad and ("@" in cells or "+" in cells) and ("$" in cells or "*" in cells) and set(cells) <= SOKOBAN
    lengths = set(map(len, rows))
    check_size(path, max(lengths), len(rows))
    if len(lengths) > 1 and not may_pad:
        widths = [len(row) for row in rows]
        usual = int(np.bincount(widths).argmax())
        y = next(y for y, width in enumerate(widths) if width != usual)
        raise FileError(f"{path}, line {line + y}: {widths[y]} cells, where the other rows of its map have {usual}")
    values = code_points(rows if len(lengths) == 1 else [row.ljust(max(lengths)) for row in rows])
    if sokoban and (len(lengths) > 1 or " " in rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)):
        return _wall_in(values)
    return values


def _wall_in(values: Array) -> Array:
    """Sokoban files leave the outside of a level blank, like its floor. It becomes wall, if the level is closed."""
    space = values == ord(" ")
    outside = (components(np.pad(space, 1, constant_values=True)) == 0)[1:-1, 1:-1]
    if (sides(outside, True).any(0) & ~outside & (values != ord("#"))).any():
        return values
    inside = np.flatnonzero(~outside.all(0))
    return np.where(outside, ord("#"), values)[:, inside[0] : inside[-1] + 1]
