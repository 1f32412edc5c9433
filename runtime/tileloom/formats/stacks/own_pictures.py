"""Pictures of maps whose editor adds art of its own, as LDtk's rules do."""

from pathlib import Path

import numpy as np
from PIL.Image import Image

from tileloom.errors import FileError
from tileloom.formats.stacks.editors import editor_module
from tileloom.formats.stacks.file import LayeredFile
from tileloom.formats.stacks.redrawing import Painter
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet

ADDS_ART = ("ldtk",)


def own_picture(tiles: Grid, tileset: TileSet, source: Source | None) -> Image | None:
    """None where the stacks' art is all there is, or all that is left because the game's files are gone."""
    if not tileset.stacks or tileset.stacks.project.editor not in ADDS_ART:
        return None
    project, (height, width) = tileset.stacks.project, tiles.shape
    try:
        if source and isinstance(source.file, LayeredFile) and source.tiles.shape == tiles.shape:
            found, before = source.file.layered, source.file.maps[0].values
            tileset = max(tileset, source.file.tileset, key=len)
        else:
            found = editor_module(project.editor).new_map(project.blank, width, height, Path("picture"))
            before = np.full(tiles.shape, UNDRAWN)
        drawn = tiles != before
        return found.picture(Painter(found, before, tileset).painted(tiles, drawn), drawn)
    except FileError:
        return None
