"""Which lines of a text file are a map's rows, where no format says so. A doubtful line is a row, and so an error."""

import re
from itertools import groupby
from pathlib import Path

from tileloom.errors import FileError

WORDS = re.compile(r"[^\W\d_]{2}[:,.]? +\w|[^\W\d_]{2}:|[A-Z][a-z]{2,12}[-_#]?\d")
RULE = re.compile(r"\s*+([-=_~*+])\1{2,}+\s*")  # a line across the page
STRETCH = re.compile(r"(\S)\1\1")  # which rows have, and words do not


def find_rows(lines: list[str], glyphs: set[str]) -> list[bool]:
    """What is no row is a blank, a comment, a rule or a title."""
    widths = [-9, *(len(line) or -9 for line in lines), -9]
    return [
        _is_row(line, glyphs, above, below) if line else False
        for line, above, below in zip(lines, widths, widths[2:], strict=False)
    ]


def guess_glyphs(path: Path, lines: list[str]) -> set[str]:
    """The glyphs of lines that are surely rows: three in a row that are equally long, or any with no word in it."""
    rules = {index: found[1] for index, found in enumerate(map(RULE.fullmatch, lines)) if found}
    if dividers := _dividers(path, lines, rules):
        lines = ["" if rules.get(index) in dividers else line for index, line in enumerate(lines)]
    rows = [line for line in lines if line[:1] != ";"]
    sure = [row for row in rows if "#" in row and row.strip()[0] == row.strip()[-1] == "#" and not WORDS.search(row)]
    for _, run in groupby(rows, lambda row: len(row.strip())):
        if len(alike := list(run)) >= 3 and not all(map(_is_prose, alike)):
            inner = set("".join(alike[1:-1]))  # a title above or below may happen to be as long
            titles = [row for row in (alike[0], alike[-1]) if WORDS.search(row) and _mostly_strange(row, inner)]
            sure += [row for row in alike if row not in titles]
    glyphs = set("".join(row.strip() for row in sure))
    for _, run in groupby(rows, len):  # spaces at the ends count where they square a map off
        if len(alike := list(run)) >= 3 and len({len(row.strip()) for row in alike}) > 1:
            glyphs.update(*alike)
    if not glyphs:
        glyphs.update(*(row for row in rows if not re.search(r"[^\W\d_]", row) and row.strip()))
    return glyphs | {";"}


def _dividers(path: Path, lines: list[str], rules: dict[int, str]) -> set[str]:
    """The characters of rules that are as wide as a map and yet no part of it, as a sky or a river would be."""
    others = [line for index, line in enumerate(lines) if index not in rules] if rules else []
    mixed = {glyph for glyph in set(rules.values()) if any(glyph in line and not _is_text(line) for line in others)}
    dividers: set[str] = set()
    doubtful: dict[str, int] = {}  # the first such line of each character
    for index, character in rules.items():
        if character in mixed:
            continue
        above, below = (lines[other].strip() if 0 <= other < len(lines) else "" for other in (index - 1, index + 1))
        rows = [line for line in (above, below) if len(line) == len(lines[index].strip()) and not _is_text(line)]
        beside_walls = all(len(set(row)) == 1 and character not in row for row in rows)
        if rows and beside_walls and (len(rows) == 2 or character == "-" or _is_text(above)):
            dividers.add(character)
        elif len(rows) == 2 and character in "-=" and character not in above + below:
            doubtful.setdefault(character, index + 1)
    if unsettled := doubtful.keys() - dividers:
        character = min(unsettled)
        raise FileError(
            f"{path}, line {doubtful[character]}: this line may or may not end a map; "
            f"make it blank, or give --tiles with a tile for {character!r}"
        )
    return dividers


def _is_row(line: str, glyphs: set[str], above: int, below: int) -> bool:
    """`above` and `below` are the lengths of the lines beside it."""
    known = glyphs.issuperset(line)
    if line[0] == ";" or line.isspace():
        return known and len(line) in (above, below)
    if known:
        return True
    if RULE.fullmatch(line) or _is_prose(line):
        return False
    misfit = min(abs(len(line) - above), abs(len(line) - below))
    if WORDS.search(line):
        has_one_slip = misfit == 1 and sum(letter not in glyphs for letter in line) == 1
        return has_one_slip or (misfit == 0 and not _mostly_strange(line, glyphs))
    if misfit == 0 or not _mostly_strange(line, glyphs):
        return True
    return misfit <= 2 and " " not in line.strip() and bool(STRETCH.search(line))


def _is_text(line: str) -> bool:
    return line.startswith(";") or (not STRETCH.search(line) and bool(WORDS.search(line)))


def _is_prose(line: str) -> bool:
    """Several words, in more letters than a game has glyphs in one row."""
    return line.count(" ") > 2 and not STRETCH.search(line) and len(set(filter(str.islower, line))) > 9


def _mostly_strange(line: str, glyphs: set[str]) -> bool:
    letters = line.replace(" ", "")
    return 2 * sum(letter not in glyphs for letter in letters) >= len(letters)
