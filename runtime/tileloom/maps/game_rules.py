"""What a game does with its tiles: which key opens which door, where the player comes and goes, and how."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tileloom.errors import RequestError
from tileloom.maps import Piece
from tileloom.maps.movement import Movement

if TYPE_CHECKING:
    from tileloom.maps.tileset import Tile, TileSet


@dataclass(frozen=True)
class Lock:
    """Opening the door uses up one of the key."""

    door: Piece
    key: Piece


@dataclass(frozen=True)
class GameRules:
    locks: tuple[Lock, ...] = ()
    arrival: Piece | None = None  # the entrance that the player starts on
    exit: Piece | None = None
    stairs_inside: bool = False  # no entrance is drawn on a map's outer ring
    movement: Movement | None = None
    puzzle: str = ""  # the name of the check that says whether a level can be solved

    def __post_init__(self) -> None:
        if (self.arrival is None) != (self.exit is None):
            raise RequestError("`arrival` and `exit` go together; give both or neither")

    @property
    def names_editor_ids(self) -> bool:
        return any(isinstance(piece, int) for _, piece, _ in self._pieces())

    def check(self, tileset: "TileSet") -> None:
        """Each piece must be a tile with the right role, and each door must have one key."""
        for what, piece, role in self._pieces():
            tile = tileset.tiles[tileset.tile_of(piece)]
            if tile.role != role:
                raise RequestError(f"the {what} {piece!r} needs the role {role}, and {tile.name!r} is {tile.role}")
        doors = [lock.door for lock in self.locks]
        for door in doors:
            is_also_named = isinstance(door, int) and tileset.names[tileset.tile_of(door)] in doors
            if doors.count(door) > 1 or is_also_named:
                raise RequestError(f"the door {door!r} is in two locks; give it one key")

    def _pieces(self) -> list[tuple[str, Piece, str]]:
        """Each piece, between what it is called and the role that it needs."""
        doors = [("door", lock.door, "gate") for lock in self.locks]
        keys = [("key", lock.key, "item") for lock in self.locks]
        stairs = [("stair", piece, "entrance") for piece in (self.arrival, self.exit) if piece is not None]
        return doors + keys + stairs


def usual_puzzle(tiles: "Iterable[Tile]") -> str:
    """For tiles that do not say which puzzle they are for: the one whose names and glyphs they have, if any."""
    found = {(tile.name, tile.glyph) for tile in tiles}
    return "sokoban" if found >= {("box", "$"), ("goal", "."), ("player", "@")} else ""
