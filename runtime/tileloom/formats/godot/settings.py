"""A layer node's settings as plain JSON, and the section of a new node that has them."""

import os
import re

from tileloom.formats.godot.bundles import Declarations, bundled, files_of, property_line
from tileloom.formats.godot.project import Project
from tileloom.formats.godot.scenes import Node
from tileloom.formats.godot.tile_layers import CELLS_KEY
from tileloom.formats.godot.values import quoted
from tileloom.maps.stacks import Setup

PLACEMENT = ("position", "rotation", "scale", "skew", "top_level")
# Whoever makes a node gives it these anew, or they mean nothing in another scene.
NOT_COPIED = {*PLACEMENT, "tile_set", "visible", "z_index", "z_as_relative", "modulate", "show_behind_parent"}
NOT_COPIED |= {"unique_name_in_owner"}
ONE_RESOURCE = re.compile(r'(Ext|Sub)Resource\("[^"]*"\)')
REFERS = re.compile(r"\b(ExtResource|SubResource|NodePath)\(")
NOT_IN_NAMES = re.compile(r'[.:@/"%]')

Settings = list[Setup]  # each has a "key", and a "text" or a "bundle"


def setting(key: str, text: object) -> Setup:
    return {"key": key, "text": str(text)}


def texts_of(node: Node, keys: tuple[str, ...]) -> Settings:
    return [setting(key, section.text(key)) for key in keys if (section := node.setter(key))]


def settings_of(node: Node, project: Project) -> Settings:
    """A script comes along only if the node stands alone, since its children and the nodes that it names do not."""
    alone = not node.children and not any("node_paths" in section.attributes for section in node.sections)
    settings = []
    for key in node.property_names():
        section = node.setter(key)
        if section is None or key in NOT_COPIED or CELLS_KEY.fullmatch(key) or key.startswith("metadata/_"):
            continue
        text = section.text(key).replace("\r\n", "\n")
        if not REFERS.search(text):
            settings.append(setting(key, text))
        elif ONE_RESOURCE.fullmatch(text) and (alone or key != "script"):
            bundle = bundled(node.declared(key), project)
            if all(map(os.path.isfile, files_of(bundle))):
                settings.append({"key": key, "bundle": bundle})
    return settings


def groups_of(node: Node) -> list[str]:
    groups = (group for section in node.sections for group in section.attributes.get("groups", []))
    return list(dict.fromkeys(map(str, groups)))


def free_name(wanted: str, taken: list[str]) -> str:
    """A name that Godot allows a node, and that none of its siblings has."""
    name = plain = NOT_IN_NAMES.sub("_", wanted) or "Layer"
    number = 1
    while name in taken:
        number += 1
        name = f"{plain}{number}"
    return name


def node_section(heading: dict[str, str], groups: list[str], settings: Settings, declarations: Declarations) -> str:
    attributes = [f"{name}={quoted(value)}" for name, value in heading.items()]
    if groups:
        attributes.append(f"groups=[{', '.join(map(quoted, groups))}]")
    lines = [f"[node {' '.join(attributes)}]"]
    for item in settings:
        text = declarations.reference(item["bundle"]) if "bundle" in item else item["text"]
        lines.append(property_line(item["key"], text))
    return "\n".join(lines)
