"""Sokoban collections as text, by the SOK format, which includes XSB: a line that is no board row is a note."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_LAYER_CELLS, StoredMap
from tileloom.formats.extensions import TEXT_SUFFIXES
from tileloom.formats.plain import line_starts, lines_of, refuse_row_numbers
from tileloom.formats.sokoban.boards import (
    FLOORS,
    LETTERS,
    SYMBOLS,
    WALLED,
    Board,
    Collection,
    read_board,
    redrawn_rows,
)
from tileloom.formats.sokoban.run_lengths import compress, expand
from tileloom.formats.splicing import Edit
from tileloom.maps import Array

CODED = SYMBOLS + LETTERS + "0123456789()|"
SYMBOL_SET = frozenset(SYMBOLS)
PLAYER = re.compile("[@+pP]")
HAS_WALL = re.compile(r"[#*]|BB")  # a title may be 2B
EMPTY_ROW = re.compile(r"[1-9]\d?[-_]\|?")
TRAILING = "\t\x1a"  # DOS ends a file with the second
MIN_ROWS = 3
SAMPLE_BOARDS, SAMPLE_CHARACTERS = 9, 2**16  # how much of a file decides whether it is of Sokoban


class Block(NamedTuple):
    """Lines that are board rows."""

    start: int  # the index of the first
    end: int
    rows: list[str]  # with run lengths expanded


class SokFile(Collection):
    def edits(self, stored: StoredMap, values: Array) -> Iterator[Edit[str]]:
        lines, starts = lines_of(self.content), line_starts(self.content)
        indices = range(stored.line - 1, stored.position)
        old = [_rows_in(lines[index], MAX_LAYER_CELLS) for index in indices]
        new = iter(redrawn_rows([row for rows in old for row in rows], values))
        has_counts = any(character.isdigit() for index in indices for character in lines[index])
        for index, old_rows in zip(indices, old, strict=True):
            new_rows = list(islice(new, len(old_rows)))
            if new_rows != old_rows:
                line = _trimmed(lines[index])
                yield Edit(starts[index], starts[index] + len(line), _respelled(line, old_rows, new_rows, has_counts))


def is_collection(content: str, path: Path) -> bool:
    """Whether most of the first boards have a player, and as many goals as boxes."""
    sample = content[:SAMPLE_CHARACTERS]
    if "#" not in sample or not PLAYER.search(sample):
        return False
    file = SokFile(path, content=sample)
    try:
        blocks = list(islice((block for block in _blocks(file, lines_of(sample)) if _has_piece(block)), SAMPLE_BOARDS))
    except FileError:
        return False
    sound = 0
    for block in blocks:
        cells = "".join(block.rows)
        loose_boxes, free_goals = _count(cells, "$b"), _count(cells, ".+P")
        if _count(cells, "@+pP") and _count(cells, "$b*B") and loose_boxes == free_goals:
            sound += 1
    return 2 * sound > len(blocks)


def parse(content: str, path: Path) -> SokFile:
    """A map's `position` is the index of the line after it."""
    file, lines = SokFile(path, content=content), lines_of(content)
    file.suffixes = (*TEXT_SUFFIXES, path.suffix.lower())
    blocks = list(_blocks(file, lines))
    for index, block in enumerate(blocks):
        line = block.start + 1
        if len(block.rows) < MIN_ROWS and not _has_piece(block):
            continue  # a rule across the page
        if lines[block.start][0] != "#":
            refuse_row_numbers(path, lines[block.start : block.end], line)
        board = file.board(block.rows, line)
        if not board.closed:
            _refuse_mistyped_row(path, lines, block)
            _refuse_cut(file, lines, blocks[max(index - 1, 0) : index + 2], board)
        if len(block.rows) == 1:
            raise FileError(f"{path}, line {line}: a level of one row; remove the blank lines inside levels")
        file.maps.append(StoredMap(board.values, "", line, block.end))
    return file


def _trimmed(line: str) -> str:
    """Spaces at the end of a line are cells only in a plain row."""
    line = line.rstrip(TRAILING)
    return line.rstrip() if line.strip(SYMBOLS + "\t") else line


def _rows_in(line: str, limit: int) -> list[str]:
    """The board rows on a line: none if it is a note, and several if it has `|` between them."""
    line = _trimmed(line).expandtabs()
    if not line.strip(SYMBOLS):
        return [line] if line else []
    if line.strip(CODED) or not (HAS_WALL.search(line) or EMPTY_ROW.fullmatch(line)):
        return []
    expanded = expand(line, limit)
    rows = expanded.removesuffix("|").split("|") if expanded else []
    return rows if "|" in line or EMPTY_ROW.fullmatch(line) or any(map(WALLED.fullmatch, rows)) else []


def _blocks(file: SokFile, lines: list[str]) -> Iterator[Block]:
    commented = _commented(lines) if "comment" in file.content.lower() else set()
    run: list[list[str]] = []
    for index, line in enumerate([*lines, ""]):
        is_blank = line.isspace()
        if line and not is_blank and SYMBOL_SET.issuperset(line):
            rows = [line]
        elif is_blank:  # a row only where it squares a board off
            beside = run[-1][-1] if run else "".join(lines[index + 1 : index + 2])
            rows = [line] if len(beside) == len(line) and not line.strip(" ") else []
        else:
            rows = _unfolded(file, line, index + 1) if line and line[0] != ";" else []
        if rows and index not in commented:
            run.append(rows)
        elif run:
            yield from _boards_in(run, index - len(run))
            run = []


def _unfolded(file: SokFile, line: str, number: int) -> list[str]:
    try:
        rows = _rows_in(line, min(file.room(), MAX_LAYER_CELLS))
    except OverflowError:
        raise file.too_large(number) from None
    file.unfolded += sum(map(len, rows)) + len(rows)
    return rows


def _commented(lines: list[str]) -> set[int]:
    """The lines from `Comment:` to `Comment-End:`, which may show positions of a level."""
    commented: set[int] = set()
    start = None
    for index, line in enumerate(lines):
        key = line.strip().lower().replace("_", "-")
        if key.startswith("comment:"):
            start = index if key == "comment:" else None
        elif key.startswith("comment-end") and start is not None:
            commented.update(range(start, index))
            start = None
    return commented


def _boards_in(run: list[list[str]], start: int) -> Iterator[Block]:
    """An empty row is inside a level, unless there are players on both sides. A whole level may be on one line."""
    rows = list(chain.from_iterable(run))
    if rows[0][:1] == rows[-1][:1] == "#" and len(PLAYER.findall("".join(rows))) < 2:
        yield Block(start, start + len(run), rows)
        return
    has_player = [bool(PLAYER.search("".join(line))) for line in run]
    cuts, players_left, player_seen = [0], sum(has_player), False
    for index, line in enumerate(run):
        is_empty = not "".join(line).strip(FLOORS)
        is_level = has_player[index] and len(line) >= MIN_ROWS
        if player_seen and players_left and (is_empty or is_level):
            cuts.append(index)
            player_seen = False
        if has_player[index]:
            players_left, player_seen = players_left - 1, True
    for first, end in pairwise([*cuts, len(run)]):
        while end - first > 1 and _is_ornament(run[first], run[first + 1][0]):
            first += 1
        while end - first > 1 and _is_ornament(run[end - 1], run[end - 2][-1]):
            end -= 1
        rows = [row for line in run[first:end] for row in line]
        if any("#" in row or "?" in row for row in rows):
            yield Block(start + first, start + end, rows)


def _is_ornament(line: list[str], neighbour: str) -> bool:
    """Whether a line at a board's edge, such as `...`, only looks like a row."""
    return len(line) == 1 and not HAS_WALL.search(line[0]) and len(line[0]) != len(neighbour)


def _count(cells: str, symbols: str) -> int:
    return sum(map(cells.count, symbols))


def _has_piece(block: Block) -> bool:
    return any(symbol in row for row in block.rows for symbol in "$b.@+pP")


def _refuse_mistyped_row(path: Path, lines: list[str], block: Block) -> None:
    """Beside an open level, a note that starts with a wall or is as long as a row is more likely the missing row."""
    for index, neighbour in (block.start - 1, block.rows[0]), (block.end, block.rows[-1]):
        line = lines[index].rstrip() if 0 <= index < len(lines) else ""
        is_one_word = abs(len(line) - len(neighbour)) < 2 and not set(line.strip()) & set(" :;")
        if line.strip(SYMBOLS) and (line.lstrip(FLOORS + "\t").startswith("#") or is_one_word):
            strange = (line.strip(CODED + "\t") or line.strip(SYMBOLS))[0]
            raise FileError(
                f"{path}, line {index + 1}, column {line.index(strange) + 1}: {strange!r} is no Sokoban symbol, and "
                "the level is open without this line; correct it, or start it with ; if it is a note"
            )


def _refuse_cut(file: SokFile, lines: list[str], blocks: list[Block], board: Board) -> None:
    """An open level that the rows beyond a blank line would close."""
    for above, below in pairwise(blocks):
        rows = above.rows + below.rows
        if "".join(lines[above.end : below.start]).strip() or _count("".join(rows), "@+pP") > 1:
            continue
        width = max(map(len, rows))
        if len(rows) * width <= 4 * board.values.size + 1024 and read_board(rows, width).closed:
            raise FileError(f"{file.path}, line {above.end + 1}: this blank line cuts a level in two; remove it")


def _respelled(line: str, old_rows: list[str], new_rows: list[str], has_counts: bool) -> str:
    """A line with new rows. Those that are unchanged stay as they were written."""
    parts = line.split("|")
    if [expand(part.expandtabs(), MAX_LAYER_CELLS) for part in parts[: len(old_rows)]] != old_rows:
        parts = list(map(compress, old_rows))  # a group in brackets spans rows
    for index, (old, new) in enumerate(zip(old_rows, new_rows, strict=True)):
        if new == old:
            continue
        indent = parts[index][: parts[index].rfind("\t") + 1]
        if not new.startswith(indent.expandtabs()):
            indent = ""
        row = new[len(indent.expandtabs()) :]
        parts[index] = indent + (compress(row) if has_counts and WALLED.fullmatch(row) else row)
    return "|".join(parts)
