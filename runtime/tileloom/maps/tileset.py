"""What each tile id means: its name, glyph, role and look."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.maps import Array

ROLES = ("floor", "wall", "gate", "item", "entrance")
FLIPS = ("left-right", "top-bottom", "diagonal")
GROUPS = ("walkable", "solid")
RESERVED_NAMES = (
    *GROUPS,
    "symmetry",
    "rooms",
    "branches",
    "outer-wall",
    "tokens",
    "edges",
    "origin",
    "style",
    "budget",
    "logits",
)
MAX_TILES = 1024
NEIGHBOUR_SOURCES = ("terrain", "pairs")
SIDES = ("right", "below")

Piece = str | int  # a tile's name, or one of its editor ids


@dataclass(frozen=True)
class Tile:
    name: str
    glyph: str
    role: str = "floor"  # every role but "wall" can be walked on
    colour: str = "#808080"
    density: bool = False  # whether the model gets a low/medium/high condition for this tile
    sprite: str = ""  # built-in art; without it, pictures show the colour
    # The numbers in an editor's files that read as this tile; the first is the one written. For Tiled they are
    # local ids in the tileset, without flip flags, and -1 is an empty cell.
    editor_ids: tuple[int, ...] = ()
    editor_tileset: str = ""  # only where this tile is in another Tiled tileset than the tile set's
    editor_flips: str = ""  # Tiled's flip flags, where a flipped tile is a tile of its own: some of "hvd", in order
    art: str = field(default="", repr=False)  # the editor's own picture of the tile: a PNG in base64
    weights: tuple[float, ...] = ()  # the palette: how often each of `editor_ids` is written
    one_per_map: bool = False  # the palette picks once for the whole map, rather than for each cell

    def __post_init__(self) -> None:
        ids = self.editor_ids
        if not isinstance(ids, list | tuple) or any(type(id_) is not int or abs(id_) >= 2**32 for id_ in ids):
            raise RequestError(f"the editor_ids of {self.name!r} must be whole numbers, such as [3, 4], not {ids!r}")
        object.__setattr__(self, "editor_ids", tuple(ids))
        self._check_weights()
        if self.editor_flips not in ("", "h", "v", "d", "hv", "hd", "vd", "hvd"):
            raise RequestError(f"the editor_flips of {self.name!r} must be some of the letters hvd, in that order")
        if not isinstance(self.name, str) or not self.name.strip() or self.name in RESERVED_NAMES:
            raise RequestError(f"a tile cannot be named {self.name!r}; choose another name")
        if not isinstance(self.glyph, str) or len(self.glyph) != 1 or not self.glyph.isprintable():
            raise RequestError(f"the glyph of {self.name!r} must be one printable character, not {self.glyph!r}")
        if self.role not in ROLES:
            raise unknown(f"role for {self.name!r}:", self.role, ROLES)
        if not isinstance(self.colour, str) or not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise RequestError(f"the colour of {self.name!r} must look like #80c0ff, not {self.colour!r}")

    def _check_weights(self) -> None:
        weights = self.weights
        if not isinstance(weights, list | tuple) or not all(type(w) in (int, float) and 0 <= w < 1e15 for w in weights):
            raise RequestError(f"the weights of {self.name!r} must be numbers from 0, such as [3, 1], not {weights!r}")
        if weights and (len(weights) != len(self.editor_ids) or not any(weights)):
            raise RequestError(f"{self.name!r} needs one weight for each of its editor_ids, and one of them above 0")
        object.__setattr__(self, "weights", tuple(weights))

    @property
    def rgb(self) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return red, green, blue


@dataclass(frozen=True)
class Lock:
    """Opening the door uses up one of the key."""

    door: Piece
    key: Piece


@dataclass(frozen=True)
class TileSet:
    """Tiles in the order of their ids, from 0."""

    tiles: tuple[Tile, ...]
    flips: tuple[str, ...] = ()  # the flips that turn a good map into another good map
    # Rows (a, b) of tile ids that may touch: "right" has b right of a, "below" has b below a. None allows all.
    neighbours: Mapping[str, tuple[tuple[int, int], ...]] | None = None
    editor_tileset: str = ""  # the name of the Tiled tileset that the tiles' `editor_ids` are in
    neighbours_from: str = ""  # where training finds `neighbours`: in "terrain" sets, or the "pairs" in the maps
    locks: tuple[Lock, ...] = ()
    arrival: Piece | None = None  # the entrance that the player starts on
    exit: Piece | None = None
    stairs_inside: bool = False  # no entrance is drawn on a map's outer ring

    def __post_init__(self) -> None:
        if not 2 <= len(self.tiles) <= MAX_TILES:
            raise RequestError(f"a tile set needs 2 to {MAX_TILES} tiles, not {len(self.tiles)}")
        for what, values in ("name", self.names), ("glyph", [tile.glyph for tile in self.tiles]):
            if len(set(values)) < len(values):
                raise RequestError(f"two tiles have the {what} {max(values, key=values.count)!r}; give each its own")
        for flip in self.flips:
            if flip not in FLIPS:
                raise unknown("flip", flip, FLIPS)
        self._check_neighbours()
        self._check_pieces()

    def _check_neighbours(self) -> None:
        if self.neighbours_from and self.neighbours_from not in NEIGHBOUR_SOURCES:
            raise unknown("neighbours_from", self.neighbours_from, NEIGHBOUR_SOURCES)
        if self.neighbours_from and self.flips:
            raise RequestError("flipping a map of art tiles breaks their edges; remove `flips` or `neighbours_from`")
        if self.neighbours is not None:
            ids = {tile for pairs in self.neighbours.values() for pair in pairs for tile in pair}
            if set(self.neighbours) != set(SIDES) or not all(type(id_) is int and 0 <= id_ < len(self) for id_ in ids):
                raise RequestError(f"neighbours needs `right` and `below`: pairs of tile ids from 0 to {len(self) - 1}")

    def _check_pieces(self) -> None:
        if self.has_palette and (bare := [tile.name for tile in self.tiles if not tile.editor_ids]):
            raise RequestError(f"a palette needs editor_ids for every tile, and {bare[0]!r} has none")
        if (self.arrival is None) != (self.exit is None):
            raise RequestError("`arrival` and `exit` go together; give both or neither")
        doors, keys = [lock.door for lock in self.locks], [lock.key for lock in self.locks]
        for what, pieces, role in ("door", doors, "gate"), ("key", keys, "item"), ("stair", self._stairs, "entrance"):
            for piece in pieces:
                if (tile := self.tiles[self.tile_of(piece)]).role != role:
                    raise RequestError(f"the {what} {piece!r} needs the role {role}, and {tile.name!r} is {tile.role}")
        for door in doors:
            if doors.count(door) > 1 or (isinstance(door, int) and self.names[self.tile_of(door)] in doors):
                raise RequestError(f"the door {door!r} is in two locks; give it one key")

    @property
    def _stairs(self) -> list[Piece]:
        return [piece for piece in (self.arrival, self.exit) if piece is not None]

    @cached_property
    def has_palette(self) -> bool:
        """Whether a map's cells each get an editor id of their own."""
        pieces = [*self._stairs, *(piece for lock in self.locks for piece in (lock.door, lock.key))]
        return any(tile.weights for tile in self.tiles) or any(isinstance(piece, int) for piece in pieces)

    def tile_of(self, piece: Piece) -> int:
        if isinstance(piece, str) and piece.isdecimal() and piece not in self.names:
            raise RequestError(f"no tile is named {piece!r}; write an editor id without quotes")
        if type(piece) is not int:
            return self.id(str(piece))
        for index, tile in enumerate(self.tiles):
            if piece in tile.editor_ids:
                return index
        raise RequestError(f"no tile has the editor id {piece}; add it to one's editor_ids")

    def __len__(self) -> int:
        return len(self.tiles)

    @cached_property
    def names(self) -> list[str]:
        return [tile.name for tile in self.tiles]

    @cached_property
    def walkable(self) -> Array:
        return ~self.having("wall")

    def having(self, *roles: str) -> Array:
        """For each tile id, whether it has one of the roles."""
        return np.array([tile.role in roles for tile in self.tiles])

    def id(self, name: str) -> int:
        if name not in self.names:
            raise unknown("tile", name, self.names)
        return self.names.index(name)

    def select(self, names: str | Iterable[str]) -> Array:
        """For each tile id, whether it is among the names, which may include `walkable` and `solid`."""
        chosen = np.zeros(len(self), bool)
        for name in [names] if isinstance(names, str) else names:
            if name in GROUPS:
                chosen |= self.walkable == (name == "walkable")
            else:
                chosen[self.id(name)] = True
        return chosen

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "TileSet":
        pairs = data.get("neighbours")
        return cls(
            tiles=tuple(Tile(**tile) for tile in data["tiles"]),
            flips=tuple(data.get("flips", ())),
            neighbours=pairs and {side: tuple((a, b) for a, b in rows) for side, rows in pairs.items()},
            editor_tileset=data.get("editor_tileset", ""),
            neighbours_from=data.get("neighbours_from", ""),
            locks=tuple(Lock(**lock) for lock in data.get("locks", ())),
            arrival=data.get("arrival"),
            exit=data.get("exit"),
            stairs_inside=data.get("stairs_inside", False),
        )
