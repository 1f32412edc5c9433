"""A Tiled map in XML. Everything that is not changed is written back byte for byte."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from tileloom.formats.splicing import Edit, spliced
from tileloom.formats.tiled.cell_text import with_base64, with_numbers
from tileloom.formats.tiled.cells import to_base64, to_csv
from tileloom.formats.tiled.outline import Block, Outline
from tileloom.formats.tiled.xml_file import XmlFile
from tileloom.maps import Array

LAYER_TYPES = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
PATH_ATTRIBUTES = {"tileset": "source", "image": "source", "object": "template", "export": "target"}
TYPED_VALUES = ("property", "item")  # an item is a member of a list property
SHAPES = ("polygon", "polyline")


class XmlDocument:
    """Each layer and chunk of the outline has the `element` that holds its cells."""

    suffixes = (".tmx",)

    def __init__(self, path: Path) -> None:
        self.file = XmlFile(path, "map")
        root = self.file.root
        self.outline: Outline = {
            **root.attrib,
            "tilesets": [tileset_outline(tileset) for tileset in root.findall("tileset")],
            "layers": _layers(root),
        }

    def cells(self, layer: Outline, block: Outline) -> Any:
        """A list of ids, or base64. `block` is one of the layer's chunks, or the layer itself."""
        element, encoding = block["element"], layer.get("encoding")
        if encoding not in (None, "csv", "base64"):
            raise ValueError(f"the encoding {encoding!r} is not csv or base64")
        if encoding is None:
            return [tile.get("gid", 0) for tile in element.findall("tile")]
        if len(element):
            raise ValueError(f"a layer's {encoding} cells have a <{element[0].tag}> among them")
        text = element.text or ""
        return text if encoding == "base64" else text.replace(",", " ").split()

    def rewritten(self, layer: Outline, changes: Sequence[tuple[Block, Array]], move: Callable[[str], str]) -> bytes:
        """The file with new ids in some of the layer's blocks, and with `move` applied to each of its paths."""
        edits = list(self._moved_paths(move))
        for block, gids in changes:
            if block.outline is None:
                edits.append(self._new_chunk(layer, block, gids))
            else:
                edits += self._new_cells(layer, block.outline["element"], block.gids, gids)
        return spliced(self.file.source, edits)

    def _new_cells(self, layer: Outline, element: Element, old: Array, new: Array) -> list[Edit[bytes]]:
        if layer.get("encoding") is None:
            cells = zip(element.findall("tile"), old.ravel().tolist(), new.ravel().tolist(), strict=True)
            return [self.file.with_attribute(tile, "gid", str(gid)) for tile, was, gid in cells if gid != was]
        if layer["encoding"] == "csv":
            content = with_numbers(self.file.content(element), old, new)
        else:
            content = with_base64(self.file.content(element), to_base64(new, layer.get("compression", "")))
        return [self.file.with_content(element, content)]

    def _new_chunk(self, layer: Outline, block: Block, gids: Array) -> Edit[bytes]:
        if layer.get("encoding") is None:
            cells = "\n".join(f'<tile gid="{gid}"/>' for gid in gids.ravel().tolist())
        elif layer["encoding"] == "csv":
            cells = to_csv(gids)
        else:
            cells = to_base64(gids, layer.get("compression", ""))
        left, top, width, height = block.box
        chunk = f' <chunk x="{left}" y="{top}" width="{width}" height="{height}">\n{cells}\n</chunk>\n  '
        return self.file.with_appended(layer["element"], chunk.replace("\n", self.file.newline))

    def _moved_paths(self, move: Callable[[str], str]) -> Iterator[Edit[bytes]]:
        for element in self.file.root.iter():
            is_file = element.tag in TYPED_VALUES and element.get("type") == "file"
            name = "value" if is_file else PATH_ATTRIBUTES.get(element.tag, "")
            if (old := element.get(name)) and (new := move(old)) != old:
                yield self.file.with_attribute(element, name, new)


def tileset_outline(element: Element) -> Outline:
    """Of a <tileset>, or of one of its <tile>s."""
    outline: Outline = dict(element.attrib)
    outline["tiles"] = [tileset_outline(tile) for tile in element.findall("tile")]
    outline["properties"] = [{"value": item.text, **item.attrib} for item in element.findall("properties/property")]
    outline["objectgroup"] = {"objects": [item.attrib for item in element.findall("objectgroup/object")]}
    outline["wangsets"] = [
        {"wangtiles": [tile.attrib for tile in wang_set.findall("wangtile")]}
        for wang_set in element.findall("wangsets/wangset")
    ]
    if (offset := element.find("tileoffset")) is not None:
        outline["tileoffset"] = offset.attrib
    if (image := element.find("image")) is not None:
        outline["image"], outline["imagedata"] = image.get("source"), image.findtext("data")
        outline["imagewidth"], outline["imageheight"] = image.get("width", 0), image.get("height", 0)
    return outline


def template_outline(path: Path) -> Outline:
    root = XmlFile(path, "template").root
    outline = {"object": _object_outline(root.findall("object")[0])}
    if (tileset := root.find("tileset")) is not None:
        outline["tileset"] = tileset_outline(tileset)
    return outline


def _object_outline(element: Element) -> Outline:
    outline: Outline = dict(element.attrib)
    for shape in element:
        if shape.tag in SHAPES:
            points = (point.split(",") for point in shape.get("points", "").split())
            outline[shape.tag] = [{"x": x, "y": y} for x, y in points]
    return outline


def _layers(parent: Element) -> list[Outline]:
    layers = []
    for element in parent:
        if element.tag in LAYER_TYPES:
            layer: Outline = {**element.attrib, "type": LAYER_TYPES[element.tag], "layers": _layers(element)}
            layer["objects"] = [_object_outline(item) for item in element.findall("object")]
            if (data := element.find("data")) is not None:
                chunks = [{**chunk.attrib, "element": chunk} for chunk in data.findall("chunk")]
                layer |= {**data.attrib, "element": data, "chunks": chunks}
            layers.append(layer)
    return layers
