"""Resources as plain JSON that is the same whichever scene they come from, and the way back into a scene.

A bundle lists a resource after all that it uses. Each is a file or a set of properties, whose references are
places in that list.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_NESTING, too_deep
from tileloom.formats.godot.documents import Document, Section
from tileloom.formats.godot.project import RES, Project, declaration, project_root, uid_of
from tileloom.formats.godot.values import STRING, parse_value, quoted
from tileloom.formats.layered import FILE
from tileloom.maps.stacks import Setup

STRING_OR_REFERENCE = re.compile(rf"{STRING}|(?P<reference>\b(?:Ext|Sub)Resource\(\s*(?:{STRING}|\d+)\s*\))")


def with_references(text: str, replace: Callable[[str], str]) -> str:
    return STRING_OR_REFERENCE.sub(lambda found: replace(found[0]) if found["reference"] else found[0], text)


def bundled(declared: Section | None, project: Project) -> Setup:
    resources: list[Setup] = []
    places: dict[Section, int] = {}

    def add(section: Section, depth: int) -> int:
        if depth > MAX_NESTING:
            raise too_deep(section.document.path)

        def renumbered(reference: str) -> str:
            used = declaration(section.document, parse_value(reference)[0])
            return f"SubResource({add(used, depth + 1)})" if used else reference

        if section not in places:
            if section.tag == "ext_resource":
                resources.append({"type": section.type, "path": FILE + project.locate(section).as_posix()})
            else:
                texts = [(key, section.text(key).replace("\r\n", "\n")) for key in section.properties]
                lines = [property_line(key, with_references(text, renumbered)) for key, text in texts]
                resources.append({"type": section.type, "properties": "".join(f"\n{line}" for line in lines)})
            places[section] = len(resources) - 1
        return places[section]

    if declared:
        add(declared, 0)
    return {"format": "godot", "resources": resources}


def files_of(bundle: Setup) -> list[Path]:
    return [Path(resource["path"].removeprefix(FILE)) for resource in bundle["resources"] if "path" in resource]


def property_line(key: str, text: str) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_:/]+', key) else quoted(key)} = {text}"


def res_path(file: Path, target: Path) -> str:
    """How a scene at `target` names a file. Outside any project, that is as it will once it is in the file's."""
    if not os.path.isfile(file):
        raise FileError(f"cannot write {target}: it needs {file}, which is missing")
    root = project_root(target)
    if root and file.is_relative_to(root):
        return RES + file.relative_to(root).as_posix()
    home = next((folder for folder in file.parents if os.path.isfile(folder / "project.godot")), None)
    if home is None:
        raise FileError(f"cannot write {target}: it needs {file}, which is in no Godot project")
    inside = file.relative_to(home)
    if root and not os.path.isfile(root / inside):
        raise FileError(f"cannot write {target}: its project has no {RES}{inside.as_posix()}; save it under {home}")
    return RES + inside.as_posix()


class Declarations:
    """The sections that a scene at `target` must gain to use some bundles."""

    def __init__(self, target: Path, document: Document | None = None) -> None:
        self.target = target
        self.external: list[str] = []
        self.embedded: list[str] = []
        self._taken = {name for _, name in document.resources} if document else set()
        self._known: list[tuple[Setup, str]] = []

    def know(self, bundle: Setup, declared: Section) -> None:
        """Note a resource that the scene has already."""
        kind = "ExtResource" if declared.tag == "ext_resource" else "SubResource"
        self._known.append((bundle, f"{kind}({quoted(str(declared.attributes['id']))})"))

    def reference(self, bundle: Setup) -> str:
        for known, reference in self._known:
            if known == bundle:
                return reference
        references: list[str] = []
        for resource in bundle["resources"]:
            references.append(self._declare(resource, references))
        self._known.append((bundle, references[-1] if references else "null"))
        return self._known[-1][1]

    def _declare(self, resource: Setup, earlier: list[str]) -> str:
        number = len(self._taken) + 1
        while f"{number}_tiles" in self._taken:
            number += 1
        name = f"{number}_tiles"
        self._taken.add(name)
        kind = quoted(resource["type"])
        if "path" in resource:
            file = Path(resource["path"].removeprefix(FILE))
            path = quoted(res_path(file, self.target))
            uid = f' uid="{uid_of(file)}"' if uid_of(file) else ""
            self.external.append(f'[ext_resource type={kind}{uid} path={path} id="{name}"]')
            return f'ExtResource("{name}")'
        properties = with_references(resource["properties"], lambda used: earlier[parse_value(used)[0].arguments[0]])
        self.embedded.append(f'[sub_resource type={kind} id="{name}"]{properties}')
        return f'SubResource("{name}")'
