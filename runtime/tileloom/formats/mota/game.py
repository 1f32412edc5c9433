"""What general code asks of this format: this module is a `GameFormat`."""

from pathlib import Path

from tileloom.formats.mota import floors

NO_NEW_FILES = "can only be a redraw of a mota-js floor; add new floors with `tileloom mota`"


def is_map(path: Path) -> bool:
    return path.parent.name == "floors" and (path.parent.parent / "maps.js").is_file()


def read(path: Path) -> floors.Floor:
    return floors.read(path)


def palette_sources(path: Path) -> list[Path]:
    """The floor itself, and the project's other floors."""
    return [path.resolve(), path.resolve().parent]
