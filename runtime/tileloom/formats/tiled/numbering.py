"""Global ids for tiles in a map that may not have their tilesets yet."""

import os

from tileloom.errors import FileError
from tileloom.formats.tiled.cells import FLAGS, ID_BITS
from tileloom.formats.tiled.editing import Changes
from tileloom.formats.tiled.setups import tileset_of
from tileloom.formats.tiled.tilesets import Tileset
from tileloom.formats.tiled.whole_map import WholeMap
from tileloom.maps.stacks import Setup

CUT = ("tilewidth", "tileheight", "margin", "spacing")


class Numbering:
    """It adds each tileset to the map when the first of its tiles is asked for."""

    def __init__(self, whole: WholeMap, editing: Changes) -> None:
        self.whole, self.editing = whole, editing
        self.tilesets = list(whole.tilesets)  # with those that are added
        self._known = [(whole.setup(tileset), tileset) for tileset in whole.tilesets]

    def gid(self, setup: Setup, number: int, flips: str = "") -> int:
        tileset = next((tileset for known, tileset in self._known if known == setup), None)
        if tileset is None:
            tileset = self._find_or_add(setup)
            self._known.append((setup, tileset))
        return tileset.first + number | sum(FLAGS[letter] for letter in flips)

    def _find_or_add(self, setup: Setup) -> Tileset:
        new = tileset_of(setup, self._free_id(), self.whole.origin)
        if own := next((tileset for tileset in self.tilesets if _is_copy(tileset, new)), None):
            return own
        if new.end() > ID_BITS:
            raise FileError(f"{self.whole.path} has no tile ids left for the tileset {new.name!r}")
        self.editing.add_tileset(setup, new.first)
        self.tilesets.append(new)
        return new

    def _free_id(self) -> int:
        used = max(int((layer.gids & ID_BITS).max(initial=0)) for layer in self.whole.layers)
        return max(used + 1, self.tilesets[-1].end() if self.tilesets else 1)


def _is_copy(own: Tileset, new: Tileset) -> bool:
    """Games embed a tileset in some maps and refer to it from others. One map does not need it twice."""
    own_image, new_image = own.sheet, new.sheet
    if not (own_image and new_image and os.path.realpath(own_image) == os.path.realpath(new_image)):
        return False
    return own.name == new.name and own.end() - own.first >= new.end() - new.first and _look(own) == _look(new)


def _look(tileset: Tileset) -> list[object]:
    outline = tileset.outline
    offset = [float(outline.get("tileoffset", {}).get(axis, 0)) for axis in "xy"]
    colour = (outline.get("transparentcolor") or "")[-6:].lower()
    return [*(int(outline.get(key, 0)) for key in CUT), *offset, colour]
