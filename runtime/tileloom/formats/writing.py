"""Which files some maps are written to: new files, or copies of the file that they were redrawn from."""

import copy
import os
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import PathLike, same_file, write_together
from tileloom.formats import new_files
from tileloom.formats.contents import MapFile
from tileloom.formats.earlier import loss_by_copy, loss_by_new_maps, maps_in
from tileloom.formats.extensions import FORMATS, TILED, format_of
from tileloom.formats.matching import Matcher
from tileloom.formats.plain import PlainFile
from tileloom.formats.sources import FileSource, read_source, stamp_of
from tileloom.formats.stacks.editors import LayerNames, is_new_layered_map
from tileloom.formats.stacks.file import LayeredFile
from tileloom.maps import Array, Grid, Routes
from tileloom.maps.palette import Painted
from tileloom.maps.source import Source
from tileloom.maps.stacks import Redrawn
from tileloom.maps.tileset import TileSet
from tileloom.outputs import Outputs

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
    routes: Sequence[Routes] = (),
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
    enough = (
        None
        if writer.one_map_a_file or is_new_layered_map(writer.path, tileset)
        else max(2, maps_in(writer.path, tileset) or 0)
    )
    first = list(islice(rest, enough))
    writer.plan(Outputs([writer.original.path] if writer.original else [], force), tileset, len(first))
    return writer.write(chain(first, rest), tileset, routes)


class MapWriter:
    """`plan` refuses whatever can be known to go wrong before the maps are drawn. Then `write` writes them."""

    def __init__(self, path: PathLike, source: Source | None = None, start: int = 0) -> None:
        self.path, self.source, self.start = Path(path), source, start
        self.original = source.file if source and isinstance(source.file, MapFile) else None
        if self.original and isinstance(source, FileSource) and self.path == source.given:
            self.path = self.original.path
        self._targets: list[Path] = []
        self._copied: MapFile | None = None  # the file that the maps go into copies of
        if self.original and self.path.suffix.lower() in self.original.suffixes:
            self._copied = self.original
            self.one_map_a_file = not isinstance(self.original, PlainFile)
        else:
            self._check_new_name()
            self.one_map_a_file = format_of(self.path) is TILED

    def plan(self, outputs: Outputs, tileset: TileSet, count: int, shape: tuple[int, ...] | None = None) -> None:
        """Add the files for `count` maps to `outputs`. `shape` is the height and width of each map."""
        is_new_layered = not self._copied and is_new_layered_map(self.path, tileset)
        numbered = (self.one_map_a_file or is_new_layered) and (count != 1 or self.start > 0)
        self._targets = self._numbered(count) if numbered else [self.path]
        if self._copied and not self.one_map_a_file and count != 1:
            self._copied = None  # several redraws of a plain file go into one new file
            self._check_new_name()
        if self._copied:
            self._plan_copies(outputs, tileset, self._copied, numbered)
        else:
            new_files.check_fit(self.path, count, shape, self.source)
            self._plan_new_files(outputs, tileset, count, numbered)
        if is_new_layered:
            self._plan_beside_layered(outputs, tileset)

    def write(
        self, maps: Iterable[Grid | Painted | Redrawn], tileset: TileSet, routes: Sequence[Routes] = ()
    ) -> list[Path]:
        """`routes` has those of each map, to show in a picture."""
        grids = (new.tiles if isinstance(new, Redrawn) else new for new in maps)
        if routes:
            from tileloom.formats import png

            if self.path.suffix.lower() != ".png":
                raise FileError(f"routes can be shown only in a .png, not in {self.path}")
            png.write(
                self.path, (g.tiles if isinstance(g, Painted) else g for g in grids), tileset, self.source, routes
            )
        elif isinstance(self._copied, LayeredFile):
            for target, new in zip(self._targets, maps, strict=True):
                write_together(self._copied.redrawn(new, tileset, target))
        elif self._copied:
            file, matcher = self._copied, Matcher(tileset)
            for target, grid in zip(self._targets, grids, strict=True):
                values = matcher.redrawn_values(file, file.maps[0], grid)
                write_together(_rewritten(file, values, target, tileset))
        elif is_new_layered_map(self.path, tileset):
            from tileloom.formats.stacks.new_maps import new_map_files

            for target, grid in zip(self._targets, grids, strict=True):
                write_together(new_map_files(grid.tiles if isinstance(grid, Painted) else grid, tileset, target))
        else:
            new_files.write_new(self.path, self._targets, grids, tileset, self.source)
        return self._targets

    def _check_new_name(self) -> None:
        new_files.check_name(self.path)
        if self.original and format_of(self.path) is TILED:
            suffix = self.original.suffixes[0]
            if FORMATS.get(suffix) is TILED:
                raise FileError(
                    f"{self.path} would lose the rest of {self.original.path}; end its name in {suffix} instead"
                )

    def _numbered(self, count: int) -> list[Path]:
        if count > MAX_NUMBERED_FILES:
            raise FileError(f"at most {MAX_NUMBERED_FILES:,} numbered files are written at once; go on with --start")
        numbers = range(self.start + 1, self.start + count + 1)
        return [self.path.with_stem(f"{self.path.stem}-{number}") for number in numbers]

    def _plan_new_files(self, outputs: Outputs, tileset: TileSet, count: int, numbered: bool) -> None:
        if numbered:
            for target in self._targets:
                outputs.add_new(target)
            return
        outputs.add(self.path)
        if not outputs.force and (loss := loss_by_new_maps(self.path, count, tileset)):
            outputs.refuse_unless_forced(loss)

    def _plan_beside_layered(self, outputs: Outputs, tileset: TileSet) -> None:
        from tileloom.formats.stacks.new_maps import files_beside

        for target in self._targets:
            parts = files_beside(tileset, target)
            if not parts:  # then no other map has any either
                break
            for part in parts:
                outputs.add_beside(part, target)

    def _plan_copies(self, outputs: Outputs, tileset: TileSet, file: MapFile, numbered: bool) -> None:
        if not numbered and same_file(self.path, file.path):
            self._plan_in_place(outputs, tileset, file)
            return
        for target in self._targets:
            if numbered:
                outputs.add_new(target)
            else:
                outputs.add(target)

        for target in self._targets:
            content, parts = _unchanged_copy(file, target, tileset)
            if not outputs.force and (loss := loss_by_copy(target, content, tileset)):
                outputs.refuse_unless_forced(loss)
            if not parts:  # then no other copy has any either
                break
            for part in parts:
                outputs.add_beside(part, target)

    def _plan_in_place(self, outputs: Outputs, tileset: TileSet, file: MapFile) -> None:
        outputs.add_in_place(self.path)
        if isinstance(self.source, FileSource) and self.source.stamp != stamp_of(self.path):
            outputs.refuse_unless_forced(f"{self.path} has changed since it was read, and that change would be lost")
        _, parts = _unchanged_copy(file, self.path, tileset)
        for part in parts:
            outputs.add_in_place(part)


def _unchanged_copy(file: MapFile, target: Path, tileset: TileSet) -> tuple[bytes, list[Path]]:
    """What a copy at `target` holds, and the files that go with it, such as LDtk's external levels."""
    files = _rewritten(file, file.maps[0].values, target, tileset)
    return files.pop(target, b""), list(files)


def _rewritten(file: MapFile, values: Array, target: Path, tileset: TileSet) -> dict[Path, bytes]:
    """Rewriting uses a file up, so it is done on a copy, which shares the tile set."""
    if isinstance(file, LayeredFile):
        return file.redrawn(values, tileset, target)
    spare = copy.deepcopy(file, {id(tileset): tileset})
    return spare.rewritten(spare.maps[0], values, target)
