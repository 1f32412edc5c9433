"""What the editors' example projects share: the bundled tower model's maps and art, made when one is copied out."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from tileloom import Generator
from tileloom.errors import FileError
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sprites import tile_art

SEED = 7


def start_example(folder: Path) -> Generator:
    """The examples' model, once `folder` is known to hold nothing of the user's."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(f"{folder} already exists and is not an empty folder; name a new one")
    return Generator.load("tower", device="cpu")


def tile_sheet(tileset: TileSet) -> bytes:
    """A PNG of the tiles in one row, in the order of their ids."""
    png = io.BytesIO()
    Image.fromarray(np.hstack(list(tile_art(tileset)))).save(png, "PNG")
    return png.getvalue()
