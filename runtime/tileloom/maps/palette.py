"""A palette turns a model's tiles back into the game's own: it says how often each editor id is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps import Array, Grid
from tileloom.maps.game_rules import Piece

if TYPE_CHECKING:
    from tileloom.maps.tileset import TileSet

NO_ID = -(2**40)  # in a cell whose editor id is not known
STREAM = 1  # keeps the palette's random numbers apart from those that drew the map


@dataclass(frozen=True)
class PaletteEntry:
    """The part of a palette that one tile holds."""

    weights: tuple[float, ...] = ()  # how often each of the tile's editor ids is written; without them, the first
    one_per_map: bool = False  # one id is picked for the whole map, rather than for each cell

    def __post_init__(self) -> None:
        weights = self.weights
        if not isinstance(weights, list | tuple) or not all(type(w) in (int, float) and 0 <= w < 1e15 for w in weights):
            raise RequestError(f"weights must be numbers from 0, such as [3, 1], not {weights!r}")
        object.__setattr__(self, "weights", tuple(weights))


def check_palette(tileset: "TileSet") -> None:
    for tile in tileset.tiles:
        weights = tile.palette.weights
        if weights and (len(weights) != len(tile.editor.ids) or not any(weights)):
            raise RequestError(f"{tile.name!r} needs one weight for each of its editor_ids, and one of them above 0")
        if tileset.has_palette and not tile.editor.ids:
            raise RequestError(f"a palette needs editor_ids for every tile, and {tile.name!r} has none")


class Painted(NamedTuple):
    tiles: Grid
    editor_ids: Array  # [height, width]

    def showing(self, piece: Piece, tileset: "TileSet") -> Array:
        cells = self.tiles == tileset.tile_of(piece)
        return cells & (self.editor_ids == piece) if isinstance(piece, int) else cells


def paint(tiles: Grid, tileset: "TileSet", seed: int, withheld: Sequence[int] = ()) -> Array:
    """An editor id for each cell. The `withheld` ids are picked only for a tile that has no others."""
    chance = np.random.default_rng([seed, STREAM]).random(tiles.size).reshape(tiles.shape)
    editor_ids = np.full(tiles.shape, NO_ID)
    for index in np.unique(tiles).tolist():
        tile, cells = tileset.tiles[index], tiles == index
        weights = np.array(tile.palette.weights or [1], float)
        others = weights * ~np.isin(tile.editor.ids[: len(weights)], withheld)
        ends = np.cumsum(others if others.any() else weights)
        draws = chance[cells][0] if tile.palette.one_per_map else chance[cells]
        editor_ids[cells] = np.take(tile.editor.ids, np.searchsorted(ends / ends[-1], draws, side="right"))
    return editor_ids


def repaint(tiles: Grid, source: Painted, tileset: "TileSet", seed: int, withheld: Sequence[int] = ()) -> Array:
    """As `paint`, for a redraw: a cell that has the source's tile keeps its editor id."""
    if not tileset.has_palette:
        return np.full(tiles.shape, NO_ID)
    editor_ids = paint(tiles, tileset, seed, withheld)
    for index, tile in enumerate(tileset.tiles):
        if tile.palette.one_per_map:
            uses = [np.sum((source.tiles == index) & (source.editor_ids == id_)) for id_ in tile.editor.ids]
            if any(uses):  # go on with the one that the map has
                editor_ids[tiles == index] = tile.editor.ids[np.argmax(uses)]
    return np.where((tiles == source.tiles) & (source.editor_ids != NO_ID), source.editor_ids, editor_ids)
