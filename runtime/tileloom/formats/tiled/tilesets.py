"""The tilesets of a Tiled map, embedded or external: what they say about each tile, and its picture."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tileloom.errors import FileError
from tileloom.formats.contents import read_json
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.cells import ID_BITS
from tileloom.formats.tiled.identity import Identity
from tileloom.formats.tiled.images import Version, file_version, image_digest, image_size, load_image
from tileloom.formats.tiled.meanings import role_of_tile
from tileloom.formats.tiled.names import unspelled
from tileloom.formats.tiled.outline import Outline, class_of, properties_of
from tileloom.formats.tiled.xml_document import tileset_outline
from tileloom.formats.tiled.xml_file import XmlFile

if TYPE_CHECKING:
    from PIL.Image import Image

PROPERTY = "tileloom"
MAX_TILESET_TILES = 2**16
# A Wang id has eight colours, clockwise from the top. Each flip, in Tiled's order, swaps places that add up to this.
WANG_MIRRORS = {"d": 6, "h": 0, "v": 4}


def locate(tilesets: Sequence["Tileset"], gid: int) -> tuple["Tileset", int] | None:
    """A tile's tileset and its id there. The tilesets are in the order of their first ids."""
    index = bisect_right(tilesets, gid & ID_BITS, key=lambda tileset: tileset.first) - 1
    return (tilesets[index], (gid & ID_BITS) - tilesets[index].first) if index >= 0 else None


class Tileset:
    def __init__(self, reference: Outline, owner: Path) -> None:
        """`owner` is the map or the template that has the reference."""
        self.first = int(reference["firstgid"])
        self.path, self.outline, tiles = owner, reference, None
        if source := reference.get("source"):
            self.path = owner.parent / source
            if source.startswith((":/", "qrc:")):  # built into Tiled
                self.outline = {"name": self.path.stem}
            elif version := file_version(self.path):
                self.outline, tiles = _read_tileset(Path(os.path.realpath(self.path)), version)
            else:
                raise FileError(f"{owner} needs the tileset {self.path}, which is missing")
        self.name = unspelled(str(self.outline.get("name") or self.path.stem))
        self.tiles = _tiles_of(self.outline) if tiles is None else tiles
        self.count = self._count()

    def ids(self) -> list[int]:
        return sorted({*range(self.count), *self.tiles})

    def end(self) -> int:
        """The first global id past its own. Tiled counts an image's tiles anew, and a game may believe the file."""
        columns, rows = self._columns_and_rows(self._image_size(self.outline)) if self.sheet else (0, 0)
        return self.first + max(int(self.outline.get("tilecount", 0)), columns * rows, max(self.tiles, default=0) + 1)

    def tile_info(self, number: int, flips: str, label: str) -> TileInfo:
        """`label` is what the tile set calls this tileset."""
        tile = self.tiles.get(number, {})
        properties = properties_of(tile)
        group = unspelled(str(properties.get(PROPERTY) or ""))
        class_name = unspelled(class_of(tile))
        tags = [str(name) for name, value in properties.items() if value is True or value == "true"]
        if tile.get("objectgroup", {}).get("objects"):
            tags.append("solid")
        return TileInfo(
            "tiled",
            number=number,
            tileset=label,
            flips=flips,
            names=tuple(name for name in (group, class_name) if name),
            group=group,
            tags=tuple(tags),
            role=role_of_tile(tile),
            terrain=self._terrain(number, flips),
        )

    def identity(self) -> Identity:
        """A collection of images goes by its first."""
        pictured = [self.outline, *(self.tiles[number] for number in sorted(self.tiles))]
        first = next((item for item in pictured if item.get("image") or item.get("imagedata")), {})
        file, content = "", first.get("imagedata") or ""
        if first.get("image"):
            file = Path(os.path.realpath(self._image_path(first))).as_posix()
            content = image_digest(Path(file))
        width, height, margin, spacing = self._geometry
        cut = f"{width}x{height}" if first is self.outline else "images"
        digest = hashlib.sha256(f"{content} {cut} {margin} {spacing}".encode()).hexdigest()[:8] if content else ""
        meanings = set()
        for number, tile in self.tiles.items():
            info, image = self.tile_info(number, "", ""), Path(tile.get("image") or "").name
            if info.names or info.tags or image:
                meanings.add((number, info.names, frozenset(info.tags), image))
        return Identity(self.name, file, cut, digest, frozenset(meanings))

    def tile_size(self, number: int) -> tuple[int, int]:
        """In pixels. It is 0 where the tileset does not say."""
        tile = self.tiles.get(number, {})
        if not tile.get("image"):
            return self._geometry[0], self._geometry[1]
        width, height = self._image_size(tile)
        return int(tile.get("width", width)), int(tile.get("height", height))

    def _count(self) -> int:
        """How many tiles its one image is cut into. Files from before Tiled 0.13 do not say."""
        if not self.outline.get("image"):
            return 0
        count = int(self.outline.get("tilecount", 0))
        if not count:
            columns, rows = self._columns_and_rows(self._image_size(self.outline))
            count = columns * rows
        return min(count, MAX_TILESET_TILES)

    def _columns_and_rows(self, size: tuple[int, int]) -> tuple[int, int]:
        width, height, margin, spacing = self._geometry
        if min(width, height) < 1:
            return 0, 0
        columns = (size[0] - margin + spacing) // (width + spacing)
        rows = (size[1] - margin + spacing) // (height + spacing)
        return max(columns, 0), max(rows, 0)

    def _image_path(self, item: Outline) -> Path:
        return self.path.parent / str(item["image"])

    def _image_size(self, item: Outline) -> tuple[int, int]:
        """The image itself is believed before the file, as Tiled does."""
        return image_size(self._image_path(item)) or (int(item.get("imagewidth", 0)), int(item.get("imageheight", 0)))

    def _terrain(self, number: int, flips: str) -> tuple[tuple[int, tuple[int, ...]], ...]:
        terrain = []
        for wang_set, colours in self._wang_ids.get(number, ()):
            for letter, total in WANG_MIRRORS.items():
                colours = [colours[(total - place) % 8] for place in range(8)] if letter in flips else colours
            terrain.append((wang_set, tuple(colours)))
        return tuple(terrain)

    @cached_property
    def _wang_ids(self) -> dict[int, list[tuple[int, list[int]]]]:
        found: dict[int, list[tuple[int, list[int]]]] = {}
        for index, wang_set in enumerate(self.outline.get("wangsets", ())):
            for tile in wang_set.get("wangtiles", ()):
                colours = tile["wangid"]
                if isinstance(colours, str):  # before Tiled 1.5, a hexadecimal digit for each place, the top one last
                    old = colours.startswith("0x")
                    colours = [int(colours, 16) >> 4 * place & 15 for place in range(8)] if old else colours.split(",")
                if len(colours) != 8:
                    raise ValueError(f"the Wang id of tile {tile['tileid']} does not have 8 colours")
                found.setdefault(int(tile["tileid"]), []).append((index, [int(colour) for colour in colours]))
        return found

    def picture(self, number: int, flips: str) -> "Image | None":
        """None if the image is missing or unreadable: art is only for looking at."""
        path = self.image_of(number)
        image = load_image(path) if path else None
        return self.cut_from(image, number, flips) if image else None

    def image_of(self, number: int) -> Path | None:
        tile = self.tiles.get(number, {})
        return self._image_path(tile) if tile.get("image") else self.sheet

    def cut_from(self, image: "Image", number: int, flips: str) -> "Image | None":
        """None if the tile lies outside its image."""
        from PIL import Image

        tile = self.tiles.get(number, {})
        width, height = self.tile_size(number)
        if tile.get("image"):
            left, top = int(tile.get("x", 0)), int(tile.get("y", 0))
        else:
            margin, spacing = self._geometry[2:]
            row, column = divmod(number, max(1, self._columns_and_rows(image.size)[0]))
            left, top = margin + column * (width + spacing), margin + row * (height + spacing)
        if min(width, height) < 1 or min(left, top) < 0 or left + width > image.width or top + height > image.height:
            return None
        picture, turn = image.crop((left, top, left + width, top + height)), Image.Transpose
        for letter, how in ("d", turn.TRANSPOSE), ("h", turn.FLIP_LEFT_RIGHT), ("v", turn.FLIP_TOP_BOTTOM):
            picture = picture.transpose(how) if letter in flips else picture
        return picture

    @cached_property
    def sheet(self) -> Path | None:
        """The one image that its tiles are cut from."""
        return self._image_path(self.outline) if self.outline.get("image") else None

    @cached_property
    def _geometry(self) -> list[int]:
        return [int(self.outline.get(key, 0)) for key in ("tilewidth", "tileheight", "margin", "spacing")]


@lru_cache(256)
def _read_tileset(path: Path, version: Version) -> tuple[Outline, dict[int, Outline]]:
    """Its outline and its tiles, once for all the maps that use it."""
    is_xml = path.suffix.lower() in (".tsx", ".xml")
    outline = tileset_outline(XmlFile(path, "tileset").root) if is_xml else read_json(path)
    return outline, _tiles_of(outline)


def _tiles_of(tileset: Outline) -> dict[int, Outline]:
    """By id. JSON from before Tiled 1.2 has them by id already, and their properties apart."""
    listed = tileset.get("tiles") or []
    if isinstance(listed, dict):
        tiles = {int(number): tile for number, tile in listed.items()}
    else:
        tiles = {int(tile["id"]): tile for tile in listed}
    for number, properties in (tileset.get("tileproperties") or {}).items():
        tiles[int(number)] = tiles.get(int(number), {}) | {"properties": properties}
    return tiles
