"""A tile's picture, and where Godot draws it."""

from typing import TYPE_CHECKING

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_NESTING, too_deep
from tileloom.formats.godot.documents import Section
from tileloom.formats.godot.project import Project, declaration
from tileloom.formats.godot.tilesets import MAX_TILE_SIDE, AtlasTile, GodotTileSet
from tileloom.formats.layered import TileFacts
from tileloom.formats.tiled.images import load_image
from tileloom.maps import Array

if TYPE_CHECKING:
    from PIL.Image import Image

WRAPPED = {"AtlasTexture": "atlas", "CanvasTexture": "diffuse_texture"}  # textures that show another
OWN_FLIPS = {"h": "flip_h", "v": "flip_v", "d": "transpose"}


class Art:
    def __init__(self, tileset: GodotTileSet) -> None:
        self.tileset = tileset
        self._textures: dict[Section, Image | None] = {}

    def facts(self, number: str, flips: str) -> TileFacts:
        names = self.tileset.names(number)
        tile = self.tileset.atlas_tile(number)
        picture = self._cut(tile) if tile else None
        if tile is None or picture is None:
            return TileFacts(names, None)

        tint = tile.source.numbers(f"{tile.prefix}modulate", 1, 1, 1, 1)
        if tint != [1, 1, 1, 1]:
            picture = np.clip(np.rint(picture * np.array(tint)), 0, 255).astype(np.uint8)
        own_flips = "".join(flip for flip, key in OWN_FLIPS.items() if tile.source.get(tile.prefix + key))
        picture = _flipped(_flipped(picture, own_flips), flips)

        # A cell's flips turn the texture's origin with it. An alternative's own flips do not.
        x, y = flipped_points(np.array(tile.source.pair(f"{tile.prefix}texture_origin", 0, 0)), flips).tolist()
        cell_width, cell_height = self.tileset.lattice.cell_size
        height, width = picture.shape[:2]
        corner = (cell_width - width) // 2 - x, (cell_height - height) // 2 - y
        return TileFacts(names, np.ascontiguousarray(picture), corner)

    def _cut(self, tile: AtlasTile) -> Array | None:
        source = tile.source
        if source not in self._textures:
            self._textures[source] = _texture(source, "texture", self.tileset.project)
        texture = self._textures[source]
        if texture is None:
            return None
        separation = np.array(source.pair("separation", 0, 0))
        step = separation + source.pair("texture_region_size", 16, 16)
        left, top = (step * (tile.column, tile.row) + source.pair("margins", 0, 0)).tolist()
        width, height = (step * source.pair(f"{tile.column}:{tile.row}/size_in_atlas", 1, 1) - separation).tolist()
        if not (1 <= width <= MAX_TILE_SIDE and 1 <= height <= MAX_TILE_SIDE):
            raise FileError(
                f"{source.document.path} has a {width}x{height} tile; a side must be from 1 to {MAX_TILE_SIDE} pixels"
            )
        if not (0 <= left < texture.width and 0 <= top < texture.height):
            return None
        return np.asarray(texture.crop((left, top, left + width, top + height)))


def flipped_points(points: Array, flips: str) -> Array:
    """`points` is [..., 2], from the centre of a cell."""
    if "d" in flips:
        points = points[..., ::-1]
    return points * (-1 if "h" in flips else 1, -1 if "v" in flips else 1)


def _flipped(picture: Array, flips: str) -> Array:
    if "d" in flips:
        picture = picture.swapaxes(0, 1)
    if "h" in flips:
        picture = picture[:, ::-1]
    if "v" in flips:
        picture = picture[::-1]
    return picture


def _texture(owner: Section, key: str, project: Project, depth: int = 0) -> "Image | None":
    """None for a texture that only Godot can draw, such as an SVG file or a gradient."""
    if depth > MAX_NESTING:
        raise too_deep(owner.document.path)
    declared = declaration(owner.document, owner.get(key))
    if declared is None:
        return None
    if declared.tag == "ext_resource":
        path = project.existing(declared, "picture")
        if path.suffix.lower() != ".tres":
            return load_image(path)
    resource = project.resource(declared, "picture")
    kind = resource.type or resource.document.header.type
    if kind not in WRAPPED:
        return None
    image = _texture(resource, WRAPPED[kind], project, depth + 1)
    left, top, width, height = (max(0, int(number)) for number in resource.numbers("region", 0, 0, 0, 0))
    if image is None or not (width and height):
        return image
    right, bottom = min(left + width, image.width), min(top + height, image.height)
    return image.crop((left, top, right, bottom)) if left < right and top < bottom else None
