"""A Sokoban board's rows as a grid, and back. Rows are ragged, and the outside is blank like the floor."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_LAYER_CELLS, StoredMap, check_size
from tileloom.formats.legends import SOKOBAN_NAMES
from tileloom.formats.plain import TextFile, changes_by_row
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array
from tileloom.maps.connectivity import around, components

FLOORS = " -_\xa0"  # boards copied from web pages have no-break spaces
SYMBOLS = "#$.@*+?" + FLOORS
LETTERS = "pPbB"  # SOK's other spelling of @+$*
TO_SYMBOLS = str.maketrans("pPbB-_\xa0", "@+$*   ")
TO_LETTERS = str.maketrans("@+$*", "pPbB")
FROM_LETTERS = str.maketrans("pPbB", "@+$*")
USUAL = re.compile(r"[ #$.@*+?]*")
WALLED = re.compile("[ _\xa0-]*[#*B?](?:.*[#*B?])?[ _\xa0-]*")
WALL, FLOOR = ord("#"), ord(" ")
CELLS_A_CHARACTER = 8  # how far run lengths and short rows may unfold, beyond one map of the largest size


class Board(NamedTuple):
    values: Array  # without the rows and columns that are all outside
    closed: bool
    top: int = 0  # where `values` starts in the rows
    left: int = 0


@dataclass
class Collection(TextFile):
    of_glyphs = True
    unfolded: int = 0  # cells, so far

    def tile_info(self, value: int) -> TileInfo:
        glyph = chr(value)
        return TileInfo("glyph", glyph=glyph, names=(SOKOBAN_NAMES[glyph],) if glyph in SOKOBAN_NAMES else ())

    def values(self) -> Sequence[int]:
        return list(map(ord, SOKOBAN_NAMES))

    def place(self, stored: StoredMap, y: int, x: int) -> str:
        return f"{self.path}, the level on line {stored.line}, cell {x},{y}"

    def room(self) -> int:
        """How many more cells the file may unfold to."""
        return MAX_LAYER_CELLS + CELLS_A_CHARACTER * len(self.content) - self.unfolded

    def too_large(self, line: int) -> FileError:
        return FileError(f"{self.path}, line {line}: the levels unfold to far more cells than the file has characters")

    def board(self, rows: Sequence[str], line: int) -> Board:
        width = max(map(len, rows))
        check_size(self.path, width, len(rows))
        self.unfolded += width * len(rows)
        if self.room() < 0:
            raise self.too_large(line)
        return read_board(rows, width)


def read_board(rows: Sequence[str], width: int) -> Board:
    """The outside of a closed level becomes wall."""
    symbols = _symbols(rows, width)
    values = _grid(symbols, len(rows))
    if not (symbols[:width] + symbols[-width:] + symbols[::width] + symbols[width - 1 :: width]).strip("#?"):
        return Board(values, closed=True)
    outside = _outside(values)
    if outside is None:
        return Board(values, closed=False)
    ys, xs = np.flatnonzero(~outside.all(1)), np.flatnonzero(~outside.all(0))
    walled = np.where(outside, WALL, values)[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]
    return Board(walled, closed=True, top=int(ys[0]), left=int(xs[0]))


def redrawn_rows(rows: Sequence[str], values: Array) -> list[str]:
    """The rows with new values, in the board's own spelling. The outside stays blank where the level stays closed."""
    width = max(map(len, rows))
    board, old = read_board(rows, width), _grid(_symbols(rows, width), len(rows))
    window = np.s_[board.top : board.top + values.shape[0], board.left : board.left + values.shape[1]]
    changed, is_wall, new = np.zeros(old.shape, bool), np.zeros(old.shape, bool), old.copy()
    changed[window], is_wall[window] = values != board.values, values == WALL
    new[changed] = values[changed[window]]
    new[is_wall & around(changed & ~is_wall)] = WALL
    outside = _outside(new)
    new[is_wall if outside is None else is_wall & ~outside] = WALL

    floor_cells = np.argwhere(board.values == FLOOR) + np.array([board.top, board.left])
    floors = Counter(rows[y][x] for y, x in floor_cells.tolist() if x < len(rows[y]))
    floor = max(floors, key=floors.__getitem__, default=" ")
    in_letters = any(letter in row for row in rows for letter in LETTERS)
    redrawn = list(rows)
    for y, changes in changes_by_row(old, new).items():
        cells = list(rows[y].ljust(max(changes) + 1, floor))
        for x, value in changes.items():
            symbol = floor if value == FLOOR else chr(value)
            cells[x] = symbol.translate(TO_LETTERS) if in_letters else symbol
        redrawn[y] = _readable("".join(cells))
    return redrawn


def _readable(row: str) -> str:
    """A row that has no wall at its ends must not look like a note or a blank line."""
    if WALLED.fullmatch(row):
        return row
    return row.translate(FROM_LETTERS) if row.strip() else "-" * len(row)


def _symbols(rows: Sequence[str], width: int) -> str:
    """All the cells in the seven usual symbols, with short rows filled."""
    symbols = "".join(rows)
    if len(symbols) != width * len(rows):
        symbols = "".join([row.ljust(width) for row in rows])
    return symbols if USUAL.fullmatch(symbols) else symbols.translate(TO_SYMBOLS)


def _grid(symbols: str, height: int) -> Array:
    return np.ndarray((height, len(symbols) // height), np.uint8, symbols.encode("ascii"))


def _outside(values: Array) -> Array | None:
    """The blank cells outside the walls, or None if the level is open. Boxes and goals out there are ornaments."""
    passable = (values != WALL) & (values != ord("*")) & (values != ord("?"))
    reached = (components(np.pad(passable, 1, constant_values=True)) == 0)[1:-1, 1:-1]
    players = (values == ord("@")) | (values == ord("+"))
    must_be_inside = players if players.any() else values != FLOOR
    if (reached & must_be_inside).any() or (reached | (values == WALL)).all():
        return None
    blank: Array = reached & (values == FLOOR)
    return blank
