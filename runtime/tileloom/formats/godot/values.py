"""The values of Godot's text format: strings, numbers, lists, and constructors such as `Vector2(1, 2)`."""

import math
import re
from typing import Any, NamedTuple

from tileloom.formats.contents import MAX_NESTING

STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
TOKEN = re.compile(rf'(?:[\s,:]++|;[^\n]*+)*+([&^@]?{STRING}|[][(){{}}]|[^][(){{}}\s,:;"]++)')
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U0[0-9a-fA-F]{5}|.)", re.DOTALL)
ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
CLOSING = {"[": "]", "(": ")", "{": "}"}
CONSTANTS = {"true": True, "false": False, "null": None}


class Call(NamedTuple):
    name: str
    arguments: list[Any]


def parse_value(text: str, start: int = 0, depth: int = 0) -> tuple[Any, int]:
    """A value, and where it ends. A dictionary comes as a list of its keys and values. Raises ValueError."""
    if depth > MAX_NESTING:
        raise ValueError(f"a value is nested deeper than the limit of {MAX_NESTING} levels")
    token, end = _token(text, start)
    if token.endswith('"'):
        return unquoted(token.lstrip("&^@")), end
    if token in CLOSING:
        return _members(text, end, CLOSING[token], depth)
    if token in CLOSING.values():
        raise ValueError(f"a value is missing before {token}")
    if token in ("Array", "Dictionary") and text.startswith("[", end):
        _, end = _members(text, end + 1, "]", depth)  # the type of its members
    if text.startswith("(", end):
        arguments, end = _members(text, end + 1, ")", depth)
        return Call(token, arguments), end
    if token in CONSTANTS:
        return CONSTANTS[token], end
    if re.fullmatch(r"-?[0-9]+", token):
        return int(token), end
    try:
        return float(token), end
    except ValueError:
        return Call(token, []), end  # a bare name, such as a class


def numbers_of(value: Any) -> list[float]:
    """The parts of a vector, a colour, a rectangle or a packed array."""
    if not isinstance(value, Call):
        raise ValueError(f"{value!r} stands where a vector should")
    if not all(isinstance(part, int | float) and math.isfinite(part) for part in value.arguments):
        raise ValueError(f"a {value.name} holds something other than numbers")
    return value.arguments


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(token: str) -> str:
    return ESCAPE.sub(_unescaped, token[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else ESCAPED.get(code, code)


def _token(text: str, start: int) -> tuple[str, int]:
    found = TOKEN.match(text, start)
    if not found:
        raise ValueError("a value is cut short")
    return found[1], found.end()


def _members(text: str, position: int, closing: str, depth: int) -> tuple[list[Any], int]:
    members: list[Any] = []
    while True:
        token, end = _token(text, position)
        if token == closing:
            return members, end
        member, position = parse_value(text, position, depth + 1)
        members.append(member)
