"""A palette in new map files, whose writers know only tiles."""

from dataclasses import replace

import numpy as np

from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.palette import NO_ID, Painted, PaletteEntry
from tileloom.maps.tileset import TileSet


class Variants(TileSet):
    """A tile set with an entry for each editor id, so that a writer of tiles writes the game's own."""

    def __post_init__(self) -> None:
        """The variants of a tile share its name and its glyph."""

    @classmethod
    def of(cls, tileset: TileSet) -> "Variants":
        tiles = [
            replace(tile, editor=replace(tile.editor, ids=(editor_id,)), palette=PaletteEntry())
            for tile in tileset.tiles
            for editor_id in tile.editor.ids
        ]
        return cls(tuple(tiles), editor_tileset=tileset.editor_tileset)


def variant_grid(new: Grid | Painted, tileset: TileSet) -> Grid:
    """Ids in `Variants.of(tileset)`. A cell whose editor id the palette lacks gets its tile's first."""
    painted = new if isinstance(new, Painted) else Painted(new, np.full(new.shape, NO_ID))
    firsts = np.cumsum([0, *(len(tile.editor.ids) for tile in tileset.tiles)])
    firsts[-1] = UNDRAWN
    grid = firsts[painted.tiles]
    for index, tile in enumerate(tileset.tiles):
        for offset, editor_id in enumerate(tile.editor.ids):
            grid[(painted.tiles == index) & (painted.editor_ids == editor_id)] = firsts[index] + offset
    return grid
