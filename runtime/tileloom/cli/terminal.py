"""Maps in a terminal, in colour."""

import click

from tileloom.maps import Grid
from tileloom.maps.tileset import Tile, TileSet


def to_ansi(grid: Grid, tileset: TileSet) -> str:
    """Two columns a cell, so that cells are square. Undrawn cells are blank."""
    ground = next((tile.rgb for tile in tileset.tiles if tile.sprite == "floor"), None)
    cells = [*(_cell(tile, ground) for tile in tileset.tiles), "  "]
    return "".join("".join(cells[tile] for tile in row) + "\n" for row in grid.tolist())


def _cell(tile: Tile, ground: tuple[int, int, int] | None) -> str:
    if ground and tile.role != "wall" and tile.sprite != "floor":
        return click.style(tile.glyph + " ", fg=tile.rgb, bg=ground, bold=True)
    red, green, blue = (value * 2 // 3 for value in tile.rgb)
    return click.style(tile.glyph + " ", fg=(red, green, blue), bg=tile.rgb)
