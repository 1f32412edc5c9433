"""Text: one glyph a cell, a blank line between maps, `;` starting a comment line, and `?` for a cell to draw."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, read_text, replacing
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.tileset import TileSet


def to_text(grid: Grid, tileset: TileSet) -> str:
    glyphs = [tile.glyph for tile in tileset.tiles] + ["?"]
    return "".join("".join(glyphs[tile] for tile in row) + "\n" for row in grid.tolist())


def read(path: PathLike, tileset: TileSet) -> list[Grid]:
    ids = {"?": UNDRAWN} | {tile.glyph: index for index, tile in enumerate(tileset.tiles)}
    grids = []
    for is_map, group in groupby(enumerate(read_text(path).splitlines(), 1), lambda row: row[1][:1] not in ("", ";")):
        rows = list(group)
        for number, row in rows if is_map else ():
            if strange := set(row) - set(ids):
                raise FileError(f"{path}, line {number}: no tile has the glyph {min(strange)!r}")
            if len(row) != len(rows[0][1]):
                raise FileError(f"{path}, line {number}: {len(row)} cells, where the first row has {len(rows[0][1])}")
        if is_map:
            grids.append(np.array([[ids[glyph] for glyph in row] for _, row in rows]))
    return grids


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for index, grid in enumerate(grids):
            file.write("\n" * bool(index) + to_text(grid, tileset))
