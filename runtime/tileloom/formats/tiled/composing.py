"""New maps, layers and objects, as XML and as JSON.

Each is given as an outline with true numbers and `typed_properties`. A tile layer has its cells as "blocks": a list of
boxes with their ids, which are chunks if it is "infinite".
"""

from xml.etree.ElementTree import Element, SubElement

from tileloom.formats.tiled.cells import to_base64, to_csv
from tileloom.formats.tiled.json_document import json_cells, json_chunk
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.properties import add_xml_properties, json_properties, xml_value
from tileloom.formats.tiled.xml_document import LAYER_TYPES, SHAPES
from tileloom.maps import Array

TAGS = {kind: tag for tag, kind in LAYER_TYPES.items()} | {"map": "map"}
NOT_ATTRIBUTES = ("type", "properties", "layers", "objects", "blocks", "encoding", "compression")


def storage_of(layer: Outline) -> Outline:
    """How a new layer like this one holds its cells."""
    if layer.get("encoding") == "base64":
        return {"encoding": "base64", "compression": layer.get("compression", "")}
    return {"encoding": "csv"}


def xml_part(part: Outline, infinite: bool = False) -> Element:
    """A map or a layer."""
    fields = {key: value for key, value in part.items() if key not in NOT_ATTRIBUTES}
    element = Element(TAGS[part["type"]], _attributes(fields))
    add_xml_properties(element, part.get("properties", []))
    element.extend([xml_part(layer) for layer in part.get("layers", ())])
    element.extend([xml_object(item) for item in part.get("objects", ())])
    if part["type"] == "tilelayer":
        data = SubElement(element, "data", {key: part[key] for key in ("encoding", "compression") if part.get(key)})
        for box, gids in part["blocks"]:
            place = dict(zip(("x", "y", "width", "height"), box, strict=True))
            holder = SubElement(data, "chunk", _attributes(place)) if infinite else data
            holder.text = f"\n{_xml_cells(part, gids)}\n"
    return element


def xml_object(item: Outline) -> Element:
    element = Element("object")
    add_xml_properties(element, item.get("properties", []))
    return with_xml_fields(element, {key: value for key, value in item.items() if key != "properties"})


def with_xml_fields(element: Element, fields: Outline) -> Element:
    """An object with these attributes, and this shape if they have one."""
    element.attrib.update(_attributes({key: value for key, value in fields.items() if key not in SHAPES}))
    for shape in filter(fields.get, SHAPES):
        points = " ".join(f"{xml_value(point['x'])},{xml_value(point['y'])}" for point in fields[shape])
        SubElement(element, shape, points=points)
    return element


def json_part(part: Outline, infinite: bool = False) -> Outline:
    """A map or a layer."""
    usual = {} if part["type"] == "map" else {"opacity": 1, "visible": True, "x": 0, "y": 0}
    fields = usual | {key: value for key, value in part.items() if key != "blocks"}
    if "properties" in part:
        fields["properties"] = json_properties(part["properties"])
    if part["type"] in ("map", "group"):
        fields["layers"] = [json_part(layer) for layer in part["layers"]]
    elif part["type"] == "objectgroup":
        fields = {"draworder": "topdown", **fields, "objects": [json_object(item) for item in part.get("objects", ())]}
    elif infinite:
        fields["chunks"] = [json_chunk(part, box, gids) for box, gids in part["blocks"]]
    else:
        fields["data"] = json_cells(part, part["blocks"][0][1])
    if fields.get("encoding") == "csv":
        del fields["encoding"]
    return fields


def json_object(item: Outline) -> Outline:
    fields = {"name": "", "type": "", "rotation": 0, "visible": True} | item
    if "properties" in item:
        fields["properties"] = json_properties(item["properties"])
    return fields


def _xml_cells(layer: Outline, gids: Array) -> str:
    return to_csv(gids) if layer["encoding"] == "csv" else to_base64(gids, layer["compression"])


def _attributes(fields: Outline) -> dict[str, str]:
    return {key: xml_value(int(value) if isinstance(value, bool) else value) for key, value in fields.items()}
