"""Tilesets as `Setup`s, which say the same in every map that has them.

An external one is {"source": PATH}. An embedded one is the text of a tileset file, as {"tsx": TEXT} or {"tsj": TEXT},
in which each path is a place in its "files".
"""

import copy
import json
import os
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from tileloom.formats.layered import FILE
from tileloom.formats.relocation import NOT_RELATIVE, relocated
from tileloom.formats.tiled.blocks import Document
from tileloom.formats.tiled.json_paths import PathFinder
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.xml_document import XmlDocument, paths_in
from tileloom.formats.tiled.xml_file import XmlFile
from tileloom.maps.stacks import Setup


def stored_path(reference: str, owner: Path) -> str:
    """A reference in the file `owner`, as a Setup holds it."""
    if not reference or (NOT_RELATIVE.match(reference) and not os.path.isabs(reference)):
        return reference
    return FILE + Path(os.path.normpath(owner.parent / reference)).as_posix()


def written_path(stored: str, target: Path) -> str:
    if not stored.startswith(FILE):
        return stored
    path = Path(stored.removeprefix(FILE))
    return relocated(path.name, path, target)


def setup_of(document: Document, index: int, owner: Path) -> Setup:
    """Of the map's tileset at that place in its file. The folder of `owner` is a real path."""
    reference = document.outline["tilesets"][index]
    if source := reference.get("source"):
        return {"source": stored_path(source, owner)}
    files: list[str] = []

    def place(path: str) -> str:
        files.append(stored_path(path, owner))
        return str(len(files) - 1)

    if isinstance(document, XmlDocument):
        element = copy.deepcopy(document.file.root.findall("tileset")[index])
        del element.attrib["firstgid"]
        element.tail = None
        return {"tsx": tostring(_moved_xml(element, place), "unicode"), "files": files}
    outline = {key: value for key, value in copy.deepcopy(reference).items() if key != "firstgid"}
    return {"tsj": json.dumps(_moved_json(outline, place, owner), sort_keys=True), "files": files}


def embedded_xml(setup: Setup, target: Path) -> Element:
    element = XmlFile(target, "tileset", setup["tsx"].encode()).root
    return _moved_xml(element, lambda place: written_path(setup["files"][int(place)], target))


def embedded_json(setup: Setup, target: Path) -> Outline:
    def path(place: str) -> str:
        # Only a project says which members of a class are paths, and the target may be in another one.
        return written_path(setup["files"][int(place)], target) if place.isdigit() else place

    return _moved_json(json.loads(setup["tsj"]), path, target)


def _moved_xml(tileset: Element, move: Callable[[str], str]) -> Element:
    for element, name in paths_in(tileset):
        element.set(name, move(element.attrib[name]))
    return tileset


def _moved_json(tileset: Outline, move: Callable[[str], str], owner: Path) -> Outline:
    for node, key in PathFinder(owner).places(tileset, "tileset"):
        if node[key] and isinstance(node[key], str):
            node[key] = move(node[key])
    return tileset
