"""Writing maps: as a new file, or into a copy of the file that they were redrawn from."""

import copy
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import PathLike, replacing, same_file
from tileloom.formats.contents import MAX_LAYER_CELLS, EditorFile, MapFile
from tileloom.formats.earlier import loss_by_copy, loss_by_new_maps, maps_in
from tileloom.formats.matching import Matcher, has_own_numbers
from tileloom.formats.palettes.variants import Variants, variant_grid
from tileloom.formats.reading import TABLES, TEXT
from tileloom.formats.sources import FileSource, read_source, stamp_of
from tileloom.formats.stacks.editors import LayerNames, is_new_layered_map, is_scene
from tileloom.formats.stacks.file import LayeredFile
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.palette import Painted
from tileloom.maps.source import Source
from tileloom.maps.stacks import Redrawn
from tileloom.maps.tileset import TileSet
from tileloom.outputs import Outputs

# The module whose `write(path, grids, tileset)` makes a new file.
WRITERS = dict.fromkeys(TABLES, "csv_table")
WRITERS |= {".json": "json_grids", ".npy": "npy", ".png": "png", ".ldtk": "ldtk.new"}
TILED = (".tmx", ".tmj")
EDITORS = (*TILED, ".ldtk", ".js")  # each redraw of such a file gets a copy of its own
MAX_NUMBERED_FILES = 100_000


def write_maps(
    path: PathLike,
    grids: Iterable[Grid | Painted | Redrawn],
    tileset: TileSet,
    source: object = None,
    layer: LayerNames = None,
    *,
    force: bool = False,
    start: int = 0,
) -> list[Path]:
    """Returns the files written. `source` is the `Source` or the path that the maps were redrawn from.

    The rest of the source's file is carried over. Where a file holds one map and there are several, or `start` is
    above 0, they go to NAME-1.EXT, NAME-2.EXT and so on, from `start + 1`. Only `force` replaces such a file, a
    project, or a file of more maps, and nothing replaces the source with less than it holds.
    """
    if isinstance(source, str | os.PathLike):
        source = read_source(source, tileset, layer)
    writer = MapWriter(path, source if isinstance(source, Source) else None, start)

    # A stream is read only as far ahead as the plan depends on its length.
    rest = iter(grids)
    one_map_a_file = writer.one_map_a_file or is_new_layered_map(writer.path, tileset)
    enough = None if one_map_a_file else max(2, maps_in(writer.path, tileset) or 0)
    first = list(islice(rest, enough))
    writer.plan(Outputs([writer.original.path] if writer.original else [], force), tileset, len(first))
    return writer.write(chain(first, rest), tileset)


class MapWriter:
    """`plan` refuses whatever can be known to go wrong before the maps are drawn. Then `write` writes them."""

    def __init__(self, path: PathLike, source: Source | None = None, start: int = 0) -> None:
        self.path, self.source, self.start = Path(path), source, start
        self.suffix = self.path.suffix.lower()
        self.original = source.file if source and isinstance(source.file, MapFile) else None
        self._targets: list[Path] = []
        self._copied: EditorFile | None = None  # the file that the maps go into copies of
        if isinstance(self.original, EditorFile) and self.suffix in self.original.suffixes:
            self._copied = self.original
            self.one_map_a_file = isinstance(self.original, LayeredFile) or any(
                suffix in EDITORS for suffix in self.original.suffixes
            )
        else:
            self._check_format()
            self.one_map_a_file = self.suffix in TILED

    def plan(self, outputs: Outputs, tileset: TileSet, count: int, shape: tuple[int, ...] | None = None) -> None:
        """Add the files for `count` maps to `outputs`. `shape` is the height and width of each map."""
        new_layered = not self._copied and is_new_layered_map(self.path, tileset)
        numbered = (self.one_map_a_file or new_layered) and (count != 1 or self.start > 0)
        self._targets = self._numbered(count) if numbered else [self.path]
        if self._copied and not self.one_map_a_file and count != 1:
            self._copied = None  # several redraws of a plain file go into one new file
            self._check_format()
        if self._copied:
            self._plan_copies(outputs, tileset, self._copied, numbered)
            return

        self._check_fit(count, shape)
        if numbered:
            for target in self._targets:
                outputs.add_new(target)
        elif self._is_original(self.path) and count == 1 and not isinstance(self.original, EditorFile):
            if maps_in(self.path, tileset) != 1:
                raise FileError(f"{self.path} would lose its other maps; write the redrawn map to another file")
            self._plan_in_place(outputs)
        else:
            outputs.add(self.path)
            if not outputs.force and (loss := loss_by_new_maps(self.path, count, tileset)):
                outputs.refuse_unless_forced(loss)
        if new_layered:
            self._plan_beside_layered(outputs, tileset)

    def write(self, maps: Iterable[Grid | Painted | Redrawn], tileset: TileSet) -> list[Path]:
        if isinstance(self._copied, LayeredFile):
            for target, new in zip(self._targets, maps, strict=True):
                _write_together(self._copied.redrawn(new, tileset, target))
            return self._targets

        grids = (new.tiles if isinstance(new, Redrawn) else new for new in maps)
        if not self._copied and is_new_layered_map(self.path, tileset):
            from tileloom.formats.stacks.new_maps import new_map_files

            for target, tiles in zip(self._targets, _tiles_of(grids), strict=True):
                _write_together(new_map_files(tiles, tileset, target))
            return self._targets

        if self._copied:
            file, matcher = self._copied, Matcher(tileset)
            for target, grid in zip(self._targets, grids, strict=True):
                values = matcher.redrawn_values(file, file.maps[0], grid)
                _write_together(_rewritten(file, values, target, tileset))
            return self._targets

        if self.suffix in TEXT:
            from tileloom.formats import text

            text.write(self.path, _tiles_of(grids), tileset, self.source)
            return self._targets

        tileset, plain = _as_variants(grids, tileset)
        if self.suffix in TILED:
            from tileloom.formats.tiled.new import NewMaps

            new = NewMaps(tileset)
            for target, tiles in zip(self._targets, plain, strict=True):
                _write_together(new.files(target, tiles))
        else:
            import_module(f"tileloom.formats.{WRITERS[self.suffix]}").write(self.path, plain, tileset)
        return self._targets

    def _check_format(self) -> None:
        """Whether a new file can be made under this name."""
        path, original = self.path, self.original
        if self.suffix == ".js":
            raise FileError(f"{path} can only be a redraw of a mota-js floor; add new floors with `tileloom mota`")
        if self.suffix not in (*TEXT, *WRITERS, *TILED) and not is_scene(path):
            known = ", ".join((*TEXT, *WRITERS, *TILED))
            raise FileError(f"cannot tell a format from the name {path}; end it in one of {known}")
        if isinstance(original, EditorFile) and self.suffix in TILED and original.suffixes[0] in TILED:
            raise FileError(
                f"{path} would lose the rest of {original.path}; end its name in {original.suffixes[0]} instead"
            )

    def _check_fit(self, count: int, shape: tuple[int, ...] | None) -> None:
        """Whether a new file can hold these maps."""
        if self.source and (self.source.beneath != UNDRAWN).any() and self.suffix not in (*TEXT, ".png"):
            raise FileError(
                f"{self.path} cannot show a cell with two tiles, such as a box on a goal; write text or a picture"
            )
        if shape is None or count < 1:
            return
        height, width = shape
        if self.suffix == ".png":
            from tileloom.pictures.sheets import check_sheet

            check_sheet(count, height, width)
        if self.suffix == ".ldtk" and count * height * width > MAX_LAYER_CELLS:
            raise FileError(
                f"a new LDtk project holds at most {MAX_LAYER_CELLS:,} cells; draw fewer maps, or write text"
            )

    def _numbered(self, count: int) -> list[Path]:
        if count > MAX_NUMBERED_FILES:
            raise FileError(f"at most {MAX_NUMBERED_FILES:,} numbered files are written at once; go on with --start")
        numbers = range(self.start + 1, self.start + count + 1)
        return [self.path.with_stem(f"{self.path.stem}-{number}") for number in numbers]

    def _plan_copies(self, outputs: Outputs, tileset: TileSet, file: EditorFile, numbered: bool) -> None:
        """A copy of the unchanged map shows which files go with it, such as LDtk's external levels."""
        has_parts = True
        for target in self._targets:
            in_place = not numbered and self._is_original(target)
            if in_place:
                self._plan_in_place(outputs)
            elif numbered:
                outputs.add_new(target)
            else:
                outputs.add(target)
            if not has_parts:
                continue

            parts = _rewritten(file, file.maps[0].values, target, tileset)
            content = parts.pop(target, b"")
            has_parts = bool(parts)
            if not (in_place or outputs.force) and (loss := loss_by_copy(target, content, tileset)):
                outputs.refuse_unless_forced(loss)
            for part in parts:
                if in_place:
                    outputs.add_in_place(part)
                else:
                    outputs.add_beside(part, target)

    def _plan_beside_layered(self, outputs: Outputs, tileset: TileSet) -> None:
        from tileloom.formats.stacks.new_maps import files_beside

        for target in self._targets:
            parts = files_beside(tileset, target)
            if not parts:  # then no other map has any either
                break
            for part in parts:
                outputs.add_beside(part, target)

    def _plan_in_place(self, outputs: Outputs) -> None:
        outputs.add_in_place(self.path)
        if isinstance(self.source, FileSource) and self.source.stamp != stamp_of(self.path):
            outputs.refuse_unless_forced(f"{self.path} has changed since it was read, and that change would be lost")

    def _is_original(self, path: Path) -> bool:
        return self.original is not None and same_file(path, self.original.path)


def _rewritten(file: EditorFile, values: Array, target: Path, tileset: TileSet) -> dict[Path, bytes]:
    """Rewriting uses a file up, so it is done on a copy, which shares the tile set."""
    if isinstance(file, LayeredFile):
        return file.redrawn(values, tileset, target)
    spare = copy.deepcopy(file, {id(tileset): tileset})
    return spare.rewritten(spare.maps[0], values, target)


def _tiles_of(grids: Iterable[Grid | Painted]) -> Iterator[Grid]:
    return (grid.tiles if isinstance(grid, Painted) else grid for grid in grids)


def _as_variants(grids: Iterable[Grid | Painted], tileset: TileSet) -> tuple[TileSet, Iterator[Grid]]:
    """With a palette, each editor id is written as a tile of its own, as long as the ids tell them apart."""
    if not (tileset.has_palette and has_own_numbers(tileset)):
        return tileset, _tiles_of(grids)
    return Variants.of(tileset), (variant_grid(grid, tileset) for grid in grids)


def _write_together(files: dict[Path, bytes]) -> None:
    """No file takes its place until all are written, and the first takes its place last."""
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(replacing(path)).write_bytes(content)
