"""Writing maps: as a new file, or into a copy of the editor's file that they were redrawn from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar, cast

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing
from tileloom.formats.contents import EditorFile
from tileloom.formats.matching import Matcher, has_own_numbers
from tileloom.formats.reading import TABLES, TEXT, open_maps
from tileloom.maps import Grid
from tileloom.maps.palette import Painted, Variants, variant_grid
from tileloom.maps.tileset import TileSet

# The module whose `write(path, grids, tileset)` makes a new file.
WRITERS = dict.fromkeys(TEXT, "text") | dict.fromkeys(TABLES, "csv_table")
WRITERS |= {".json": "json_grids", ".npy": "npy", ".png": "png", ".ldtk": "ldtk.new"}
TILED = (".tmx", ".tmj")
T = TypeVar("T")


def write_maps(
    path: PathLike, grids: Iterable[Grid | Painted], tileset: TileSet, source: object = None, layer: str | None = None
) -> list[Path]:
    """`source` is what the maps were redrawn from; if it is an editor's file, the rest of it is carried over.

    Where a file holds one map and there are several, they go to NAME-1.EXT, NAME-2.EXT and so on. Returns the files.
    """
    path, suffix = Path(path), Path(path).suffix.lower()
    if suffix not in (*WRITERS, *TILED, ".js"):
        raise FileError(f"cannot tell a format from the name {path}; end it in one of {', '.join((*WRITERS, *TILED))}")
    original, written = None, []
    if isinstance(source, str | os.PathLike):
        file = open_maps(source, tileset, layer)
        original = file.path
        if isinstance(file, EditorFile) and suffix in file.suffixes:
            if len(file.drafts) > 1:
                raise FileError(f"{original} holds several maps; name the one to replace, as in {original}#1")
            for index, (target, grid) in enumerate(_targets(path, grids, original)):
                copy = cast(EditorFile, open_maps(source, tileset, layer)) if index else file
                values = Matcher(tileset).redrawn_values(copy, copy.drafts[0], grid)
                _write_together(copy.rewritten(copy.drafts[0], values, target))
                written.append(target)
            return written
        if isinstance(file, EditorFile) and suffix in TILED and file.suffixes[0] in TILED:
            raise FileError(f"{path} would lose the rest of {original}; end its name in {file.suffixes[0]} instead")
        if _same(path, original) and len(open_maps(original, tileset, layer).drafts) > 1:
            raise FileError(f"{path} would lose its other maps; write the redrawn map to another file")
    if suffix == ".js":
        raise FileError(f"{path} can only be a redraw of a mota-js floor; add new floors with `tileloom mota`")
    tileset, plain = _as_variants(grids, tileset)
    if suffix in TILED:
        from tileloom.formats.tiled.new import NewMaps

        new = NewMaps(tileset)
        for target, tiles in _targets(path, plain, original):
            _write_together(new.files(target, tiles))
            written.append(target)
        return written
    import_module(f"tileloom.formats.{WRITERS[suffix]}").write(path, plain, tileset)
    return [path]


def _as_variants(grids: Iterable[Grid | Painted], tileset: TileSet) -> tuple[TileSet, Iterator[Grid]]:
    """With a palette, each editor id is written as a tile of its own, as long as the ids tell them apart."""
    if not (tileset.has_palette and has_own_numbers(tileset)):
        return tileset, (grid.tiles if isinstance(grid, Painted) else grid for grid in grids)
    return Variants.of(tileset), (variant_grid(grid, tileset) for grid in grids)


def _targets(path: Path, grids: Iterable[T], original: Path | None) -> Iterator[tuple[Path, T]]:
    rest = iter(grids)
    first = list(islice(rest, 2))
    if len(first) == 1:
        yield path, first[0]
        return
    for number, grid in enumerate(chain(first, rest), 1):
        target = path.with_stem(f"{path.stem}-{number}")
        if original and _same(target, original):
            raise FileError(f"map {number} would overwrite the input, {original}; choose another name for the output")
        yield target, grid


def _same(a: Path, b: Path) -> bool:
    return a.exists() and a.samefile(b)


def _write_together(files: dict[Path, bytes]) -> None:
    """No file takes its place until all are written, and the first takes its place last."""
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(replacing(path)).write_bytes(content)
