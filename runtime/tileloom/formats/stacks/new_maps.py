"""New maps of a layered model, in the format of the editor that it learned from."""

from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.stacks.editors import SUFFIXES, editor_module
from tileloom.formats.stacks.moved import check_present
from tileloom.formats.stacks.redrawing import redrawn_files
from tileloom.maps import MIN_SIDE, UNDRAWN, Grid
from tileloom.maps.stored_stacks import EDITORS
from tileloom.maps.tileset import TileSet


def new_map_files(tiles: Grid, tileset: TileSet, target: Path) -> dict[Path, bytes]:
    if not tileset.stacks:
        raise FileError(f"{target} needs tiles that were learned from Godot scenes; write another format")
    project, (height, width) = tileset.stacks.project, tiles.shape
    if (editor := SUFFIXES[target.suffix.lower()]) != project.editor:
        suffix = next(suffix for suffix, owner in SUFFIXES.items() if owner == project.editor)
        raise FileError(
            f"{target} would be a map of {EDITORS[editor]}, but the tiles are those of {EDITORS[project.editor]} maps;"
            f" end its name in {suffix}"
        )
    check_present(project.blank)
    blank = editor_module(project.editor).new_map(project.blank, width, height, target)
    return redrawn_files(blank, np.full(tiles.shape, UNDRAWN), tiles, tileset, target)


def files_beside(tileset: TileSet, target: Path) -> list[Path]:
    """The files that go with a new map. Making an empty one also shows whether any can be made."""
    files = new_map_files(np.full((MIN_SIDE, MIN_SIDE), UNDRAWN), tileset, target)
    return [path for path in files if path != target]
