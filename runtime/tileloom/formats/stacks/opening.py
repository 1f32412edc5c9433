"""An editor's map as stacks of a given tile set."""

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.contents import StoredMap
from tileloom.formats.layered import LayeredMap
from tileloom.formats.stacks.collecting import Collector
from tileloom.formats.stacks.editors import LayerNames, check_editor, layer_names, open_layered
from tileloom.formats.stacks.file import LayeredFile
from tileloom.formats.stacks.moved import with_tilesets_found
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet


def open_one(path: PathLike, editor: str, tileset: TileSet, layer: LayerNames) -> LayeredFile:
    """Its tile set is the given one, with the stacks that only this map has at its end."""
    first, *others = _open(path, editor, tileset, layer)
    if others:
        raise FileError(f"{path} holds {len(others) + 1} maps; choose one, as in {path}#{first.name or 1}")
    return as_file(first, tileset)


def as_file(found: LayeredMap, tileset: TileSet) -> LayeredFile:
    extended, [grid] = _as_stacks([found], with_tilesets_found(tileset, found))
    return LayeredFile(found.path, [StoredMap(grid, found.name)], layered=found, tileset=extended)


def known_grids(path: PathLike, editor: str, tileset: TileSet, layer: LayerNames) -> list[Grid]:
    maps = _open(path, editor, tileset, layer)
    extended, grids = _as_stacks(maps, tileset)
    for found, grid in zip(maps, grids, strict=True):
        if grid.max() >= len(tileset):
            y, x = np.argwhere(grid >= len(tileset))[0]
            place = f"{found.path}#{found.name}" if len(maps) > 1 else found.path
            raise FileError(
                f"{place}, cell {x},{y}: the stack {extended.names[grid[y, x]]} is not in the tile set;"
                " `read_source` and `load_dataset` add such stacks"
            )
    return grids


def _open(path: PathLike, editor: str, tileset: TileSet, layer: LayerNames) -> list[LayeredMap]:
    assert tileset.stacks
    project = tileset.stacks.project
    check_editor(path, editor, project)
    return open_layered(path, editor, layer_names(layer) or project.chosen_layers)


def _as_stacks(maps: list[LayeredMap], tileset: TileSet) -> tuple[TileSet, list[Grid]]:
    assert tileset.stacks
    collector = Collector(tileset.stacks.project, tileset)
    return collector.finish([collector.add(found) for found in maps])
