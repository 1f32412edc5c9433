"""Files that people edit as text. A redraw replaces the characters of the cells that changed, and no others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MapFile, StoredMap
from tileloom.formats.splicing import Edit, spliced
from tileloom.maps import Array

BOM = "\ufeff"
NOT_UTF8 = re.compile("[\ud800-\udfff]")  # what `surrogateescape` makes of a byte that is not UTF-8
NUMBER_PARTS = re.compile(r"[-+]?(?P<whole>\d+)(?:(?P<point>[.,])(?P<decimals>\d*))?(?:(?P<e>[eE]).*)?")
LEADING_NUMBER = re.compile(r"\s*(\d{1,6})\D")


class PlainFile(MapFile):
    """Unless it has a legend, it defines no tiles, and takes any of the tile set's glyphs or numbers."""

    of_glyphs = False  # whether its values are code points

    def values(self) -> Sequence[int]:
        return []


@dataclass
class TextFile(PlainFile):
    content: str = field(default="", repr=False)  # all of it, with its BOM, so that it encodes back to the same bytes

    def edits(self, stored: StoredMap, values: Array) -> Iterable[Edit[str]]:
        """What puts new values in one map. Only now are the cells' places worked out."""
        raise NotImplementedError

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        content = spliced(self.content, self.edits(stored, values))
        return {target: content.encode("utf-8", "surrogateescape")}


def lines_of(content: str) -> list[str]:
    return content.removeprefix(BOM).splitlines()


def line_starts(content: str) -> list[int]:
    """Where each of `lines_of(content)` starts."""
    body = content.removeprefix(BOM)
    return list(accumulate(map(len, body.splitlines(keepends=True)), initial=len(content) - len(body)))


def changes_by_row(old: Array, new: Array) -> dict[int, dict[int, int]]:
    """The new values by y and x."""
    changes: dict[int, dict[int, int]] = {}
    for (y, x), value in zip(np.argwhere(old != new).tolist(), new[old != new].tolist(), strict=True):
        changes.setdefault(y, {})[x] = value
    return changes


def code_points(rows: Sequence[str]) -> Array:
    return np.frombuffer("".join(rows).encode("utf-32-le"), "<i4").reshape(len(rows), -1)


def spelled_like(number: int, example: str) -> str:
    """A whole number in the form of another, such as 03, 3.0, 3,00 or 3.000e+00."""
    parts = NUMBER_PARTS.search(example)
    if not parts:
        return str(number)
    point, decimals = parts["point"] or "", len(parts["decimals"] or "")
    if parts["e"]:
        digits = len(str(abs(number)).rstrip("0"))
        return f"{number:.{max(decimals, digits - 1)}{parts['e']}}".replace(".", point or ".")
    width = len(parts["whole"]) if parts["whole"].startswith("0") else 0
    return str(number).zfill(width) + point + "0" * decimals


def refuse_row_numbers(path: Path, rows: Sequence[str], line: int) -> None:
    for y, row in enumerate(rows):
        found = LEADING_NUMBER.match(row)
        if not found or int(found[1]) not in (y, y + 1):
            return
    if len(rows) > 2 and len({LEADING_NUMBER.findall(row)[0] for row in rows}) == len(rows):
        raise FileError(f"{path}, line {line}: the rows of this map seem to start with their numbers; remove those")
