"""A map with all its layers, in terms that no format owns. Each editor's format implements `LayeredMap`.

What a format needs again later, to refer to a tileset or to make a new map, it describes as `Setup`: plain JSON, which
a model stores. A string in it that starts with FILE is a path. It is absolute in memory, and is stored relative to the
model.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tileloom.maps import Array
from tileloom.maps.stacks import FILE as FILE
from tileloom.maps.stacks import Setup

if TYPE_CHECKING:
    from PIL.Image import Image

EMPTY = -1  # in a layer's cells


class EditorTile(NamedTuple):
    tileset: int  # a place in `Layers.tilesets`
    number: str  # in that tileset, as its format spells it
    flips: str = ""  # some of "hvd", in that order


class TileFacts(NamedTuple):
    names: tuple[str, ...]  # what a designer may call it: first TILESET:NUMBER, then its class, terrain and so on
    picture: Array | None  # RGBA [height, width, 4], flipped as the tile is; None for one that has no art
    corner: tuple[int, int] = (0, 0)  # x and y of the picture's top left, in pixels from that of its cell


@dataclass(frozen=True)
class Layer:
    name: str
    cells: Array  # [height, width]: places in `Layers.tiles`, or EMPTY
    above: bool = False  # it is drawn over the player
    visible: bool = True  # False for one that the game reads but does not show, such as a collision layer
    opacity: float = 1.0


@dataclass(frozen=True)
class Layers:
    layers: list[Layer]  # from the bottom up
    tiles: list[EditorTile]
    tilesets: list[Setup]  # two that are equal are one tileset, in any map of the project
    solid: Array  # [height, width]
    # [height, width]: a code under 2**31 for the collision that the shown tiles give the cell, which no writing can
    # overrule. Its lowest bit is whether they block it, and the rest is for the shapes of large tiles.
    overhangs: Array | None = None
    # [height, width]: places in CELL_ROLES, for ladders and the like. A solid cell's role does not count.
    roles: Array | None = None


class LayeredMap(ABC):
    """One map, read whole into memory. Layers that the designer has hidden, and that mean nothing, are left out."""

    path: Path
    name: str  # among the maps of its file, where there may be several
    suffixes: tuple[str, ...]  # that it can be saved under
    cell_size: tuple[int, int]  # width and height in pixels
    isometric: bool
    content: Layers
    collision: str  # for the report: what `content.solid` was taken from, or "" if the map has none
    fixed: Array  # [height, width]: the cells of doors, signs, spawn points and such; not those of large areas

    @abstractmethod
    def facts(self, tile: EditorTile) -> TileFacts:
        """Raises a FileError that names a missing tileset or picture."""

    @abstractmethod
    def takes(self, layer: int, tileset: Setup) -> bool:
        """Whether a tile of that tileset, which the map may not have yet, can go in that layer."""

    @abstractmethod
    def blank(self) -> Setup:
        """What the format's `new_map(blank, width, height, target) -> LayeredMap` makes an empty map like this from."""

    @abstractmethod
    def rewritten(self, content: Layers, drawn: Array, target: Path) -> dict[Path, bytes]:
        """The files of a copy at `target` whose `drawn` cells have that content, collision included. All else stays.

        `content` starts with the map's own tiles and tilesets, and may have more. It has the map's own layers in their
        order, under the same names; any other layer in it is new. The map itself is not changed.
        """

    def picture(self, content: Layers, drawn: Array) -> "Image | None":
        """The copy that `rewritten` would make, where its editor adds art that the layers' tiles do not show."""
        return None
