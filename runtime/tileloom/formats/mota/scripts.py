"""Scripts that assign one object: reading it, and changing one list in it without touching anything else."""

import json
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.files import read_bytes, read_text
from tileloom.formats.contents import too_deep
from tileloom.maps import Array

Json = dict[str, Any]
MAX_LOOSE_CHARACTERS = 2**19  # of a file that is not strict JSON, whose parser is slow
ASSIGNMENT = re.compile(r"=\s*+(?=\{)")
STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
COMMENT = re.compile(rf"({STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
TOKEN = re.compile(rf"{STRING}|[\w$]+|[][{{}}:]", re.DOTALL)


class Script:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, read_text(path)
        self.newline = "\r\n" if "\r\n" in self.text else "\n"
        # The text with its comments blanked, so that a place in one is the same place in the other.
        self._code = COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), self.text)
        if not (assignment := ASSIGNMENT.search(self._code)):
            raise FileError(f"{path} is not a mota-js file: it assigns no object")
        self._start = assignment.end()
        self.data = self._parse()

    def with_list(self, key: str, source: str) -> bytes:
        """The file with other source text for one of the object's lists."""
        opening, *_, closing = self._tokens_of([key])
        return self._spliced(opening.start(), closing.end(), source.replace("\n", self.newline))

    def with_items(self, keys: list[str], place: int, items: list[str]) -> bytes:
        """The file with more strings in a list of strings, after the one at `place` and laid out as that one is."""
        before = self._tokens_of(keys)[place + 1]
        indent = self.text[: before.start()].rpartition("\n")[2]
        gap = " " if indent.strip() else self.newline + indent
        return self._spliced(before.end(), before.end(), "".join(f",{gap}{literal(item)}" for item in items))

    def _parse(self) -> Json:
        """It may have comments and trailing commas."""
        body = "\n" * self._code.count("\n", 0, self._start) + self._code[self._start : self._code.rfind("}") + 1]
        try:
            try:
                return json.loads(body)
            except json.JSONDecodeError:
                import json5

                if len(body) > MAX_LOOSE_CHARACTERS:
                    limit = f"{MAX_LOOSE_CHARACTERS:,} characters"
                    raise FileError(f"{self.path} is over {limit}, so it must be JSON with no last commas") from None
                return json5.loads(body)
        except RecursionError:
            raise too_deep(self.path) from None
        except ValueError as error:
            raise FileError(f"{self.path} is not plain data: {str(error).replace('<string>:', 'line ')}") from None

    def _tokens_of(self, keys: list[str]) -> list[re.Match[str]]:
        """Of the list at those keys, with its brackets. As in JavaScript, the last of two equal keys counts."""
        found: list[re.Match[str]] = []
        inside: list[str] = []  # the key of each open bracket
        previous = key = ""
        for token in TOKEN.finditer(self._code, self._start):
            if token[0] in "[{":
                inside.append(key if previous == ":" else "")
                found = [] if inside[1:] == keys else found
            if inside[1 : len(keys) + 1] == keys:
                found.append(token)
            if token[0] in "]}":
                inside.pop()
            key, previous = previous.strip("\"'") if token[0] == ":" else key, token[0]
        if not found:
            raise FileError(f"{self.path} has no plainly written list {'.'.join(keys)}")
        return found

    def _spliced(self, start: int, end: int, source: str) -> bytes:
        mark = BOM_UTF8 if read_bytes(self.path).startswith(BOM_UTF8) else b""
        return mark + (self.text[:start] + source + self.text[end:]).encode()


def literal(value: object) -> str:
    """JavaScript for a value. Text stays text, whatever it holds."""
    source = json.dumps(value, ensure_ascii=False)
    return re.sub("[<\u2028\u2029\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", source)


def grid_source(numbers: Array) -> str:
    """Laid out as the mota-js editor does."""
    return "[\n" + ",\n".join(f"    [{','.join(f'{n:3}' for n in row)}]" for row in numbers.tolist()) + "\n]"
