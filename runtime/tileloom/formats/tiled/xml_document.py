"""A Tiled map or tileset in XML. Everything that is not changed is written back as it was read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from tileloom.errors import FileError
from tileloom.files import read_bytes
from tileloom.formats.contents import MAX_NESTING, too_deep
from tileloom.formats.tiled.cells import to_base64
from tileloom.formats.tiled.json_document import Outline
from tileloom.maps import Array

LAYER_TYPES = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
PATH_ATTRIBUTES = {"tileset": "source", "image": "source", "object": "template", "export": "target"}


def read_xml(path: Path, tag: str) -> Element:
    parser = XMLParser(target=TreeBuilder(insert_comments=True, insert_pis=True))
    try:
        parser.feed(read_bytes(path))
        root: Element = parser.close()
    except DefusedXmlException:
        raise FileError(f"{path} defines XML entities, which Tiled never does and which are refused") from None
    except (ParseError, LookupError, ValueError) as error:
        raise FileError(f"{path} is not valid XML: {error}") from None
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise too_deep(path)
    if root.tag != tag:
        raise FileError(f"{path} is not a Tiled {tag}: it starts with <{root.tag}>")
    return root


def dump_xml(root: Element) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def tileset_outline(element: Element) -> Outline:
    """Of a <tileset>, or of one of its <tile>s."""
    outline: Outline = dict(element.attrib)
    outline["tiles"] = [tileset_outline(tile) for tile in element.findall("tile")]
    outline["properties"] = [{"value": item.text, **item.attrib} for item in element.findall("properties/property")]
    outline["objectgroup"] = {"objects": element.findall("objectgroup/object")}
    outline["wangsets"] = [
        {"wangtiles": [tile.attrib for tile in wang_set.findall("wangtile")]}
        for wang_set in element.findall("wangsets/wangset")
    ]
    if (image := element.find("image")) is not None:
        outline["image"] = image.get("source")
    return outline


def object_outline(element: Element) -> Outline:
    outline: Outline = dict(element.attrib)
    for shape in element.findall("polygon") + element.findall("polyline"):
        points = (point.split(",") for point in shape.get("points", "").split())
        outline[shape.tag] = [{"x": x, "y": y} for x, y in points]
    return outline


class XmlDocument:
    """Each layer and chunk of the outline has its `element`, and its numbers are still text."""

    suffixes = (".tmx",)

    def __init__(self, root: Element) -> None:
        self.root = root
        self.outline: Outline = {
            **root.attrib,
            "tilesets": [tileset_outline(tileset) for tileset in root.findall("tileset")],
            "layers": _layers(root),
        }

    def cells(self, layer: Outline, block: Outline) -> Any:
        element, encoding = block["element"], layer.get("encoding")
        if encoding not in (None, "csv", "base64"):
            raise ValueError(f"the encoding {encoding!r} is not csv or base64")
        if encoding is None:
            return [tile.get("gid", 0) for tile in element.findall("tile")]
        text = (element.text or "") + "".join(comment.tail or "" for comment in element)
        return text if encoding == "base64" else text.replace(",", " ").split()

    def store(self, layer: Outline, block: Outline, gids: Array) -> None:
        element, encoding = block["element"], layer.get("encoding")
        del element[:]
        if encoding == "base64":
            element.text = f"\n   {to_base64(gids, layer.get('compression', ''))}\n  "
        elif encoding == "csv":
            element.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
        else:
            for gid in gids.ravel().tolist():
                SubElement(element, "tile", {"gid": str(gid)} if gid else {}).tail = "\n   "

    def add_chunk(self, layer: Outline, chunk: Outline) -> None:
        chunk["element"] = SubElement(layer["element"], "chunk", {key: str(value) for key, value in chunk.items()})

    def relocate(self, change: Callable[[str], str]) -> None:
        for element in self.root.iter():
            is_file = element.tag == "property" and element.get("type") == "file"
            name = "value" if is_file else PATH_ATTRIBUTES.get(element.tag, "")
            if name in element.attrib:
                element.set(name, change(element.attrib[name]))

    def dump(self) -> bytes:
        return dump_xml(self.root)


def _layers(parent: Element) -> list[Outline]:
    layers = []
    for element in parent:
        if element.tag in LAYER_TYPES:
            layer: Outline = {**element.attrib, "type": LAYER_TYPES[element.tag], "layers": _layers(element)}
            layer["objects"] = [object_outline(item) for item in element.findall("object")]
            if (data := element.find("data")) is not None:
                chunks = [{**chunk.attrib, "element": chunk} for chunk in data.findall("chunk")]
                layer |= {**data.attrib, "element": data, "chunks": chunks}
            layers.append(layer)
    return layers
