"""A .tscn or .tres file as sections of properties, each with its place in the text. Values are parsed on demand."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tileloom.errors import FileError
from tileloom.files import read_bytes
from tileloom.formats.godot.values import STRING, numbers_of, parse_value, unquoted

BINARY_MARKS = (b"RSRC", b"RSCC")
FORMATS = (3, 4)  # those of Godot 4
MAX_ENTRIES = 1_000_000  # sections and properties in one file

GAP = re.compile(r"(?:[\s\ufeff]++|;[^\n]*+)*+")
TAG = re.compile(r"\[\s*(\w+)")
TAG_END = re.compile(r"\s*\]")
ATTRIBUTE = re.compile(r"\s*+(\w++)\s*=")
KEY = re.compile(rf'({STRING}|[^][\s=";]++)[ \t]*=\s*')
LANDMARK = re.compile(rf'{STRING}|;[^\n]*|[][(){{}}"\r\n]|\Z')


class Span(NamedTuple):
    start: int
    end: int


@dataclass(eq=False)
class Section:
    document: "Document"
    tag: str
    attributes: dict[str, Any] = field(default_factory=dict)
    attribute_spans: dict[str, Span] = field(default_factory=dict)  # with the name, and the space before it
    properties: dict[str, Span] = field(default_factory=dict)  # of the values
    header_end: int = 0
    end: int = 0

    @property
    def type(self) -> str:
        return str(self.attributes.get("type", ""))

    def text(self, key: str) -> str:
        start, end = self.properties[key]
        return self.document.text[start:end]

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self.properties:
            return default
        try:
            return parse_value(self.text(key))[0]
        except ValueError as error:
            raise self.fault(key, str(error)) from None

    def numbers(self, key: str, *default: float) -> list[float]:
        """A vector, with as many parts as the default if there is one."""
        if key not in self.properties:
            return list(default)
        try:
            numbers = numbers_of(self.get(key))
        except ValueError as error:
            raise self.fault(key, str(error)) from None
        if default and len(numbers) != len(default):
            raise self.fault(key, f"it should hold {len(default)} numbers")
        return numbers

    def pair(self, key: str, x: int, y: int) -> tuple[int, int]:
        first, second = self.numbers(key, x, y)
        return int(first), int(second)

    def fault(self, key: str, cause: str) -> FileError:
        return self.document.fault(self.properties[key].start, f"{key} is not valid: {cause[:120]}")


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        self.sections: list[Section] = []
        self._parse()
        self.header = self.sections[0]
        self.resources = {
            (section.tag, str(section.attributes.get("id"))): section
            for section in self.sections
            if section.tag in ("ext_resource", "sub_resource")
        }

    def tagged(self, tag: str) -> list[Section]:
        return [section for section in self.sections if section.tag == tag]

    def fault(self, position: int, cause: str) -> FileError:
        line = self.text.count("\n", 0, position) + 1
        return FileError(f"{self.path}, line {line}: {cause}")

    def _parse(self) -> None:
        position = self._after_gap(0)
        if not self.text.startswith(("[gd_scene", "[gd_resource"), position):
            raise FileError(f"{self.path} is not a Godot scene or resource: it does not start with [gd_scene")
        for _ in range(MAX_ENTRIES):
            try:
                end = self._read_header(position) if self.text[position] == "[" else self._read_property(position)
            except ValueError as error:
                raise self.fault(position, f"this is not valid in a Godot file: {str(error)[:120]}") from None
            self.sections[-1].end = end
            position = self._after_gap(end)
            if position == len(self.text):
                return
        raise FileError(f"{self.path} has more than the limit of {MAX_ENTRIES:,} properties; split it")

    def _after_gap(self, position: int) -> int:
        gap = GAP.match(self.text, position)
        return gap.end() if gap else position

    def _read_header(self, position: int) -> int:
        tag = TAG.match(self.text, position)
        if not tag:
            raise ValueError("a section has no name")
        section = Section(self, tag[1])
        position = tag.end()
        while attribute := ATTRIBUTE.match(self.text, position):
            section.attributes[attribute[1]], position = parse_value(self.text, attribute.end())
            section.attribute_spans[attribute[1]] = Span(attribute.start(), position)
        closing = TAG_END.match(self.text, position)
        if not closing:
            raise ValueError("a section's heading lacks its ]")
        section.header_end = closing.end()
        if not self.sections:
            self._check_version(section.attributes.get("format", FORMATS[0]))
        self.sections.append(section)
        return section.header_end

    def _check_version(self, version: object) -> None:
        if version in (1, 2):
            raise FileError(f"{self.path} is from Godot 3 or earlier; open the project in Godot 4 and save it again")
        if version not in FORMATS:
            raise FileError(f"{self.path} has format {version}, and only those of Godot 4 (3 and 4) can be read")

    def _read_property(self, position: int) -> int:
        key = KEY.match(self.text, position)
        if not key:
            raise ValueError("expected NAME = VALUE or a [section]")
        start = key.end()
        end = start + len(self.text[start : self._value_end(start)].rstrip())
        name = unquoted(key[1]) if key[1].startswith('"') else key[1]
        self.sections[-1].properties[name] = Span(start, end)
        return end

    def _value_end(self, start: int) -> int:
        """The first end of a line that is outside all strings and brackets."""
        depth = 0
        for landmark in LANDMARK.finditer(self.text, start):
            mark = landmark[0]
            if mark == '"':
                raise ValueError("a string is never closed")
            if mark in ("[", "(", "{"):
                depth += 1
            elif mark in ("]", ")", "}"):
                depth -= 1
            elif depth == 0 and not mark.startswith('"'):
                return landmark.start()
        raise ValueError("a value's brackets do not match")


def read_document(path: Path) -> Document:
    return _parsed(path, read_bytes(path))


@lru_cache(16)  # the scenes of a project share their tile sets and base scenes
def _parsed(path: Path, data: bytes) -> Document:
    if data.startswith(BINARY_MARKS) or path.suffix.lower() in (".scn", ".res"):
        raise FileError(f"{path} is a binary Godot file; in Godot, save a scene as .tscn and a tile set as .tres")
    try:
        return Document(path, data.decode())  # a byte order mark stays, to be written back
    except UnicodeDecodeError:
        raise FileError(f"{path} is not UTF-8 text; save it as UTF-8") from None
