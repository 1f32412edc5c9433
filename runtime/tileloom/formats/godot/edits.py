"""Changes to a scene's text that leave every other byte as it was."""

import os
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import same_file
from tileloom.formats.godot.bundles import Declarations
from tileloom.formats.godot.documents import Section, Span
from tileloom.formats.godot.project import uid_of
from tileloom.formats.godot.scenes import Node, Scene
from tileloom.formats.godot.values import quoted
from tileloom.formats.relocation import relocated


def uid_attribute(target: Path) -> str:
    """Other scenes find a scene by its uid. So one that is replaced keeps its own, and a new file has none yet."""
    uid = uid_of(target) if os.path.isfile(target) else ""
    return f' uid="{uid}"' if uid else ""


class SceneEdits:
    def __init__(self, scene: Scene, target: Path) -> None:
        if any(same_file(base.path, target) for base in scene.own[1:]):
            raise FileError(f"cannot write {target}: {scene.document.path} inherits from it; choose another name")
        self.document, self.target = scene.document, target
        self.declarations = Declarations(target, self.document)
        self._changes: list[tuple[Span, str]] = []
        self._overrides: dict[Node, list[str]] = {}
        self._nodes: list[str] = []

    def set(self, node: Node, key: str, text: str) -> None:
        section = next((section for section in reversed(node.sections) if section.document is self.document), None)
        if section is None:
            self._overrides.setdefault(node, []).append(f"{key} = {text}")
        elif key in section.properties:
            self._changes.append((section.properties[key], text))
        else:
            self._insert(section.end, f"\n{key} = {text}")

    def add_node(self, section: str) -> None:
        self._nodes.append(section)

    def result(self) -> bytes:
        """Call it once."""
        overrides = [
            "\n".join([f"[node name={quoted(node.name)} parent={quoted(node.lineage[-2].path)}]", *lines])
            for node, lines in self._overrides.items()
        ]
        self._insert_after(("node",), overrides + self._nodes)
        self._insert_after(("gd_scene", "ext_resource"), self.declarations.external)
        self._insert_after(("gd_scene", "ext_resource", "sub_resource"), self.declarations.embedded)
        if not same_file(self.document.path, self.target):
            self._move()

        pieces, position = [], 0
        for span, text in sorted(self._changes, key=lambda change: change[0]):
            pieces += [self.document.text[position : span.start], text]
            position = span.end
        return "".join([*pieces, self.document.text[position:]]).encode()

    def _insert(self, position: int, text: str) -> None:
        self._changes.append((Span(position, position), text.replace("\n", self.document.newline)))

    def _insert_after(self, tags: tuple[str, ...], sections: list[str]) -> None:
        last = [section for section in self.document.sections if section.tag in tags][-1]
        self._insert(last.end, "".join(f"\n\n{section}" for section in sections))

    def _move(self) -> None:
        self._set_attribute(self.document.header, "uid", uid_attribute(self.target))
        for external in self.document.tagged("ext_resource"):
            path = str(external.attributes.get("path", ""))
            moved = relocated(path, self.document.path, self.target)
            if moved != path:
                self._set_attribute(external, "path", f" path={quoted(moved)}")

    def _set_attribute(self, section: Section, name: str, text: str) -> None:
        closing = section.header_end - 1
        self._changes.append((section.attribute_spans.get(name, Span(closing, closing)), text))
