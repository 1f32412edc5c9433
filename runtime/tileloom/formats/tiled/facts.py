"""What a tile of a layered map is called, and how it looks."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.layered import TileFacts
from tileloom.formats.tiled.images import load_image
from tileloom.formats.tiled.tilesets import Tileset
from tileloom.maps import Array

if TYPE_CHECKING:
    from PIL.Image import Image


class TileReader:
    def __init__(self, tileset: Tileset, cell_size: tuple[int, int]) -> None:
        self.tileset, self.cell_size = tileset, cell_size
        self._images: dict[Path, Image] = {}

    def facts(self, number: int, flips: str) -> TileFacts:
        names, outline = self._names(number), self.tileset.outline
        path = self.tileset.image_of(number)
        picture = self.tileset.cut_from(self._image(path), number, flips) if path else None
        if picture is None:
            return TileFacts(names, None)
        offset = outline.get("tileoffset", {})
        x, y = float(offset.get("x", 0)), float(offset.get("y", 0))
        if outline.get("tilerendersize") == "grid":
            from PIL.Image import Resampling

            x, y = x * self.cell_size[0] / picture.width, y * self.cell_size[1] / picture.height
            picture = picture.resize(self.cell_size, Resampling.NEAREST)
        # A picture stands on the bottom left corner of its cell.
        corner = round(x), round(y) + self.cell_size[1] - picture.height
        return TileFacts(names, _keyed(np.array(picture), outline.get("transparentcolor")), corner)

    def _names(self, number: int) -> tuple[str, ...]:
        tileset = self.tileset
        info = tileset.tile_info(number, "", "")
        names = [f"{tileset.name}:{number}", *info.names, *info.tags]
        for wang_set, places in info.terrain:
            colours = tileset.outline["wangsets"][wang_set].get("colors", ())
            names += [str(colour.get("name", "")) for index, colour in enumerate(colours, 1) if index in places]
        if image := tileset.tiles.get(number, {}).get("image"):
            names.append(Path(image).stem)
        return tuple(dict.fromkeys(filter(None, names)))

    def _image(self, path: Path) -> "Image":
        if path not in self._images:
            if not (image := load_image(path)):
                problem = "cannot be read as a picture" if path.is_file() else "is missing"
                raise FileError(f"{self.tileset.path} needs the picture {path}, which {problem}")
            self._images[path] = image
        return self._images[path]


def _keyed(picture: Array, colour: str | None) -> Array:
    """With the tileset's transparent colour taken out."""
    if colour:
        picture[(picture[..., :3] == tuple(bytes.fromhex(colour[-6:]))).all(axis=-1)] = 0
    return picture
