"""The vocabulary of a model: what each tile id is called, how it behaves, and which may touch.

A tile also holds its look, its editor's tiles and its palette entry, and the tile set holds the game's rules. Each of
those has a module of its own. In files they are all flat keys, which `to_dict` and `from_dict` name.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.maps import Array, Piece
from tileloom.maps.beside import Beside
from tileloom.maps.editor_tiles import EditorTiles, GameTiles
from tileloom.maps.game_rules import GameRules, Lock, usual_puzzle
from tileloom.maps.look import Look
from tileloom.maps.movement import MOVEMENT_ROLES, Movement
from tileloom.maps.palette import PaletteEntry, check_palette
from tileloom.maps.stacks import MAX_STACKS, Folder, Stacks
from tileloom.maps.stored_stacks import stacks_from_dict, stacks_to_dict

ROLES = ("floor", "wall", "gate", "item", "entrance", *MOVEMENT_ROLES)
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
FLIPPED_ART = "flipping a map of art tiles breaks their edges; remove `flips` or `neighbours_from`"
SIDES = ("right", "below")
NO_EDITOR_TILES, NO_PALETTE = EditorTiles(), PaletteEntry()  # shared, since there may be thousands of stacks
STACK_KEYS = ("name", "glyph", "role", "colour", "density")  # all that a stack's tile has of its own


@dataclass(frozen=True)
class Tile:
    name: str
    glyph: str
    role: str = "floor"  # every role but "wall" and "hazard" can be walked on
    density: bool = False  # whether the model gets a low/medium/high condition for this tile
    look: Look = field(default_factory=Look)
    editor: EditorTiles = NO_EDITOR_TILES
    palette: PaletteEntry = NO_PALETTE

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip() or self.name in RESERVED_NAMES:
            raise RequestError(f"a tile cannot be named {self.name!r}; choose another name")
        if not isinstance(self.glyph, str) or len(self.glyph) != 1 or not self.glyph.isprintable():
            raise RequestError(f"the glyph of {self.name!r} must be one printable character, not {self.glyph!r}")
        if self.role not in ROLES:
            raise unknown(f"role for {self.name!r}:", self.role, ROLES)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "glyph": self.glyph,
            "role": self.role,
            "colour": self.look.colour,
            "density": self.density,
            "sprite": self.look.sprite,
            "editor_ids": self.editor.ids,
            "editor_tileset": self.editor.tileset,
            "editor_flips": self.editor.flips,
            "art": self.look.art,
            "weights": self.palette.weights,
            "one_per_map": self.palette.one_per_map,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Tile":
        flat = cls(data["name"], data["glyph"]).to_dict() | dict(data)
        try:
            look = Look(flat["colour"], flat["sprite"], flat["art"])
            editor = EditorTiles(flat["editor_ids"], flat["editor_tileset"], flat["editor_flips"])
            palette = PaletteEntry(flat["weights"], flat["one_per_map"])
        except RequestError as error:
            raise RequestError(f"in the tile {flat['name']!r}, {error}") from None
        return cls(flat["name"], flat["glyph"], flat["role"], flat["density"], look, editor, palette)


@dataclass(frozen=True)
class TileSet:
    """Tiles in the order of their ids, from 0."""

    tiles: tuple[Tile, ...]
    flips: tuple[str, ...] = ()  # the flips that turn a good map into another good map
    # Rows (a, b) of tile ids that may touch: "right" has b right of a, "below" has b below a. None allows all.
    neighbours: Mapping[str, tuple[tuple[int, int], ...]] | None = None
    editor_tileset: str = ""  # the name of the Tiled tileset that the tiles' editor ids are in
    neighbours_from: str = ""  # where training finds `neighbours`: in "terrain" sets, or the "pairs" in the maps
    game: GameRules = field(default_factory=GameRules)
    stacks: Stacks | None = field(default=None, repr=False)  # where each tile stands for a cell of all layers
    game_tiles: GameTiles | None = field(default=None, repr=False, compare=False)  # no file stores them

    def __post_init__(self) -> None:
        most = MAX_STACKS if self.stacks else MAX_TILES
        if not 2 <= len(self.tiles) <= most:
            raise RequestError(f"a tile set needs 2 to {most} tiles, not {len(self.tiles)}")
        if self.stacks and len(self.stacks.stacks) != len(self.tiles):
            raise RequestError(f"{len(self.tiles)} tiles cannot stand for {len(self.stacks.stacks)} stacks")
        for what, values in ("name", self.names), ("glyph", [tile.glyph for tile in self.tiles]):
            if len(set(values)) < len(values):
                [(repeated, _)] = Counter(values).most_common(1)
                raise RequestError(f"two tiles have the {what} {repeated!r}; give each its own")
        for flip in self.flips:
            if flip not in FLIPS:
                raise unknown("flip", flip, FLIPS)
        self._check_neighbours()
        if not self.stacks:
            check_palette(self)
        self.game.check(self)

    def _check_neighbours(self) -> None:
        if self.neighbours_from and self.neighbours_from not in NEIGHBOUR_SOURCES:
            raise unknown("neighbours_from", self.neighbours_from, NEIGHBOUR_SOURCES)
        if self.neighbours_from == "terrain" and self.flips:
            raise RequestError(FLIPPED_ART)
        if self.neighbours is not None:
            ids = {tile for pairs in self.neighbours.values() for pair in pairs for tile in pair}
            if set(self.neighbours) != set(SIDES) or not all(type(id_) is int and 0 <= id_ < len(self) for id_ in ids):
                raise RequestError(f"neighbours needs `right` and `below`: pairs of tile ids from 0 to {len(self) - 1}")

    @cached_property
    def has_palette(self) -> bool:
        """Whether a map's cells each get an editor id of their own."""
        return any(tile.palette.weights for tile in self.tiles) or self.game.names_editor_ids

    @cached_property
    def has_art(self) -> bool:
        return any(tile.look.art for tile in self.tiles)

    def tile_of(self, piece: Piece) -> int:
        if isinstance(piece, str) and piece.isdecimal() and piece not in self.names:
            raise RequestError(f"no tile is named {piece!r}; write an editor id without quotes")
        if type(piece) is not int:
            return self.id(str(piece))
        for index, tile in enumerate(self.tiles):
            if piece in tile.editor.ids:
                return index
        raise RequestError(f"no tile has the editor id {piece}; add it to one's editor_ids")

    def __len__(self) -> int:
        return len(self.tiles)

    @cached_property
    def names(self) -> list[str]:
        return [tile.name for tile in self.tiles]

    @cached_property
    def walkable(self) -> Array:
        return ~self.having("wall", "hazard")

    @cached_property
    def beside(self) -> Beside:
        """`neighbours`, in the form that the rule reads."""
        return Beside(self.neighbours or dict.fromkeys(SIDES, ()), len(self))

    def having(self, *roles: str) -> Array:
        """For each tile id, whether it has one of the roles."""
        return np.array([role in roles for role in ROLES])[self.role_places]

    @cached_property
    def role_places(self) -> Array:
        """For each tile id, the place of its role in ROLES."""
        return np.array([ROLES.index(tile.role) for tile in self.tiles], np.uint8)

    def id(self, name: str) -> int:
        if name not in self.names:
            raise self.stacks.unknown_name(name) if self.stacks else unknown("tile", name, self.names)
        return self.names.index(name)

    def is_one_tile(self, name: str) -> bool:
        """A stack is named after one of its parts, which other stacks may have too."""
        return name in self.names and self.select(name).sum() == 1

    def select(self, names: str | Iterable[str]) -> Array:
        """For each tile id, whether it is among the names, which may include `walkable` and `solid`."""
        chosen = np.zeros(len(self), bool)
        for name in [names] if isinstance(names, str) else names:
            if name == "walkable":
                chosen |= self.walkable
            elif name == "solid":
                chosen |= self.having("wall")
            elif self.stacks and (named := self.stacks.named(name)).any():
                chosen |= named
            else:
                chosen[self.id(name)] = True
        return chosen

    def with_movement(self, movement: Movement) -> "TileSet":
        """The tiles that it names must be here. Its glyphs need not, since they are those of a whole game."""
        self.select(name for names in movement.tiles.values() for name in names if len(name) != 1)
        return replace(self, game=replace(self.game, movement=movement))

    def relative_to(self, folder: Folder) -> "TileSet":
        """As a model or a checkpoint in `folder` stores it: with no absolute path."""
        return replace(self, stacks=self.stacks.relative_to(folder)) if self.stacks else self

    def resolved_from(self, folder: Folder) -> "TileSet":
        """Undoes `relative_to`, for a file that was read from `folder`."""
        return replace(self, stacks=self.stacks.resolved_from(folder)) if self.stacks else self

    def to_dict(self, stacks: bool = True) -> dict[str, Any]:
        """Without its `stacks`, which hold art and paths, a layered tile set is only described."""
        flat: dict[str, Any] = {
            "tiles": tuple(tile.to_dict() for tile in self.tiles),
            "flips": self.flips,
            "neighbours": self.neighbours and dict(self.neighbours),
            "editor_tileset": self.editor_tileset,
            "neighbours_from": self.neighbours_from,
            **asdict(self.game),
            "movement": self.game.movement and self.game.movement.to_dict(),
        }
        if self.stacks and stacks:
            flat["tiles"] = tuple({key: tile[key] for key in STACK_KEYS} for tile in flat["tiles"])
            flat["stacks"] = stacks_to_dict(self.stacks)
        return {key: value for key, value in flat.items() if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "TileSet":
        pairs = data.get("neighbours")
        locks = tuple(Lock(**lock) for lock in data.get("locks", ()))
        movement = Movement.of(data["movement"]) if "movement" in data else None
        stairs = data.get("arrival"), data.get("exit"), data.get("stairs_inside", False)
        tiles = tuple(Tile.from_dict(tile) for tile in data["tiles"])
        return cls(
            tiles=tiles,
            flips=tuple(data.get("flips", ())),
            neighbours=pairs and {side: tuple((a, b) for a, b in rows) for side, rows in pairs.items()},
            editor_tileset=data.get("editor_tileset", ""),
            neighbours_from=data.get("neighbours_from", ""),
            game=GameRules(locks, *stairs, movement, data.get("puzzle", usual_puzzle(tiles))),
            stacks=stacks_from_dict(data["stacks"]) if "stacks" in data else None,
        )
