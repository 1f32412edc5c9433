"""The table of formats by extension. Modules are named, and not imported, to keep the command quick to start."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from tileloom.formats.contents import MapFile


@dataclass(frozen=True)
class Format:
    writer: str = ""  # the module that makes new files, if one does
    is_read: bool = True
    is_single: bool = False  # a file is one map, or one picture
    shows_stacks: bool = False  # it can show a cell with two tiles, such as a box on a goal
    game: str = ""  # the module that is its `GameFormat`, if it has one


class GameFormat(Protocol):
    """A format whose maps mean something only inside a game's project, which defines their tiles."""

    NO_NEW_FILES: str  # what follows a file's name in the refusal to make it

    def is_map(self, path: Path) -> bool:
        """Whether a file with its extension, found in a folder, is one of a project's maps."""

    def read(self, path: Path) -> MapFile: ...

    def palette_sources(self, path: Path) -> list[Path]:
        """The files and folders from which to learn the palette for a redraw of this map."""


TEXT = Format("text", shows_stacks=True)
TABLE = Format("csv_table")
TILED = Format("tiled.new", is_single=True)
LDTK = Format("ldtk.new")
SCENE = Format("stacks.new_maps")  # a scene may hold several maps, or something else altogether
PICTURE = Format("png", is_read=False, is_single=True, shows_stacks=True)
UNKNOWN = Format(is_read=False)
FORMATS = {
    ".txt": TEXT,
    ".xsb": TEXT,
    ".sok": TEXT,
    ".slc": Format(),
    ".csv": TABLE,
    ".tsv": TABLE,
    ".json": Format("json_grids"),
    ".npy": Format("npy"),
    ".png": PICTURE,
    ".tmx": TILED,
    ".tmj": TILED,
    ".ldtk": LDTK,
    ".tscn": SCENE,
    ".js": Format(is_single=True, game="mota.game"),
}
TEXT_SUFFIXES = tuple(suffix for suffix, kind in FORMATS.items() if kind is TEXT)


def format_of(path: Path) -> Format:
    return FORMATS.get(path.suffix.lower(), UNKNOWN)


def game_of(path: Path) -> GameFormat | None:
    module = format_of(path).game
    return cast(GameFormat, import_module(f"tileloom.formats.{module}")) if module else None
