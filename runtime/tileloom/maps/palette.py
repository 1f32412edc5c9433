"""Turning a model's tiles back into the game's own, by each tile's `editor_ids` and `weights`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.tileset import Piece, TileSet

NO_ID = -(2**40)  # in a cell whose editor id is not known
STREAM = 1  # keeps the palette's random numbers apart from those that drew the map


class Painted(NamedTuple):
    tiles: Grid
    editor_ids: Array  # [height, width]

    def showing(self, piece: Piece, tileset: TileSet) -> Array:
        cells = self.tiles == tileset.tile_of(piece)
        return cells & (self.editor_ids == piece) if isinstance(piece, int) else cells


def paint(tiles: Grid, tileset: TileSet, seed: int, withheld: Sequence[int] = ()) -> Array:
    """An editor id for each cell. The `withheld` ids are picked only for a tile that has no others."""
    chance = np.random.default_rng([seed, STREAM]).random(tiles.size).reshape(tiles.shape)
    editor_ids = np.full(tiles.shape, NO_ID)
    for index in np.unique(tiles).tolist():
        tile, cells = tileset.tiles[index], tiles == index
        weights = np.array(tile.weights or [1], float)
        others = weights * ~np.isin(tile.editor_ids[: len(weights)], withheld)
        ends = np.cumsum(others if others.any() else weights)
        draws = chance[cells][:1] if tile.one_per_map else chance[cells]
        editor_ids[cells] = np.take(tile.editor_ids, np.searchsorted(ends / ends[-1], draws, side="right"))
    return editor_ids


def repaint(tiles: Grid, source: Painted, tileset: TileSet, seed: int, withheld: Sequence[int] = ()) -> Array:
    """As `paint`, for a redraw: a cell that has the source's tile keeps its editor id."""
    if not tileset.has_palette:
        return np.full(tiles.shape, NO_ID)
    editor_ids = paint(tiles, tileset, seed, withheld)
    for index, tile in enumerate(tileset.tiles):
        uses = (source.editor_ids[source.tiles == index, None] == tile.editor_ids).sum(0) if tile.one_per_map else None
        if uses is not None and uses.any():  # go on with the one that the map has
            editor_ids[tiles == index] = tile.editor_ids[uses.argmax()]
    return np.where((tiles == source.tiles) & (source.editor_ids != NO_ID), source.editor_ids, editor_ids)


class Variants(TileSet):
    """A tile set with an entry for each editor id, so that a writer of tiles writes the game's own."""

    def __post_init__(self) -> None:
        """The variants of a tile share its name and its glyph."""

    @classmethod
    def of(cls, tileset: TileSet) -> "Variants":
        tiles = (replace(tile, editor_ids=(id_,), weights=()) for tile in tileset.tiles for id_ in tile.editor_ids)
        return cls(tuple(tiles), editor_tileset=tileset.editor_tileset)


def variant_grid(new: Grid | Painted, tileset: TileSet) -> Grid:
    """Ids in `Variants.of(tileset)`. A cell whose editor id the palette lacks gets its tile's first."""
    painted = new if isinstance(new, Painted) else Painted(new, np.full(new.shape, NO_ID))
    firsts = np.cumsum([0, *(len(tile.editor_ids) for tile in tileset.tiles)])
    firsts[-1] = UNDRAWN
    grid = firsts[painted.tiles]
    for index, tile in enumerate(tileset.tiles):
        for offset, editor_id in enumerate(tile.editor_ids):
            grid[(painted.tiles == index) & (painted.editor_ids == editor_id)] = firsts[index] + offset
    return grid
