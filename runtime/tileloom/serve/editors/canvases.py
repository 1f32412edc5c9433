"""The open map as a source to draw from, whichever way the plugin has given it."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tileloom.errors import FileError, RequestError, listed
from tileloom.files import read_bytes
from tileloom.formats.sources import layered_source, stamp_of
from tileloom.formats.stacks.editors import check_editor, editor_of
from tileloom.formats.stacks.opening import as_file
from tileloom.formats.stacks.redrawing import Painter
from tileloom.generate.examples.sketch import empty_cells
from tileloom.generate.result import Map
from tileloom.maps import MAX_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.source import Source
from tileloom.maps.stacks import Stacks
from tileloom.maps.tileset import TileSet
from tileloom.serve import editing
from tileloom.serve.editors.messages import Rects
from tileloom.serve.editors.open_map import OpenMap
from tileloom.serve.messages import EditorTile, Stroke

SIDES = ("left", "top", "right", "bottom")
OPEN_MAPS = {"tiled": "OpenTiledMap", "godot": "OpenScene"}  # each in the module of its editor's name


@dataclass(frozen=True)
class Snapshot:
    """Two are equal if the file was not written in between, as when a designer asks for more variations."""

    path: Path
    layer: str
    version: object
    stacks: Stacks | None
    tileset: TileSet = field(compare=False)

    @classmethod
    def of(cls, path: Path, layer: str, tileset: TileSet) -> "Snapshot":
        return cls(path, layer, (read_bytes(path), stamp_of(path)), tileset.stacks, tileset)


class Canvas(ABC):
    """Cells are arrays [n, 2] of x and y, and masks are [height, width]."""

    source: Source
    empty: Array
    added: Array  # the cells that the map did not have

    @abstractmethod
    def to_grid(self, cells: Array) -> Array: ...

    @abstractmethod
    def to_editor(self, cells: Array) -> Array: ...

    @abstractmethod
    def tile_name(self, brush: str | EditorTile) -> str | None:
        """None for a tile that the model does not know."""

    @abstractmethod
    def edits(self, result: Map, tiles: Grid, drawn: Array) -> dict[str, Any]:
        """For the map to have `tiles`, which are the result's in the `drawn` cells."""

    def source_for(self, region: Array) -> Source:
        return self.source

    def holds(self, cells: Array) -> Array:
        return ((cells >= 0) & (cells < self.empty.shape[::-1])).all(1)

    def mask_of(self, rects: Rects) -> Array:
        cells = self.to_grid(cells_of(rects))
        x, y = cells[self.holds(cells)].T
        mask = np.zeros(self.empty.shape, bool)
        mask[y, x] = True
        return mask


class LayeredCanvas(Canvas):
    def __init__(self, params: Any, tileset: TileSet) -> None:
        """`params` are RedrawParams."""
        self.map, self.source = _read(Snapshot.of(Path(params.file), params.layer, tileset))
        height, width = self.map.layered.fixed.shape
        left, top, right, bottom = margins = self._margins(params, width, height)
        if max(left + width + right, top + height + bottom) > MAX_SIDE:
            size = f"{left + width + right}x{top + height + bottom}"
            raise RequestError(f"the map would be {size} cells, and the limit is {MAX_SIDE} a side")
        if any(margins):
            self.map = copy(self.map)
            self.map.grow(*margins)
            self.source = layered_source(as_file(self.map.layered, tileset))
        assert self.source.tileset.stacks
        self.empty = empty_cells(self.source.tiles, self.source.tileset.stacks)
        self.added = np.pad(np.zeros((height, width), bool), ((top, bottom), (left, right)), constant_values=True)

    def to_grid(self, cells: Array) -> Array:
        return self.map.to_grid(cells)

    def to_editor(self, cells: Array) -> Array:
        return self.map.to_editor(cells)

    def tile_name(self, brush: str | EditorTile) -> str | None:
        stacks = self.source.tileset.stacks
        if not (stacks and isinstance(brush, str)):
            raise RequestError("with a file, the brush is a list of its tiles' names")
        name = self.map.tile_name(brush)
        return name if stacks.named(name).any() else None

    def edits(self, result: Map, tiles: Grid, drawn: Array) -> dict[str, Any]:
        painter = Painter(self.map.layered, self.source.tiles, result.tileset)
        return self.map.edits(painter.painted(tiles, drawn), drawn)

    def _margins(self, params: Any, width: int, height: int) -> tuple[int, int, int, int]:
        margins = np.zeros(4, int)
        if params.task == "extend":
            margins[SIDES.index(params.side)] = params.by
        elif not self.map.is_bounded and len(cells := self.map.to_grid(cells_of(params.selection))):
            margins = np.maximum(0, [*-cells.min(0), *(cells.max(0) + 1 - (width, height))])
        left, top, right, bottom = margins.tolist()
        return left, top, right, bottom


class OneLayerCanvas(Canvas):
    def __init__(self, params: Any, tileset: TileSet) -> None:
        """`params` are RedrawParams."""
        if params.task == "extend":
            raise RequestError("this model draws one layer, and cannot extend a map; enlarge the map, and fill it")
        self.origin = np.array(params.origin)
        self.matcher, self.layer = editing.open_layer(tileset, params.described, 0)
        self._check(params.counts or {})
        [stored] = self.layer.maps
        [tiles] = self.matcher.grids(self.layer, [stored])
        self.empty, self.added = tiles == UNDRAWN, np.zeros(tiles.shape, bool)
        self.source = replace(Source.of(tiles, tileset), locked=self.mask_of(params.scenery))
        if tileset.has_palette:
            editor_ids = np.where(self.empty, self.source.editor_ids, self.matcher.editor_ids(self.layer, stored))
            self.source = replace(self.source, editor_ids=editor_ids)

    def to_grid(self, cells: Array) -> Array:
        return cells - self.origin

    def to_editor(self, cells: Array) -> Array:
        return cells + self.origin

    def tile_name(self, brush: str | EditorTile) -> str | None:
        if isinstance(brush, str) or brush.tileset >= len(self.layer.labels):
            raise RequestError("with a described layer, the brush is a list of tiles from its tilesets")
        tile = self.matcher.tile(self.layer.tile_info(self.layer.value_of(brush)))
        return None if tile is None or tile == UNDRAWN else self.source.tileset.names[tile]

    def source_for(self, region: Array) -> Source:
        return replace(self.source, tiles=editing.walled(self.source.tiles, region, self.source.tileset))

    def edits(self, result: Map, tiles: Grid, drawn: Array) -> dict[str, Any]:
        strokes = editing.strokes(self.matcher, self.layer, drawn, tiles, result.editor_ids)
        return {"strokes": [Stroke(each.tile, self.to_editor(np.array(each.cells)).tolist()) for each in strokes]}

    def _check(self, counts: dict[str, Any]) -> None:
        if unmapped := editing.first_unmapped(self.matcher, self.layer):
            [(x, y)] = self.to_editor(np.array([unmapped])).tolist()
            names = listed(self.matcher.tileset.names)
            raise RequestError(f"the tile at {x},{y} is not mapped to one of the model's; name it one of {names}")
        for name in editing.missing(self.matcher, self.layer):
            if counts.get(name) != 0:
                raise RequestError(
                    f'no tile in this map\'s tilesets stands for "{name}"; give one that name, or set its count to 0'
                )


def canvas_of(params: Any, tileset: TileSet) -> Canvas:
    if tileset.stacks and params.file:
        return LayeredCanvas(params, tileset)
    if not tileset.stacks and params.described:
        return OneLayerCanvas(params, tileset)
    raise RequestError("give a layered model the map as a file, and any other model a described layer")


def cells_of(rects: Rects) -> Array:
    if sum(width * height for _, _, width, height in rects) > 4 * MAX_SIDE**2:
        raise RequestError(f"too many cells are marked; a map has at most {MAX_SIDE} a side")
    blocks = [np.mgrid[x : x + width, y : y + height].reshape(2, -1).T for x, y, width, height in rects]
    return np.concatenate([np.zeros((0, 2), int), *blocks])


@lru_cache(1)
def _read(snapshot: Snapshot) -> tuple[OpenMap, Source]:
    path, tileset = snapshot.path, snapshot.tileset
    assert tileset.stacks
    project, editor = tileset.stacks.project, editor_of(path)
    if editor not in OPEN_MAPS:
        raise FileError(f"{path} is neither a map of Tiled nor a scene of Godot")
    check_editor(path, editor, project)
    open_map_type = getattr(import_module(f"tileloom.serve.editors.{editor}"), OPEN_MAPS[editor])
    open_map = open_map_type(path, snapshot.layer, project.chosen_layers)
    return open_map, layered_source(as_file(open_map.layered, tileset))
