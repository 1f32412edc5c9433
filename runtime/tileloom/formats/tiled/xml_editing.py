"""Changes to a map in XML. New elements are indented as their neighbours are."""

import copy
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

from tileloom.errors import FileError
from tileloom.formats.splicing import Edit, spliced
from tileloom.formats.tiled.composing import with_xml_fields, xml_object, xml_part
from tileloom.formats.tiled.editing import GEOMETRY, Editing, outside
from tileloom.formats.tiled.names import NOT_IN_XML
from tileloom.formats.tiled.outline import Block, Layer, Outline
from tileloom.formats.tiled.setups import embedded_xml, moved_xml
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.maps import Array
from tileloom.maps.stacks import Setup


class XmlEditing(Editing):
    embeds = "tsx"

    def __init__(self, document: XmlDocument, origin: Path, target: Path) -> None:
        super().__init__(document.outline, origin, target)
        self.document, self.file = document, document.file
        self._edits: list[Edit[bytes]] = []
        self._replaced: list[Edit[bytes]] = []
        self._tilesets: list[Edit[bytes]] = []

    def set_cells(self, layer: Layer, changes: Sequence[tuple[Block, Array]]) -> None:
        self._edits += self.document.cell_edits(layer.outline, changes)

    def replace_object(self, group: Layer, item: Outline, pieces: Sequence[Outline]) -> None:
        old = item["element"]
        bare = moved_xml(copy.deepcopy(old), self.move)
        bare.attrib = {key: value for key, value in bare.attrib.items() if key not in GEOMETRY}
        bare[:] = [child for child in bare if child.tag not in GEOMETRY]
        bare.text = bare.tail = None
        new = [with_xml_fields(copy.deepcopy(bare), piece) for piece in pieces]
        self._replaced.append(self.file.with_replaced(old, self._lines(new, self.file.margin(old))))

    def add_objects(self, group: Layer, items: Sequence[Outline]) -> None:
        element, new = group.outline["layer element"], [xml_object(item) for item in items]
        if len(element):
            self._edits.append(self._after(element[-1], new))
        else:
            margin = self.file.margin(element)
            self._edits.append(self.file.with_appended(element, self._lines(new, margin and f"{margin} ") + margin))

    def _embed(self, setup: Setup, first: int) -> None:
        element = embedded_xml(setup, self.target, self.spell)
        element.attrib = {"firstgid": str(first)} | element.attrib
        self._add_tileset(element)

    def _refer_to(self, source: str, first: int) -> None:
        self._add_tileset(Element("tileset", firstgid=str(first), source=source))

    def _add_tileset(self, element: Element) -> None:
        """Tiled must meet a tileset before any layer that uses it."""
        self._tilesets.append(self._before(self.header["layers"][0]["layer element"], [element]))

    def _insert_layer(self, layer: Outline, neighbour: Outline, parent: Outline, over: bool) -> None:
        insert = self._after if over else self._before
        self._edits.append(insert(neighbour["layer element"], [xml_part(layer, self.infinite)]))

    def _map(self) -> bytes:
        edits = [*self._tilesets, *self._edits, *self._replaced]
        edits += outside(self.document.moved_paths(self.move), self._replaced)
        if self.counters:
            counters = {name: str(number) for name, number in self.counters.items()}
            edits.append(self.file.with_attributes(self.file.root, counters))
        return spliced(self.file.source, edits)

    def _after(self, neighbour: Element, new: Sequence[Element]) -> Edit[bytes]:
        return self.file.with_after(neighbour, self._lines(new, self.file.margin(neighbour)))

    def _before(self, neighbour: Element, new: Sequence[Element]) -> Edit[bytes]:
        margin = self.file.margin(neighbour)
        return self.file.with_before(neighbour, self._lines(new, margin).removeprefix(margin) + margin)

    def _lines(self, elements: Sequence[Element], margin: str) -> str:
        """Each after that margin."""
        text = ""
        for element in elements:
            indent(element, " ", level=len(margin.lstrip("\r\n")))
            written = tostring(element, "unicode").replace(" />", "/>")
            if found := NOT_IN_XML.search(written):
                raise FileError(f"{self.target} cannot hold a name or a path with {found[0]!r}, since XML forbids it")
            text += margin + written.replace("\n", self.file.newline)
        return text
