"""Maps in a terminal, in colour."""

import math
import os
import shutil
import sys
import time
from collections.abc import Callable

import click
import numpy as np

from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.glyphs import to_text
from tileloom.maps.source import Source
from tileloom.maps.tileset import Tile, TileSet

UPPER_HALF = "\N{UPPER HALF BLOCK}"
BLACK = (0, 0, 0)


def to_ansi(grid: Grid, tileset: TileSet, source: Source | None = None, columns: int | None = None) -> str:
    """Two columns a cell, so that cells are square. Undrawn cells are blank.

    A map of stacks is shrunk to fit `columns`, which is by default the width of standard output.
    """
    if tileset.stacks:
        return _colours_only(grid, tileset, columns or shutil.get_terminal_size().columns)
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
        grid = np.where(grid < len(tileset), grid, UNDRAWN)  # a source may bring stacks that the model lacks
        if not sys.stderr.isatty():
            click.echo(to_text(grid, tileset), err=True)
            return
        columns, lines = os.get_terminal_size(sys.stderr.fileno())
        grid = grid[: (lines or 24) - 1, : (columns or 80) // 2]  # what wraps or scrolls could not be drawn over
        click.echo(to_ansi(grid, tileset, columns=columns or 80), err=True, nl=False)
        time.sleep(0.08)
        click.echo(f"\x1b[{len(grid)}A\x1b[J", err=True, nl=False)

    return show


def _colours_only(grid: Grid, tileset: TileSet, columns: int) -> str:
    """A stack's glyph means nothing to the eye, and many are two columns wide."""
    colours = {id_: tileset.tiles[id_].look.rgb for id_ in np.unique(grid).tolist() if id_ != UNDRAWN}
    width = grid.shape[1]
    if 2 * width <= columns:
        lines = ["".join(click.style("  ", bg=colours.get(id_)) for id_ in row) for row in grid.tolist()]
        return "\n".join(lines) + "\n"

    # A character shows two cells, one above the other. If that is still too wide, cells are skipped.
    step = math.ceil(width / columns)
    rows = grid[::step, ::step].tolist()
    if len(rows) % 2:
        rows.append([UNDRAWN] * len(rows[0]))
    lines = [
        "".join(
            click.style(UPPER_HALF, fg=colours.get(upper, BLACK), bg=colours.get(lower))
            for upper, lower in zip(upper_row, lower_row, strict=True)
        )
        for upper_row, lower_row in zip(rows[::2], rows[1::2], strict=True)
    ]
    return "\n".join(lines) + "\n"


def _cell(tile: Tile, glyph: str, ground: tuple[int, int, int] | None) -> str:
    if ground and tile.role != "wall" and tile.look.sprite != "floor":
        return click.style(glyph + " ", fg=tile.look.rgb, bg=ground, bold=True)
    red, green, blue = (value * 2 // 3 for value in tile.look.rgb)
    return click.style(glyph + " ", fg=(red, green, blue), bg=tile.look.rgb)
