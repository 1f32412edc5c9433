"""Making a file that holds nothing but maps, in the format that its name calls for."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import write_together
from tileloom.formats.extensions import FORMATS, LDTK, PICTURE, TEXT, TILED, format_of, game_of
from tileloom.formats.matching import has_own_numbers
from tileloom.formats.palettes.variants import Variants, variant_grid
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.palette import Painted
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet


def check_name(path: Path) -> None:
    if game := game_of(path):
        raise FileError(f"{path} {game.NO_NEW_FILES}")
    if not format_of(path).writer:
        known = ", ".join(suffix for suffix, kind in FORMATS.items() if kind.writer)
        raise FileError(f"cannot tell a format from the name {path}; end it in one of {known}")


def check_fit(path: Path, count: int, shape: tuple[int, ...] | None, source: Source | None) -> None:
    """Whether the format can hold `count` maps of this height and width, redrawn from `source`."""
    kind = format_of(path)
    if source and (source.beneath != UNDRAWN).any() and not kind.shows_stacks:
        raise FileError(f"{path} cannot show a cell with two tiles, such as a box on a goal; write text or a picture")
    if shape is None or count < 1:
        return
    height, width = shape
    if kind is PICTURE:
        from tileloom.pictures.sheets import check_sheet

        check_sheet(count, height, width)
    if kind is LDTK:
        from tileloom.formats.ldtk.new import check_cells

        check_cells(count * height * width)


def write_new(
    path: Path, targets: Sequence[Path], grids: Iterable[Grid | Painted], tileset: TileSet, source: Source | None
) -> None:
    """All maps go into `path`, except that Tiled takes one in each of `targets`."""
    kind = format_of(path)
    writer = import_module(f"tileloom.formats.{kind.writer}")
    if kind is TEXT:
        writer.write(path, _tiles_of(grids), tileset, source)
        return

    game = tileset.game_tiles
    if kind is TILED and game and set(game.by_name) == set(tileset.names) and not tileset.has_palette:
        from tileloom.formats.tiled.game_maps import game_map_files

        for target, tiles in zip(targets, _tiles_of(grids), strict=True):
            write_together(game_map_files(target, tiles, tileset, game))
        return
    if kind is PICTURE and tileset.stacks:
        writer.write(path, _tiles_of(grids), tileset, source)
        return

    tileset, plain = _as_variants(grids, tileset)
    if kind is TILED:
        new = writer.NewMaps(tileset)
        for target, tiles in zip(targets, plain, strict=True):
            write_together(new.files(target, tiles))
    else:
        writer.write(path, plain, tileset)


def _tiles_of(grids: Iterable[Grid | Painted]) -> Iterator[Grid]:
    return (grid.tiles if isinstance(grid, Painted) else grid for grid in grids)


def _as_variants(grids: Iterable[Grid | Painted], tileset: TileSet) -> tuple[TileSet, Iterator[Grid]]:
    """With a palette, each editor id is written as a tile of its own, as long as the ids tell them apart."""
    if not (tileset.has_palette and has_own_numbers(tileset)):
        return tileset, _tiles_of(grids)
    return Variants.of(tileset), (variant_grid(grid, tileset) for grid in grids)
