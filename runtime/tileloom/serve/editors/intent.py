"""From what the designer has marked and asked for, to the options of a request."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.errors import RequestError
from tileloom.generate.examples.sketch import empty_cells
from tileloom.maps import Array
from tileloom.maps.symmetry import SYMMETRIES, images
from tileloom.serve.editors.canvases import Canvas
from tileloom.serve.editors.messages import PASSED_ON

SEAMS = (1, 3)  # how far into the map new cells may reach, if its edge fits nothing
CELLS_FOR_ONE_MORE = 24  # "more" adds a tile for every so many cells, where there are few yet
Options = dict[str, Any]


class Plan(NamedTuple):
    options: Options
    region: Array  # the cells that may change. The options may draw more, which are thrown away.
    note: str = ""


class Intent:
    def __init__(self, params: Any, canvas: Canvas) -> None:
        """`params` are RedrawParams."""
        self.params, self.canvas, self.tileset = params, canvas, canvas.source.tileset
        self.locked = canvas.mask_of(params.locked)
        stated = {name: value for name in PASSED_ON if (value := getattr(params, name)) is not None}
        self.options: Options = stated | {"unlock": params.unlock} | self._path()

    def plans(self) -> Iterator[Plan]:
        """The first is just what was asked for. Each of the others gives way a little, for when the rules clash."""
        if self.params.task == "sketch" and self.tileset.stacks:
            yield from self._sketches()
            return
        region = self._region()
        yield from self._with_brush(self._over(region), region)
        if not (self.tileset.stacks and self.canvas.empty[region].all()):
            return

        # Half a tree at the map's edge may fit nothing, and nothing may fit the empty cells that stay.
        unseen = self.canvas.empty & ~region
        if unseen.any():
            yield from self._with_brush(self._over(region, unseen), region)
        for width in SEAMS:
            wider = region | (_around(region, width) & ~self.locked & ~unseen)
            note = "It also redrew the cells beside the new ones, so that they fit."
            yield from self._with_brush(self._over(wider, unseen), wider, note)

    def _region(self) -> Array:
        canvas, task = self.canvas, self.params.task
        region = canvas.mask_of(self.params.selection)
        if task == "extend":
            region = canvas.added
        elif task != "redraw":
            region = canvas.empty & region if self.params.selection else canvas.empty
            if not region.any():
                raise RequestError(f"the {'selection' if self.params.selection else 'map'} has no empty cells to fill")
        elif not region.any():
            raise RequestError("select the cells to redraw first")
        region = self._mirrored(region) & ~self._mirrored(self.locked)
        if not region.any():
            raise RequestError("all of these cells are locked; clear the lock, or select others")
        if not self._free(region).any():
            raise RequestError("objects stand on all of these cells, so they are kept; let it redraw under objects")
        return region

    def _mirrored(self, cells: Array) -> Array:
        """Under a symmetry, a cell changes together with its mirror images, or not at all."""
        symmetry = self.options.get("symmetry") or self.options.get("conditions", {}).get("symmetry")
        return np.logical_or.reduce(images(cells, symmetry)) if symmetry in SYMMETRIES else cells

    def _free(self, region: Array) -> Array:
        if self.params.unlock:
            return region
        return region & (~self.canvas.source.locked | self.canvas.empty)

    def _over(self, region: Array, unseen: Array | None = None) -> Options:
        drawn = region if unseen is None else region | unseen
        options = {"source": self.canvas.source_for(drawn), "region": drawn}
        stacks, empty = self.tileset.stacks, self.canvas.empty
        if stacks and (unseen is not None or empty[region].all()):
            source = options["source"]
            options["source"] = replace(source, locked=source.locked & ~empty)
            options["connected"] = self.options.get("connected", False)  # no way led through empty cells
            blank = np.flatnonzero(empty_cells(np.arange(len(self.tileset)), stacks))
            options["ban"] = [([self.tileset.names[tile] for tile in blank], drawn & empty)]
        return options

    def _sketches(self) -> Iterator[Plan]:
        canvas = self.canvas
        if not canvas.empty.any():
            raise RequestError("the map has no empty cells, so it is no sketch; erase what is to be drawn")
        tiles, held = canvas.source.tiles, self.locked & ~canvas.empty
        allow = [(self.tileset.names[tile], held & (tiles == tile)) for tile in np.unique(tiles[held])]
        yield from self._with_brush({"source": canvas.source, "allow": allow}, ~self.locked)
        if allow:  # a locked roof that was painted on nothing fits no ground
            yield from self._with_brush({"source": canvas.source}, ~self.locked)

    def _with_brush(self, options: Options, region: Array, note: str = "") -> Iterator[Plan]:
        options, amount = self.options | options, self.params.amount
        if amount is None:
            yield Plan(options, region, note)
            return
        names = [name for tile in self.params.brush if (name := self.canvas.tile_name(tile))]
        if not names:
            if self.params.brush:
                raise RequestError("none of the maps that Tileloom has learned uses the tile in the brush")
            raise RequestError(f"choose the tile that you want {amount} of, as you would to paint it")
        if amount == "none":
            yield Plan(options | {"ban": [*options.get("ban", ()), (names, self._free(region))]}, region, note)
            return

        # One tile of a brush stands for it, since the rest of a tree comes with its first tile.
        tiles, free = options["source"].tiles, self._free(region)
        has_it = np.append(self.tileset.select(names[0]), False)[tiles]  # the last is for UNDRAWN
        inside, outside = int(np.sum(has_it & free)), int(np.sum(has_it & ~free))
        if amount == "more":
            step = max(inside // 2, int(free.sum()) // (CELLS_FOR_ONE_MORE * len(names)), 1)
            counts = [(outside + inside + more, None) for more in dict.fromkeys([step, 1])]
        else:
            counts = [(None, outside + most) for most in dict.fromkeys([inside // 2, max(inside - 1, 0)])]
        for count in counts:
            yield Plan(options | {"counts": options.get("counts", {}) | {names[0]: count}}, region, note)

    def _path(self) -> Options:
        ends = {"start": self.params.start, "goal": self.params.goal}
        if not any(ends.values()):
            return {}
        path = {}
        for name, cell in ends.items():
            if cell is None:
                raise RequestError(f"mark the {name} too, or clear the marks")
            cells = self.canvas.to_grid(np.array([cell]))
            if not self.canvas.holds(cells).all():
                raise RequestError(f"the {name} lies outside the map; mark it again")
            path[name] = cells[0].tolist()
        return {"path": [path]}


def _around(region: Array, width: int) -> Array:
    windows = sliding_window_view(np.pad(region, width), (2 * width + 1, 2 * width + 1))
    return windows.any((2, 3))
