"""Reading an editor's maps with all their layers, and deciding whether they are to be learned that way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps
from tileloom.formats.layered import LayeredMap
from tileloom.formats.reading import open_maps
from tileloom.formats.stacks.collecting import Collector, TooManyStacks
from tileloom.formats.stacks.editors import check_editor, editor_of, open_layered
from tileloom.formats.stacks.moved import with_tilesets_found
from tileloom.maps import Grid
from tileloom.maps.stacks import Project
from tileloom.maps.stored_stacks import EDITORS
from tileloom.maps.tileset import TileSet

MIN_SIDE = 3


class Opened(NamedTuple):
    path: Path  # as it was given or found
    editor: str
    map: LayeredMap
    label: str  # what a message calls it


class LayeredFiles:
    """`found` says of each file whether it was given by name. Only such a file's faults are errors."""

    def __init__(self, found: Mapping[Path, bool], layers: Sequence[str], known: TileSet | None) -> None:
        self.found, self.known = found, known
        self.project = known.stacks.project if known and known.stacks else None
        self.layers = tuple(layers) or (self.project.chosen_layers if self.project else ())
        self.skipped: list[str] = []
        self.missing_art: list[str] = []  # why maps of one layer are read without it
        self.maps: list[Opened] = []
        editors = {path: editor_of(path) for path in found}
        self.plain = [path for path, editor in editors.items() if editor is None]
        layered = {path: editor for path, editor in editors.items() if editor}
        for path, editor in tqdm(layered.items(), "reading", unit="file", delay=2, leave=False, disable=None):
            with self._skipping(path):
                maps = open_layered(path, editor, self.layers)
                for number, one in enumerate(maps, 1):
                    label = f"{path}#{one.name or number}" if len(maps) > 1 else str(path)
                    self.maps.append(Opened(path, editor, one, label))

    def are_one_layer(self) -> bool:
        """Whether the files are better read as plain grids, or as one layer of tiles with meanings."""
        if not self.maps:
            return bool(self.plain)
        if self.known:
            return False
        if any(self.found[path] for path in self.plain):
            return True
        if len(self.plain) > len(self.maps) and sum(map(_holds_maps, self.plain)) > len(self.maps):
            return True
        if len(self.layers) == 1:
            return self._have_meanings()
        single = [opened for opened in self.maps if opened.editor == "tiled" and len(opened.map.content.layers) == 1]
        return 2 * len(single) > len(self.maps) and (self._have_meanings() or not self._has_art(single[0].map))

    def as_stacks(self) -> tuple[TileSet, list[Grid]] | None:
        """`maps` is left with those that the grids are of. None if there are none."""
        self.maps = [opened for opened in self.maps if self._is_useful(opened)]
        if not self.maps:
            return None
        known = self.known and with_tilesets_found(self.known, self.maps[0].map)
        project = known.stacks.project if known and known.stacks else self._usual_project()
        for path in self.plain:
            with self._skipping(path):
                raise FileError(f"{path} is not a map of {EDITORS[project.editor]}, as the others are")

        collector, kept, grids = Collector(project, known), [], []
        for opened in self.maps:
            with self._skipping(opened.path):
                check_editor(opened.label, opened.editor, project)
                grids.append(collector.add(opened.map))
                kept.append(opened)
        self.maps = kept
        return collector.finish(grids) if grids else None

    def _usual_project(self) -> Project:
        """That of most maps. New maps get the commonest arrangement of layers, from one with collision if any has."""
        grids = [(opened.editor, opened.map.cell_size, opened.map.isometric) for opened in self.maps]
        [(usual, _)] = Counter(grids).most_common(1)
        maps = [opened.map for opened, grid in zip(self.maps, grids, strict=True) if grid == usual]
        arrangements = Counter(map(_arrangement, maps))
        model = max(maps, key=lambda one: (bool(one.collision), arrangements[_arrangement(one)]))
        return Project(*usual, model.blank(), _arrangement(model), self.layers)

    def _have_meanings(self) -> bool:
        tiles = set()
        for path in dict.fromkeys(opened.path for opened in self.maps):
            with suppress(FileError):
                file = open_maps(path, None, self.layers[0] if self.layers else None)
                values = np.unique(np.concatenate([stored.values.ravel() for stored in file.maps]))
                tiles |= {file.tile_info(value) for value in values.tolist() if value}
        return 2 * sum(bool(info.names) or info.kind == "ldtk" for info in tiles) > len(tiles)

    def _has_art(self, one: LayeredMap) -> bool:
        """Without any, or without its pictures, its tiles are only numbers."""
        try:
            return not one.content.tiles or any(one.facts(tile).picture is not None for tile in one.content.tiles)
        except FileError as error:
            self.missing_art.append(f"the tiles' art: {error}")
            return False

    def _is_useful(self, opened: Opened) -> bool:
        """Blank and tiny maps teach nothing."""
        content = opened.map.content
        if min(content.solid.shape) < MIN_SIDE:
            self.skipped.append(f"{opened.label} is under {MIN_SIDE} cells wide or high")
            return False
        if all(layer.cells.min() == layer.cells.max() for layer in content.layers):
            self.skipped.append(f"{opened.label} is blank")
            return False
        return True

    @contextmanager
    def _skipping(self, path: Path) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            if self.found[path] or isinstance(error, TooManyStacks):
                raise
            # Most of a game's scenes are not maps, and are not worth a line each.
            if not (isinstance(error, NoMaps) and path.suffix.lower() == ".tscn"):
                self.skipped.append(str(error))


def _arrangement(one: LayeredMap) -> tuple[str, ...]:
    return tuple(layer.name.casefold() for layer in one.content.layers)


def _holds_maps(path: Path) -> bool:
    try:
        return any(min(stored.values.shape) >= MIN_SIDE for stored in open_maps(path).maps)
    except FileError:
        return False
