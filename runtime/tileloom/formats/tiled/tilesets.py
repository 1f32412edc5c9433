"""The tilesets of a Tiled map, embedded or external: what they say about each tile, and its picture."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tileloom.errors import FileError
from tileloom.formats.contents import read_json
from tileloom.formats.marks import Mark
from tileloom.formats.tiled.json_document import Outline
from tileloom.formats.tiled.xml_document import read_xml, tileset_outline

if TYPE_CHECKING:
    from PIL.Image import Image

PROPERTY = "tileloom"
MAX_TILESET_TILES = 2**16
MAX_IMAGE_PIXELS = 8192**2
# A Wang id has eight colours, clockwise from the top. Each flip, in Tiled's order, swaps places that add up to this.
WANG_MIRRORS = {"d": 6, "h": 0, "v": 4}


class Tileset:
    def __init__(self, reference: Outline, map_path: Path) -> None:
        self.first = int(reference["firstgid"])
        self.path, self.outline = map_path, reference
        if source := reference.get("source"):
            self.path = map_path.parent / source
            if source.startswith((":/", "qrc:")):  # built into Tiled
                self.outline = {"name": self.path.stem}
            elif not self.path.is_file():
                raise FileError(f"{map_path} needs the tileset {self.path}, which is missing")
            elif self.path.suffix.lower() in (".tsx", ".xml"):
                self.outline = tileset_outline(read_xml(self.path, "tileset"))
            else:
                self.outline = read_json(self.path)
        self.name = str(self.outline.get("name") or self.path.stem)
        tiles = self.outline.get("tiles", [])
        self.tiles = {int(tile["id"]): tile for tile in tiles} if isinstance(tiles, list) else {}

    def ids(self) -> list[int]:
        count = min(int(self.outline.get("tilecount", 0)), MAX_TILESET_TILES) if self.outline.get("image") else 0
        return sorted({*range(count), *self.tiles})

    def mark(self, number: int, flips: str) -> Mark:
        tile = self.tiles.get(number, {})
        properties = {item["name"]: item.get("value") for item in tile.get("properties", ())}
        group, label = str(properties.get(PROPERTY) or ""), str(tile.get("class") or tile.get("type") or "")
        tags = [str(name) for name, value in properties.items() if value is True or value == "true"]
        tags += ["solid"] if tile.get("objectgroup", {}).get("objects") else []
        names = tuple(name for name in (group, label) if name)
        return Mark("tiled", "", number, self.name, flips, names, group, tuple(tags), "", self._terrain(number, flips))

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
        from PIL import Image

        tile = self.tiles.get(number, {})
        source = tile.get("image") or self.outline.get("image")
        path = self.path.parent / (source or "")
        image = _load_image(path, path.stat().st_mtime_ns) if path.is_file() else None
        if image is None:
            return None
        if tile.get("image"):
            left, top = int(tile.get("x", 0)), int(tile.get("y", 0))
            width, height = int(tile.get("width", image.width)), int(tile.get("height", image.height))
        else:
            width, height, margin, spacing = self._geometry
            row, column = divmod(number, max(1, (image.width - margin + spacing) // (width + spacing)))
            left, top = margin + column * (width + spacing), margin + row * (height + spacing)
        if min(width, height) < 1 or min(left, top) < 0 or left + width > image.width or top + height > image.height:
            return None
        picture, turn = image.crop((left, top, left + width, top + height)), Image.Transpose
        for letter, how in ("d", turn.TRANSPOSE), ("h", turn.FLIP_LEFT_RIGHT), ("v", turn.FLIP_TOP_BOTTOM):
            picture = picture.transpose(how) if letter in flips else picture
        return picture

    @cached_property
    def _geometry(self) -> list[int]:
        return [int(self.outline.get(key, 0)) for key in ("tilewidth", "tileheight", "margin", "spacing")]


@lru_cache(4)
def _load_image(path: Path, modified: int) -> "Image | None":
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG", "JPEG", "BMP", "GIF", "WEBP"]) as image:
            return image.convert("RGBA") if image.width * image.height <= MAX_IMAGE_PIXELS else None
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
