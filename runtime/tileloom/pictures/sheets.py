"""Pictures of maps."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tileloom.errors import RequestError
from tileloom.maps import Array, Grid, Routes
from tileloom.maps.stacks import Stacks
from tileloom.maps.tileset import MAX_TILES, TileSet
from tileloom.pictures.layered_maps import MapPainter
from tileloom.pictures.routes import draw_routes
from tileloom.pictures.sprites import SIZE, tile_art, tile_pictures

MAX_CELLS = 2**19  # in the maps of one sheet
MAX_LAID_OUT = 2**20  # with the gaps, and with as much room for each map as the widest and the highest take
MAX_PIXELS = 4096**2
BACKGROUND = (18, 18, 28)
OwnPicture = Callable[[Grid], Image.Image | None]  # of a layered map at full size, if its editor has one


def sheet(
    grids: Iterable[Grid],
    tileset: TileSet,
    columns: int | None = None,
    own: OwnPicture | None = None,
    routes: Sequence[Routes] = (),
) -> Image.Image:
    """The maps in rows, a cell apart. Sheets of many cells are drawn with fewer pixels a cell.

    `routes` are drawn over the first maps.
    """
    listed, cells = [], 0
    for grid in grids:
        listed.append(grid)
        cells += grid.size
        _check_cells(cells)
    if not listed:
        raise RequestError("a picture needs at least one map")
    height = max(grid.shape[0] for grid in listed) + 1
    width = max(grid.shape[1] for grid in listed) + 1
    rows, columns = _arrange(len(listed), height, width, columns)
    if tileset.stacks:
        return _layered_sheet(listed, tileset.stacks, rows, columns, own, routes)
    layout = np.full((rows * height - 1, columns * width - 1), -1)
    for index, grid in enumerate(listed):
        top, left = index // columns * height, index % columns * width
        layout[top : top + grid.shape[0], left : left + grid.shape[1]] = grid

    side = 2 * SIZE if layout.size <= 1024 else SIZE
    while side > 1 and layout.size * side**2 > MAX_PIXELS:
        side //= 2
    art = np.stack(
        [*(_resized(art, side) for art in tile_art(tileset)), np.full((side, side, 3), BACKGROUND, np.uint8)]
    )
    picture = Image.fromarray(art[layout].swapaxes(1, 2).reshape(len(layout) * side, -1, 3))
    for index, of_map in enumerate(routes):
        top, left = index // columns * height, index % columns * width
        draw_routes(picture, [[((left + x + 0.5) * side, (top + y + 0.5) * side) for x, y in r] for r in of_map], side)
    return picture


def check_sheet(count: int, height: int, width: int) -> None:
    """Refuse what `sheet` would, before the maps are drawn."""
    _check_cells(count * height * width)
    _arrange(count, height + 1, width + 1, None)


def labelled_tiles(tileset: TileSet) -> Image.Image:
    """Each tile's picture beside its name, glyph, role and editor ids: what to edit a tiles.toml by.

    Of many stacks, it shows the first, which are the commonest.
    """
    tiles = tileset.tiles[:MAX_TILES]
    side, width, height = 48, 240, 60
    columns = math.ceil(math.sqrt(len(tiles) / 2))
    picture = Image.new("RGB", (columns * width, math.ceil(len(tiles) / columns) * height), BACKGROUND)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)
    for index, (tile, art) in enumerate(zip(tiles, tile_pictures(tileset, side), strict=False)):
        left, top = index % columns * width + 6, index // columns * height + 6
        picture.paste(art, (left, top), art)
        ids = f"ids {' '.join(map(str, tile.editor.ids))} {tile.editor.flips}" if tile.editor.ids else ""
        lines = tile.name, f"{tile.glyph!a}  {tile.role}", ids
        pen.text((left + side + 8, top), "\n".join(line[:26] for line in lines), "#e8e8f0", font, spacing=3)
    return picture


def _layered_sheet(
    grids: list[Grid], stacks: Stacks, rows: int, columns: int, own: OwnPicture | None, routes: Sequence[Routes]
) -> Image.Image:
    """At the art's own size, or else as near to it as the limit allows."""

    def measure(painter: MapPainter) -> tuple[int, int, tuple[int, int]]:
        """The pixels from one map to the next, across and down, and the size of the sheet."""
        sizes = [painter.size(*grid.shape) for grid in grids]
        across = max(width for width, _ in sizes) + painter.cell_width
        down = max(height for _, height in sizes) + painter.cell_height
        return across, down, (columns * across - painter.cell_width, rows * down - painter.cell_height)

    full_pixels = math.prod(measure(MapPainter(stacks))[2])
    painter = MapPainter(stacks, min(1, math.sqrt(MAX_PIXELS / full_pixels)))
    across, down, size = measure(painter)
    picture = Image.new("RGB", size, BACKGROUND)
    for index, grid in enumerate(grids):
        shown = own(grid) if own and full_pixels <= MAX_PIXELS else None
        shown = shown or painter.picture(grid, BACKGROUND)
        if index < len(routes):
            lines = [[painter.middle_of(cell, len(grid)) for cell in route] for route in routes[index]]
            draw_routes(shown, lines, painter.cell_height)
        picture.paste(shown, (index % columns * across, index // columns * down))
    return picture


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise RequestError(f"one picture holds at most {MAX_CELLS:,} cells; draw fewer maps, or write text")


def _arrange(count: int, height: int, width: int, columns: int | None) -> tuple[int, int]:
    """The rows and columns of a sheet of `count` places, each `height` by `width` cells with its gap."""
    columns = columns or min(count, math.ceil(math.sqrt(count * height / width * 1.3)))
    rows = math.ceil(count / columns)
    if rows * height * columns * width > MAX_LAID_OUT:
        raise RequestError(
            f"{count:,} maps with room for {width - 1}x{height - 1} each pass one picture's limit of"
            f" {MAX_LAID_OUT:,} cells with the gaps; give fewer maps, or maps of one size"
        )
    return rows, columns


def _resized(art: Array, side: int) -> Array:
    return np.asarray(Image.fromarray(art).resize((side, side), Image.Resampling.BOX))
