"""Sokoban's SLC: XML in which each <Level> has an <L> for each row."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from tileloom.errors import FileError
from tileloom.formats.contents import StoredMap
from tileloom.formats.plain import NOT_UTF8
from tileloom.formats.sokoban.boards import LETTERS, SYMBOLS, Collection, redrawn_rows
from tileloom.formats.splicing import Edit
from tileloom.maps import Array


class Level(NamedTuple):
    name: str
    line: int
    rows: list[str]
    spans: list[tuple[int, int]]  # for each row, the byte of its start tag and that of its end tag


class SlcFile(Collection):
    def edits(self, stored: StoredMap, values: Array) -> Iterator[Edit[str]]:
        data = _encoded(self.content)
        level = _levels(self.path, data)[stored.position]
        for old, new, (start, end) in zip(level.rows, redrawn_rows(level.rows, values), level.spans, strict=True):
            if new == old:
                continue
            tag_end = data.index(b">", start) + 1
            if data[:tag_end].endswith(b"/>"):
                yield Edit(len(data[: tag_end - 2].decode()), len(data[:tag_end].decode()), f">{new}</L>")
            else:
                yield Edit(len(data[:tag_end].decode()), len(data[:end].decode()), new)


def parse(content: str, path: Path) -> SlcFile:
    file = SlcFile(path, content=content)
    file.suffixes = (".slc", path.suffix.lower())
    for position, level in enumerate(_levels(path, _encoded(content))):
        if not any(level.rows):
            raise FileError(f"{path}, line {level.line}: this <Level> has no rows")
        if strange := "".join(level.rows).strip(SYMBOLS + LETTERS):
            raise FileError(f"{path}, the level on line {level.line}: {strange[0]!r} is no Sokoban symbol")
        file.maps.append(StoredMap(file.board(level.rows, level.line).values, level.name, level.line, position))
    return file


def _encoded(content: str) -> bytes:
    """Boards are ASCII, so whatever encoding the file declares, a byte that is not UTF-8 can be any one character."""
    return NOT_UTF8.sub("\N{REPLACEMENT CHARACTER}", content).encode()


def _levels(path: Path, data: bytes) -> list[Level]:
    parser = expat.ParserCreate("utf-8")
    levels: list[Level] = []
    text: list[str] = []
    row_start = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row_start
        text.clear()
        if tag == "Level":
            levels.append(Level(attributes.get("Id", ""), parser.CurrentLineNumber, [], []))
        row_start = parser.CurrentByteIndex

    def end(tag: str) -> None:
        if tag == "L" and levels:
            levels[-1].rows.append("".join(text).strip("\r\n\t"))
            levels[-1].spans.append((row_start, parser.CurrentByteIndex))

    def refuse_entity(*_: object) -> None:
        raise FileError(f"{path} defines XML entities, which are refused")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise FileError(f"{path} is not valid XML: {error}") from None
    return levels
