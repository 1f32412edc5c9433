"""An XML file as a tree that knows where each element lies among the file's bytes."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from tileloom.errors import FileError
from tileloom.files import read_bytes
from tileloom.formats.contents import MAX_NESTING, too_deep
from tileloom.formats.splicing import Edit, Span
from tileloom.formats.tiled.names import NOT_IN_XML

START_TAG = re.compile(r"""<[^\s/>]+(?:"[^"]*"|'[^']*'|[^"'>])*+>""")
ATTRIBUTE = re.compile(r"""\s([^\s=]+)\s*+=\s*("[^"]*"|'[^']*')""")
ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)
WIDE_ENCODINGS = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}  # by how they spell the root's first character


class XmlFile:
    def __init__(self, path: Path, tag: str) -> None:
        self.path, self.source = path, read_bytes(path)
        builder = _SpanBuilder(path)
        try:
            builder.parser.feed(self.source)
            self.root: Element = builder.parser.close()
        except DefusedXmlException:
            raise FileError(f"{path} defines XML entities, which Tiled never does and which are refused") from None
        except (ParseError, LookupError, ValueError) as error:
            raise FileError(f"{path} is not valid XML: {error}") from None
        if self.root.tag != tag:
            raise FileError(f"{path} is not a Tiled {tag}: it starts with <{self.root.tag}>")
        self.spans = builder.spans
        start = self.spans[self.root][0]
        self.encoding = WIDE_ENCODINGS.get(self.source[start : start + 2], builder.encoding)

    @property
    def newline(self) -> str:
        return "\r\n" if self._encoded("\r\n") in self.source else "\n"

    def content(self, element: Element) -> str:
        """All between its tags, as it is spelled in the file."""
        text = self._text(element)
        return text[len(_start_tag(text)) :]

    def with_content(self, element: Element, content: str) -> Edit[bytes]:
        start, end = self.spans[element]
        tag = _start_tag(self._text(element))
        return Edit(start + len(self._encoded(tag)), end, self._encoded(content))

    def with_appended(self, element: Element, content: str) -> Edit[bytes]:
        end = self.spans[element][1]
        return Edit(end, end, self._encoded(content))

    def with_attribute(self, element: Element, name: str, value: str) -> Edit[bytes]:
        if NOT_IN_XML.search(value):
            raise FileError(f"a copy of {self.path} cannot refer to {value!r}, since XML forbids a character in it")
        tag, escaped = _start_tag(self._text(element)), value.translate(ESCAPES)
        old = next((match for match in ATTRIBUTE.finditer(tag) if match[1] == name), None)
        if old:
            new = tag[: old.start(2) + 1] + escaped + tag[old.end(2) - 1 :]
        else:
            opening = f"<{element.tag}"
            new = f'{opening} {name}="{escaped}"{tag.removeprefix(opening)}'
        start = self.spans[element][0]
        return Edit(start, start + len(self._encoded(tag)), self._encoded(new))

    def _text(self, element: Element) -> str:
        start, end = self.spans[element]
        return self.source[start:end].decode(self.encoding)

    def _encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "xmlcharrefreplace")


def _start_tag(text: str) -> str:
    match = START_TAG.match(text)
    assert match, "the parser has accepted this element"
    return match[0]


class _SpanBuilder(TreeBuilder):
    """An element's span has its start tag and its content, but not its end tag."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self.encoding = path, "utf-8"
        self.spans: dict[Element, Span] = {}
        self.starts: list[int] = []  # of the elements that are open
        self.parser = XMLParser(target=self)
        self.expat = self.parser.parser
        self.expat.XmlDeclHandler = self._declared

    def _declared(self, version: str, encoding: str | None, standalone: int) -> None:
        self.encoding = encoding or self.encoding

    def start(self, tag: str, attributes: dict[Any, Any], /) -> Element:
        if len(self.starts) == MAX_NESTING:
            raise too_deep(self.path)
        self.starts.append(self.expat.CurrentByteIndex)
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self.spans[element] = self.starts.pop(), self.expat.CurrentByteIndex
        return element
