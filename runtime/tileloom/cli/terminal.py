"""Maps in a terminal, in colour."""

import os
import sys
import time
from collections.abc import Callable

import click

from tileloom.formats.text import to_text
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import Tile, TileSet


def to_ansi(grid: Grid, tileset: TileSet, source: Source | None = None) -> str:
    """Two columns a cell, so that cells are square. Undrawn cells are blank."""
    ground = next((tile.look.rgb for tile in tileset.tiles if tile.look.sprite == "floor"), None)
    lines = []
    for row, glyphs in zip(grid.tolist(), to_text(grid, tileset, source).splitlines(), strict=True):
        cells = zip(row, glyphs, strict=True)
        lines.append(
            "".join("  " if id_ == UNDRAWN else _cell(tileset.tiles[id_], glyph, ground) for id_, glyph in cells)
        )
    return "\n".join(lines) + "\n"


def watcher(tileset: TileSet, number: int) -> Callable[[int, Grid], None]:
    """Shows the steps of one map on stderr: as an animation in a terminal, and else as text, one after another."""

    def show(drawing: int, grid: Grid) -> None:
        if drawing != number:
            return
        if not sys.stderr.isatty():
            click.echo(to_text(grid, tileset), err=True)
            return
        columns, lines = os.get_terminal_size(sys.stderr.fileno())
        grid = grid[: (lines or 24) - 1, : (columns or 80) // 2]  # what wraps or scrolls could not be drawn over
        click.echo(to_ansi(grid, tileset), err=True, nl=False)
        time.sleep(0.08)
        click.echo(f"\x1b[{len(grid)}A\x1b[J", err=True, nl=False)

    return show


def _cell(tile: Tile, glyph: str, ground: tuple[int, int, int] | None) -> str:
    if ground and tile.role != "wall" and tile.look.sprite != "floor":
        return click.style(glyph + " ", fg=tile.look.rgb, bg=ground, bold=True)
    red, green, blue = (value * 2 // 3 for value in tile.look.rgb)
    return click.style(glyph + " ", fg=(red, green, blue), bg=tile.look.rgb)
