"""Which of an editor's tiles a model's tile stands for."""

from dataclasses import dataclass
from typing import NamedTuple

from tileloom.errors import RequestError
from tileloom.maps.stacks import Setup

FLIP_FLAGS = ("", "h", "v", "d", "hv", "hd", "vd", "hvd")


@dataclass(frozen=True)
class EditorTiles:
    # The numbers in an editor's files that read as the tile; the first is the one written. For Tiled they are
    # local ids in the tileset, without flip flags, and -1 is an empty cell.
    ids: tuple[int, ...] = ()
    tileset: str = ""  # only where they are in another Tiled tileset than the tile set's `editor_tileset`
    flips: str = ""  # Tiled's flip flags, where a flipped tile is a tile of its own

    def __post_init__(self) -> None:
        ids = self.ids
        if not isinstance(ids, list | tuple) or any(type(id_) is not int or abs(id_) >= 2**32 for id_ in ids):
            raise RequestError(f"editor_ids must be whole numbers, such as [3, 4], not {ids!r}")
        object.__setattr__(self, "ids", tuple(ids))
        if self.flips not in FLIP_FLAGS:
            raise RequestError("editor_flips must be some of the letters hvd, in that order")


class GameTile(NamedTuple):
    tileset: Setup
    number: str
    flips: str


class GameTiles(NamedTuple):
    """What it takes to make a new one-layer Tiled map with the game's own tilesets."""

    blank: Setup
    by_name: dict[str, GameTile | None]  # None is an empty cell
    has_collision: bool
