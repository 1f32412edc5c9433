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

from tileloom.formats.contents import dump_json
from tileloom.formats.layered import FILE
from tileloom.formats.relocation import NOT_RELATIVE, relocated
from tileloom.formats.tiled.blocks import Document
from tileloom.formats.tiled.json_paths import PathFinder
from tileloom.formats.tiled.outline import Outline
from tileloom.formats.tiled.tilesets import Tileset
from tileloom.formats.tiled.xml_document import XmlDocument, paths_in, tileset_outline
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
        return {"tsx": tostring(moved_xml(element, place), "unicode"), "files": files}
    outline = {key: value for key, value in copy.deepcopy(reference).items() if key != "firstgid"}
    return {"tsj": json.dumps(moved_json(outline, "tileset", place, owner), sort_keys=True), "files": files}


def tileset_of(setup: Setup, first: int, owner: Path) -> Tileset:
    """As it would be in the map `owner`, which need not be saved yet."""

    def absolute(stored: str) -> str:
        return stored.removeprefix(FILE)

    if "source" in setup:
        reference = {"source": absolute(setup["source"])}
    elif "tsx" in setup:
        reference = tileset_outline(embedded_xml(setup, owner, absolute))
    else:
        reference = embedded_json(setup, owner, absolute)
    return Tileset(reference | {"firstgid": first}, owner)


def embedded_xml(setup: Setup, owner: Path, spell: Callable[[str], str]) -> Element:
    """`spell` gives the reference for a stored path."""
    element = XmlFile(owner, "tileset", setup["tsx"].encode()).root
    return moved_xml(element, lambda place: spell(setup["files"][int(place)]))


def embedded_json(setup: Setup, owner: Path, spell: Callable[[str], str]) -> Outline:
    def path(place: str) -> str:
        # Only a project says which members of a class are paths, and the owner may be in another one.
        return spell(setup["files"][int(place)]) if place.isdigit() else place

    return moved_json(json.loads(setup["tsj"]), "tileset", path, owner)


def moved_xml(part: Element, move: Callable[[str], str]) -> Element:
    for element, name in paths_in(part):
        element.set(name, move(element.attrib[name]))
    return part


def moved_json(part: Outline, kind: str, move: Callable[[str], str], owner: Path) -> Outline:
    for node, key in PathFinder(owner).places(part, kind):
        if node[key] and isinstance(node[key], str):
            node[key] = move(node[key])
    return part


def tileset_file(setup: Setup, beside: Path) -> tuple[str, bytes]:
    """The suffix and the content of a file of its own for an embedded tileset."""

    def spell(stored: str) -> str:
        return written_path(stored, beside)

    if "tsx" in setup:
        return ".tsx", tostring(embedded_xml(setup, beside, spell), "UTF-8", xml_declaration=True) + b"\n"
    return ".tsj", dump_json(embedded_json(setup, beside, spell) | {"type": "tileset"})
