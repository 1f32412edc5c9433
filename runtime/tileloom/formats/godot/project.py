"""A Godot project's folder, and the files and resources that references lead to."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from tileloom.errors import FileError
from tileloom.formats.godot.documents import Document, Section, read_document
from tileloom.formats.godot.values import Call

RES = "res://"
UID = re.compile(rb'\buid="(uid://\w+)"')
TAGS = {"ExtResource": "ext_resource", "SubResource": "sub_resource"}


def absolute(path: Path) -> Path:
    return Path(os.path.realpath(path))


def project_root(path: Path) -> Path | None:
    return next((folder for folder in absolute(path).parents if os.path.isfile(folder / "project.godot")), None)


def uid_of(path: Path) -> str:
    """The id by which Godot follows a file that is moved. A picture has it in an .import file beside it."""
    is_text = path.suffix.lower() in (".tscn", ".tres")
    holder = path if is_text else Path(f"{path}.import")
    if not os.path.isfile(holder):
        return ""
    try:
        with holder.open("rb") as file:
            found = UID.search(file.readline(1024) if is_text else file.read(1024))
    except OSError:
        return ""
    return found[1].decode() if found else ""


def declaration(document: Document, reference: Any) -> Section | None:
    """The section of the document that an `ExtResource(...)` or a `SubResource(...)` names."""
    if reference is None:
        return None
    if not isinstance(reference, Call) or reference.name not in TAGS or len(reference.arguments) != 1:
        raise FileError(f"{document.path} has {str(reference)[:60]} where a resource should be")
    name = str(reference.arguments[0])
    section = document.resources.get((TAGS[reference.name], name))
    if section is None:
        raise FileError(f'{document.path} uses {reference.name}("{name}"), which it does not declare')
    return section


class Project:
    def __init__(self, root: Path | None) -> None:
        self.root = root
        self._files: dict[Section, Path] = {}
        self._documents: dict[Path, Document] = {}

    def locate(self, external: Section) -> Path:
        """Where the file of an `ext_resource` should be."""
        if external not in self._files:
            self._files[external] = self._locate(external)
        return self._files[external]

    def existing(self, external: Section, what: str) -> Path:
        path = self.locate(external)
        if not os.path.isfile(path):
            raise FileError(
                f"{external.document.path} needs the {what} {external.attributes.get('path')}, but {path} is missing"
            )
        return path

    def document(self, external: Section, what: str) -> Document:
        path = self.existing(external, what)
        if path not in self._documents:
            self._documents[path] = read_document(path)
        return self._documents[path]

    def resource(self, declared: Section, what: str) -> Section:
        """The section with a resource's properties, in whichever file that is."""
        if declared.tag == "sub_resource":
            return declared
        document = self.document(declared, what)
        if document.sections[-1].tag == "resource":
            return document.sections[-1]
        return Section(document, "resource")

    def _locate(self, external: Section) -> Path:
        written = str(external.attributes.get("path", ""))
        if "\0" in written:
            raise FileError(f"{external.document.path} refers to {written}, and no file can have that name")
        if "://" not in written:
            path = absolute(external.document.path).parent / written
        elif self.root:
            path = self.root / written.removeprefix(RES).lstrip("/")
        else:
            raise FileError(
                f"{external.document.path} refers to {written}, but there is no project.godot in its folder or above; "
                "put it in its Godot project"
            )
        path = Path(os.path.normpath(path))
        uid = written if written.startswith("uid://") else str(external.attributes.get("uid", ""))
        if not uid or (os.path.isfile(path) and uid_of(path) in ("", uid)):
            return path
        return self._by_uid.get(uid, path)

    @cached_property
    def _by_uid(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        if self.root is None:
            return found
        for folder, folders, names in os.walk(self.root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                if name.endswith((".tscn", ".tres", ".import")):
                    path = Path(folder, name.removesuffix(".import"))
                    found.setdefault(uid_of(path), path)
        return found
