"""Custom properties in one form for XML and JSON: a list of {"name", "type", "value"}, with true numbers and booleans.

The value of a class is such a list too, and that of a list is one without names.
"""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from tileloom.formats.tiled.outline import Outline

TYPE_NAMES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}
NESTED = ("class", "list")


def typed_properties(owner: Outline) -> list[Outline]:
    return _typed(owner.get("properties") or [], owner.get("propertytypes") or {})


def with_paths(properties: list[Outline], move: Callable[[str], str]) -> list[Outline]:
    moved = []
    for item in properties:
        if item["type"] in NESTED:
            moved.append(item | {"value": with_paths(item["value"], move)})
        else:
            moved.append(item | {"value": move(item["value"])} if item["type"] == "file" else item)
    return moved


def json_properties(properties: list[Outline]) -> list[Outline]:
    return [item | {"value": _json_value(item)} for item in properties]


def add_xml_properties(owner: Element, properties: list[Outline]) -> None:
    if properties:
        holder = SubElement(owner, "properties")
        for item in properties:
            _add_xml_value(holder, "property", item)


def xml_value(value: Any) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _typed(properties: Any, types: Outline) -> list[Outline]:
    """JSON has the members of a class by name and with no types, as it had all properties before Tiled 1.2."""
    if isinstance(properties, dict):
        properties = [{"name": name, "type": types.get(name), "value": value} for name, value in properties.items()]
    typed = []
    for item in properties:
        value = item.get("value")
        kind = item.get("type") or TYPE_NAMES.get(type(value), "string")
        known = {key: item[key] for key in ("name", "propertytype") if key in item}
        typed.append(known | {"type": kind, "value": _value(kind, value)})
    return typed


def _value(kind: str, value: Any) -> Any:
    if kind in NESTED:
        return _typed(value or [], {})
    if kind == "bool":
        return str(value).lower() in ("true", "1")
    if kind in ("int", "object"):
        return int(value or 0)
    return float(value or 0) if kind == "float" else str(value or "")


def _json_value(item: Outline) -> Any:
    if item["type"] == "class":
        return {member["name"]: _json_value(member) for member in item["value"]}
    return json_properties(item["value"]) if item["type"] == "list" else item["value"]


def _add_xml_value(holder: Element, tag: str, item: Outline) -> None:
    kind, value = item["type"], item["value"]
    element = SubElement(holder, tag, {"name": item["name"]} if "name" in item else {})
    if kind != "string":  # games' loaders know a string by its having no type
        element.set("type", kind)
    if "propertytype" in item:
        element.set("propertytype", item["propertytype"])
    if kind == "class":
        add_xml_properties(element, value)
    elif kind == "list":
        for member in value:
            _add_xml_value(element, "item", member)
    else:
        element.set("value", str(value).lower() if kind == "bool" else xml_value(value))
