"""A map as lines of glyphs."""

import numpy as np

from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet

SOKOBAN_STACKS = {"*": ("$", "."), "+": ("@", ".")}  # the glyph on top, and the one beneath


def to_text(grid: Grid, tileset: TileSet, source: Source | None = None) -> str:
    """With the `source` of a redraw, a box or a player that stands on a goal shows as `*` or `+` again."""
    glyphs = [tile.glyph for tile in tileset.tiles] + ["?"]
    rows = [[glyphs[tile] for tile in row] for row in grid.tolist()]
    if source is not None:
        stacked = {pair: glyph for glyph, pair in SOKOBAN_STACKS.items()}
        for y, x in np.argwhere(source.beneath != UNDRAWN).tolist():
            beneath = source.tileset.tiles[source.beneath[y, x]].glyph
            rows[y][x] = stacked.get((rows[y][x], beneath), rows[y][x])
    return "".join("".join(row) + "\n" for row in rows)
