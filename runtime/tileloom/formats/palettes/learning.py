"""A model's tile set with a game's palette: read from a tiles.toml, or learned from chosen maps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tileloom.errors import FileError, RequestError
from tileloom.files import PathLike
from tileloom.formats.contents import MapFile
from tileloom.formats.extensions import format_of
from tileloom.formats.matching import Matcher
from tileloom.formats.palettes.file import read_palette
from tileloom.formats.reading import find_files, open_maps
from tileloom.formats.tile_info import TileInfo, Uses
from tileloom.formats.tiled.identity import label_together
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.tileset import Tile, TileSet


def load_palette(paths: Sequence[PathLike], tileset: TileSet, layer: str | None = None) -> TileSet:
    if any(Path(path).suffix.lower() == ".toml" for path in paths):
        if len(paths) > 1:
            raise RequestError("a palette is one .toml file, or else maps to learn from; give one or the other")
        return read_palette(paths[0], tileset)

    uses: Uses = [Counter() for _ in tileset.tiles]
    files = list(_read(paths, tileset, layer))
    if not files:
        raise FileError(f"no maps with this model's tiles were found in {', '.join(map(str, paths[:4]))}")
    label_together((file for file, _ in files), tileset)
    for file, grids in files:
        _count(file, grids, tileset, uses)
    all_grids = [grid for _, grids in files for grid in grids]
    tileset = replace(tileset, game=replace(tileset.game, stairs_inside=_stairs_are_inside(all_grids, tileset)))
    first, _ = files[0]
    return first.game_palette(tileset, uses) or weighted(tileset, uses)


def _read(paths: Sequence[PathLike], tileset: TileSet, layer: str | None) -> Iterator[tuple[MapFile, list[Grid]]]:
    """A folder may hold other files; one that is given by name, or is of a game's project, must be a map."""
    matcher = Matcher(tileset)
    for path, by_name in find_files(paths).items():
        try:
            file = open_maps(path, tileset, layer)
            if file.tile_info(int(file.maps[0].values.max())).number is None:
                raise FileError(f"{path} has glyphs, and no tile numbers to learn a palette from; give an editor's map")
            yield file, matcher.grids(file, file.maps)
        except FileError:
            if by_name or format_of(path).game:
                raise


def _stairs_are_inside(grids: list[Grid], tileset: TileSet) -> bool:
    """Whether the maps have stairs, and none on an outer ring. Stairs that a redraw would keep count too."""
    entrances = np.flatnonzero(tileset.having("entrance"))
    everywhere = inside = 0
    for grid in grids:
        stairs = np.isin(grid, entrances)
        everywhere += int(stairs.sum())
        inside += int(stairs[1:-1, 1:-1].sum())
    return everywhere > 0 and inside == everywhere


def _count(file: MapFile, grids: list[Grid], tileset: TileSet, uses: Uses) -> None:
    for stored, grid in zip(file.maps, grids, strict=True):
        counted = (grid != UNDRAWN) & file.palette_cells(stored, tileset.walkable[grid])
        values, first, counts = np.unique(stored.values[counted], return_index=True, return_counts=True)
        for value, tile, cells in zip(values.tolist(), grid[counted][first].tolist(), counts.tolist(), strict=True):
            uses[tile][file.tile_info(value)._replace(flips="", terrain=())] += cells


def weighted(tileset: TileSet, uses: Uses) -> TileSet:
    """Each tile with the editor ids that are used for it, and how often."""
    sources = Counter(info.tileset for counts in uses for info in counts.elements() if info.tileset)
    main = max(sources, key=sources.__getitem__, default=tileset.editor_tileset)
    claimed = {info.number for counts in uses for info in counts}

    def with_weights(tile: Tile, counts: Counter[TileInfo]) -> Tile:
        """The model's own editor ids stay, with no weight, so that the maps that it knew can still be read."""
        own_source = tile.editor.tileset or tileset.editor_tileset
        source = next((info.tileset for info, _ in counts.most_common() if info.tileset), own_source)
        weights = Counter[int]()
        for info, cells in counts.most_common():
            if info.tileset in ("", source):
                weights[info.number or 0] += cells
        if source == own_source:
            for number in tile.editor.ids:
                if number not in claimed:
                    weights[number] += 0 if weights else 1
        if not any(weights.values()):
            raise FileError(f"the maps for the palette have no {tile.name!r}; add one that has, or give a tiles.toml")
        source = "" if source == main else source
        editor = replace(tile.editor, ids=tuple(weights), tileset=source)
        return replace(tile, editor=editor, palette=replace(tile.palette, weights=tuple(weights.values())))

    return replace(tileset, tiles=tuple(map(with_weights, tileset.tiles, uses)), editor_tileset=main)
