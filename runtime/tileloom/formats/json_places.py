"""Where a value is in the text of valid JSON, which the `json` module does not tell."""

import json
import re
from collections.abc import Iterable

from tileloom.formats.splicing import Span

Key = str | int
BETWEEN = re.compile(r"[\ufeff\s,:]*")
CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


def find(text: str, keys: Iterable[Key]) -> int:
    """The start of the value that the keys and indices lead to."""
    start = _next_token(text, 0)
    for key in keys:
        start, _ = members(text, start)[key]
    return start


def members(text: str, start: int) -> dict[Key, Span]:
    """The values of the object or list at `start`, or the characters of the string there."""
    decode = json.JSONDecoder().raw_decode
    if text[start] == '"':
        _, end = decode(text, start)
        return dict(enumerate(character.span() for character in CHARACTER.finditer(text, start + 1, end - 1)))
    spans: dict[Key, Span] = {}
    position = _next_token(text, start + 1)
    while text[position] not in "]}":
        key = len(spans)
        if text[start] == "{":
            key, end = decode(text, position)
            position = _next_token(text, end)
        _, end = decode(text, position)
        spans[key] = position, end
        position = _next_token(text, end)
    return spans


def _next_token(text: str, position: int) -> int:
    between = BETWEEN.match(text, position)
    return between.end() if between else position
