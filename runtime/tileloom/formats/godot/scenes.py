"""A scene's tree of nodes, with what it inherits from other scenes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_NESTING, too_deep
from tileloom.formats.godot.documents import Document, Section
from tileloom.formats.godot.project import Project, declaration
from tileloom.maps import Array

MAX_NODES = 200_000
# What is under one of these does not move with the rest of the scene.
OWN_SPACES = ("CanvasLayer", "ParallaxBackground", "ParallaxLayer", "Parallax2D", "SubViewport", "Window")


@dataclass(eq=False)
class Node:
    name: str
    parent: "Node | None"
    type: str = ""  # "" if the scene that says it cannot be read
    sections: list[Section] = field(default_factory=list)  # that set its properties; the last one wins
    children: dict[str, "Node"] = field(default_factory=dict)
    instance: Section | None = None  # the ext_resource of the scene that it is a copy of
    borrowed: bool = False  # it is defined by an instanced scene, and is not open for editing in this one
    unread: FileError | None = None  # why the scene that it comes from cannot be read

    @cached_property
    def lineage(self) -> tuple["Node", ...]:
        """From the root down to this node."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @cached_property
    def path(self) -> str:
        return "/".join(node.name for node in self.lineage[1:]) or "."

    def setter(self, key: str) -> Section | None:
        return next((section for section in reversed(self.sections) if key in section.properties), None)

    def get(self, key: str, default: Any = None) -> Any:
        section = self.setter(key)
        return section.get(key) if section else default

    def numbers(self, key: str, *default: float) -> list[float]:
        section = self.setter(key)
        return section.numbers(key, *default) if section else list(default)

    def declared(self, key: str) -> Section | None:
        """The declaration of the resource that a property holds."""
        section = self.setter(key)
        return declaration(section.document, section.get(key)) if section else None

    def property_names(self) -> list[str]:
        return list(dict.fromkeys(key for section in self.sections for key in section.properties))

    def walk(self) -> Iterator["Node"]:
        """This node and all under it, in the order of drawing."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children.values()))

    @cached_property
    def carrier(self) -> "Node | None":
        """The parent, if this node takes its place, depth and visibility from it."""
        return self.parent if self.parent and self.parent.type != "Node" else None

    @cached_property
    def space(self) -> "Node | None":
        if self.type in OWN_SPACES:
            return self
        return self.parent.space if self.parent else None

    @cached_property
    def transform(self) -> Array:
        """[3, 3]: from its own pixels to the scene's."""
        x, y = self.numbers("position", 0, 0)
        wide, high = self.numbers("scale", 1, 1)
        turn = float(self.get("rotation", 0))
        slant = turn + float(self.get("skew", 0))
        own = np.array(
            [
                [math.cos(turn) * wide, -math.sin(slant) * high, x],
                [math.sin(turn) * wide, math.cos(slant) * high, y],
                [0, 0, 1],
            ]
        )
        return self.carrier.transform @ own if self.carrier and not self.get("top_level") else own

    @cached_property
    def z_index(self) -> int:
        own = int(self.get("z_index", 0))
        return own + self.carrier.z_index if self.carrier and self.get("z_as_relative", True) else own

    @cached_property
    def visible(self) -> bool:
        return bool(self.get("visible", True)) and (self.carrier is None or self.carrier.visible)

    @cached_property
    def opacity(self) -> float:
        own = self.numbers("modulate", 1, 1, 1, 1)[3]
        return own * self.carrier.opacity if self.carrier else own


class Scene:
    def __init__(self, document: Document, project: Project) -> None:
        self.document = document
        self.project = project
        self.own = [document]  # and the scenes that it inherits from
        self._steps = 0
        self._listings: dict[Document, list[Section]] = {}
        self.root = Node("", None)
        self._apply(document, self.root, (), borrowed=False, whole=True)

    def _apply(self, document: Document, root: Node, within: tuple[Document, ...], borrowed: bool, whole: bool) -> None:
        """Lay a scene's nodes over `root`: all of them, or else only its own root."""
        if any(document.path == outer.path for outer in within):
            raise FileError(f"{document.path} contains itself")
        if len(within) > MAX_NESTING:
            raise too_deep(self.document.path)
        within = (*within, document)
        if document not in self._listings:
            self._listings[document] = document.tagged("node")
        sections = self._listings[document] if whole else self._listings[document][:1]
        editable = {str(section.attributes.get("path")) for section in document.tagged("editable")} if whole else set()

        for section in sections:
            self._steps += 1
            if self._steps > MAX_NODES:
                raise FileError(f"{self.document.path} has more than the limit of {MAX_NODES:,} nodes; split it")
            node = self._node_of(section, root, borrowed)
            if instance := declaration(document, section.attributes.get("instance")):
                if node is root:
                    self._instantiate(instance, node, within, borrowed, whole)
                else:
                    # Only the root of an instanced scene matters, unless its children are edited here.
                    opened = "/".join(step.name for step in node.lineage[len(root.lineage) :]) in editable
                    node.instance = instance
                    node.borrowed = borrowed or not opened
                    self._instantiate(instance, node, within, node.borrowed, opened)
            node.type = section.type or node.type
            node.sections.append(section)

    def _instantiate(
        self, instance: Section, node: Node, within: tuple[Document, ...], borrowed: bool, whole: bool
    ) -> None:
        try:
            document = self.project.document(instance, "scene")
        except FileError as error:
            node.unread = error  # which matters only if the node turns out to hold cells
            return
        if node is self.root:
            self.own.append(document)
        self._apply(document, node, within, borrowed, whole)

    def _node_of(self, section: Section, root: Node, borrowed: bool) -> Node:
        name = str(section.attributes["name"])
        if "parent" not in section.attributes:
            root.name = root.name or name
            return root
        parent = root
        for step in str(section.attributes["parent"]).split("/"):
            if step != ".":
                parent = parent.children.get(step) or self._add(step, parent, borrowed=True)
        if name in parent.children and not section.type:
            return parent.children[name]
        # Godot renames the second of two nodes with one name, which only a merge or a hand can make.
        if name in parent.children:
            raise section.document.fault(section.header_end, f"a second node is named {name!r}; rename one")
        node = self._add(name, parent, borrowed)
        index = int(section.attributes.get("index", -1))
        if 0 <= index < len(parent.children) - 1:
            siblings = list(parent.children.items())
            siblings.insert(index, siblings.pop())
            parent.children = dict(siblings)
        return node

    def _add(self, name: str, parent: Node, borrowed: bool) -> Node:
        if len(parent.lineage) > MAX_NESTING:
            raise too_deep(self.document.path)
        node = parent.children[name] = Node(name, parent, borrowed=borrowed)
        return node
