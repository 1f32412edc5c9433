"""Scripts that assign one object: reading it, and changing one list in it without touching anything else."""

import json
import re
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.files import read_bytes
from tileloom.formats.contents import too_deep
from tileloom.formats.splicing import Edit, spliced
from tileloom.maps import Array

Json = dict[str, Any]
MAX_LOOSE_CHARACTERS = 2**19  # of a file that is not strict JSON, whose parser is slow
ASSIGNMENT = re.compile(r"=\s*+(?=\{)")
STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
COMMENT = re.compile(rf"({STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
TOKEN = re.compile(rf"{STRING}|[\w$.]+|[][{{}}:]", re.DOTALL)


class Script:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = read_bytes(path).decode()  # with its byte order mark, if any, so that it is written back
        except UnicodeDecodeError:
            raise FileError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        self.newline = "\r\n" if "\r\n" in self.text else "\n"
        # The text with its comments blanked, so that a place in one is the same place in the other.
        self._code = COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), self.text)
        if not (assignment := ASSIGNMENT.search(self._code)):
            raise FileError(f"{path} is not a mota-js file: it assigns no object")
        self._start = assignment.end()
        self.data = self._parse()

    def with_grid(self, key: str, numbers: Array) -> bytes:
        """The file with new numbers in one of the object's lists of rows. Its layout and comments stay."""
        cells = [token for token in self._tokens_of([key]) if token[0] not in ("[", "]")]
        if len(cells) != numbers.size:
            raise FileError(f"{self.path} has a {key} that is not written as plain numbers")
        old_numbers = [int(number) for row in self.data[key] for number in row]
        edits = []
        for token, old, number in zip(cells, old_numbers, numbers.ravel().tolist(), strict=True):
            if number != old:
                start = token.start()
                while self.text[start - 1] == " ":  # the spaces before it give or take room, so columns stay in line
                    start -= 1
                edits.append(Edit(start, token.end(), str(number).rjust(token.end() - start)))
        return spliced(self.text, edits).encode()

    def with_items(self, keys: list[str], place: int, items: list[str]) -> bytes:
        """The file with more strings in a list of strings, after the one at `place` and laid out as that one is."""
        before = self._tokens_of(keys)[place + 1]
        indent = self.text[: before.start()].rpartition("\n")[2]
        gap = " " if indent.strip() else self.newline + indent
        added = "".join(f",{gap}{literal(item)}" for item in items)
        return spliced(self.text, [Edit(before.end(), before.end(), added)]).encode()

    def _parse(self) -> Json:
        """It may have comments and trailing commas."""
        body = "\n" * self._code.count("\n", 0, self._start) + self._code[self._start : self._code.rfind("}") + 1]
        try:
            return self._decode(body)
        except RecursionError:
            raise too_deep(self.path) from None
        except ValueError as error:
            raise FileError(f"{self.path} is not plain data: {str(error).replace('<string>:', 'line ')}") from None

    def _decode(self, body: str) -> Json:
        try:
            return json.loads(body)
        except json.JSONDecodeError:
            import json5

            if len(body) > MAX_LOOSE_CHARACTERS:
                limit = f"{MAX_LOOSE_CHARACTERS:,} characters"
                raise FileError(f"{self.path} is over {limit}, so it must be JSON with no last commas") from None
            return json5.loads(body)

    def _tokens_of(self, keys: list[str]) -> list[re.Match[str]]:
        """Of the list at those keys, with its brackets. As in JavaScript, the last of two equal keys counts."""
        found: list[re.Match[str]] = []
        inside: list[str] = []  # the key of each open bracket
        previous = key = ""
        for token in TOKEN.finditer(self._code, self._start):
            if token[0] in "[{":
                inside.append(key if previous == ":" else "")
                if inside[1:] == keys:
                    found = []
            if inside[1 : len(keys) + 1] == keys:
                found.append(token)
            if token[0] in "]}":
                inside.pop()
                if not inside:
                    break
            if token[0] == ":":
                key = previous.strip("\"'")
            previous = token[0]
        if not found:
            raise FileError(f"{self.path} has no plainly written list {'.'.join(keys)}")
        return found


def literal(value: object) -> str:
    """JavaScript for a value. Text stays text, whatever it holds."""
    source = json.dumps(value, ensure_ascii=False)
    return re.sub("[<\u2028\u2029\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", source)


def grid_source(numbers: Array) -> str:
    """Laid out as the mota-js editor does."""
    return "[\n" + ",\n".join(f"    [{','.join(f'{n:3}' for n in row)}]" for row in numbers.tolist()) + "\n]"
