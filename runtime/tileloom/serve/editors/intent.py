"""From what the designer has marked and asked for, to the options of a request."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.errors import RequestError
from tileloom.generate.examples.sketch import empty_cells
from tileloom.generate.result import Map
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.source import Source
from tileloom.maps.symmetry import SYMMETRIES, images
from tileloom.serve.editors.canvases import Canvas
from tileloom.serve.editors.messages import PASSED_ON

SEAMS = (1, 3)  # how far into the map new cells may reach, if its edge fits nothing
SEAM = "It also redrew the cells beside the new ones, so that they fit."
SOME_STAY = "The tile in the brush may stay near the edge, to fit what is beyond it."
NEARLY_BLANK = 0.9
ROUGH_EDGE = "Check where the new cells meet the old: no learned map goes on from some of those."
# A map that is seen from the side has so much air, and so few painted cells that are not solid.
LEAST_AIR, MOST_SCENERY = 0.3, 0.1
CELLS_FOR_ONE_MORE = 24  # "more" adds a tile for every so many cells, where there are few yet
BRUSH_TRIES = 20  # for each of its plans, so that a wish that cannot be met is soon refused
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
        self.brush = self._brush_names() if params.amount else []
        stated = {name: value for name in PASSED_ON if (value := getattr(params, name)) is not None}
        self.options: Options = stated | {"unlock": params.unlock} | self._path()

    def plans(self) -> Iterator[Plan]:
        """The first is just what was asked for. Each of the others gives way a little, for when the rules clash."""
        canvas, region = self.canvas, self._region()
        if self.params.task == "sketch" and self.tileset.stacks:
            yield from self._with_brush(self._sketched(region), region)
            return
        if self.tileset.stacks and canvas.empty[region].all():
            yield from self._fillings(region)
        else:
            yield from self._with_brush({"source": canvas.source_for(region), "region": region}, region)

    def _fillings(self, region: Array) -> Iterator[Plan]:
        source, empty = self.canvas.source, self.canvas.empty
        if empty.mean() > NEARLY_BLANK and not self._is_empty_air():  # it has too little to go on from
            whole = self._filled(source.tiles, region) | {"source": source, "region": None}
            yield from self._with_brush(whole, region)
        yield from self._with_brush(self._filled(source.tiles, region), region)

        # Half a house at the map's edge may fit nothing.
        for width in SEAMS:
            seam = region | (_around(region, width) & ~self.locked & ~empty)
            yield from self._with_brush(self._filled(source.tiles, seam), seam, SEAM)
        # A source shows what may touch, so anything fits the ground that is laid beside it.
        grounded = np.where(region, self._ground(), source.tiles)
        yield from self._with_brush(self._filled(grounded, region), region, ROUGH_EDGE)

    def _ground(self) -> int:
        """The commonest walkable stack that is not empty. The map's own cells count first."""
        stacks, tiles = self.tileset.stacks, self.canvas.source.tiles
        assert stacks
        is_ground = self.tileset.walkable & ~empty_cells(np.arange(len(self.tileset)), stacks)
        return int(np.argmax(is_ground * (1 + np.bincount(tiles.ravel(), minlength=len(self.tileset)))))

    def _is_empty_air(self) -> bool:
        canvas = self.canvas
        painted, is_airy = canvas.source.tiles[~canvas.empty], canvas.empty[~canvas.added].mean() > LEAST_AIR
        return bool(is_airy and painted.size and self.tileset.walkable[painted].mean() < MOST_SCENERY)

    def _region(self) -> Array:
        canvas, task = self.canvas, self.params.task
        region = canvas.mask_of(self.params.selection)
        if task == "extend":
            region = canvas.added
        elif task == "sketch" and self.tileset.stacks:
            region = region if region.any() else np.ones(region.shape, bool)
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

    def _filled(self, tiles: Grid, drawn: Array) -> Options:
        source, empty, stacks = self.canvas.source, self.canvas.empty, self.tileset.stacks
        assert stacks
        options = {"source": replace(source, tiles=tiles, locked=source.locked & ~empty), "region": drawn}
        options["connected"] = self.options.get("connected", False)  # no way led through empty cells
        if not self._is_empty_air():
            if (under_objects := drawn & empty & source.locked).any():
                options["allow"] = [("walkable", under_objects)]
            blank = np.flatnonzero(empty_cells(np.arange(len(self.tileset)), stacks))
            options["ban"] = [([self.tileset.names[tile] for tile in blank], drawn & empty)]
        return options

    def _sketched(self, region: Array) -> Options:
        source, empty = self.canvas.source, self.canvas.empty
        if not empty[region].any():
            raise RequestError("a sketch needs empty cells to finish; erase what is to be drawn")
        if region.all():
            return {"source": source}
        wishes = np.where(region & ~empty, source.tiles, UNDRAWN)
        rest = np.where(region, UNDRAWN, source.tiles)
        return {"source": replace(source, tiles=rest, sketch=wishes, solid=None), "region": region}

    def _with_brush(self, options: Options, region: Array, note: str = "") -> Iterator[Plan]:
        options, amount, free = self.options | options, self.params.amount, self._free(region)
        if amount is None:
            yield Plan(options, region, note)
            return
        options["tries"] = BRUSH_TRIES
        by_count, by_step = self._amounts(options, free)
        if amount != "none":
            yield Plan(options | by_count, region, note)
            yield Plan(options | by_step, region, note)
        if amount == "more":
            return
        bans = options.get("ban", [])
        yield Plan(options | {"ban": [*bans, (self.brush, free)]}, region, note)
        # A cell by the edge may have to finish a tree that stands outside.
        for width in SEAMS:
            inner = ~_around(~free, width)
            yield Plan(options | by_step | {"ban": [*bans, (self.brush, inner)]}, region, f"{note} {SOME_STAY}")

    def _amounts(self, options: Options, free: Array) -> tuple[Options, Options]:
        """One tile of a brush stands for it, since the rest of a tree comes with its first tile."""
        name, is_more = self.brush[0], self.params.amount == "more"
        has_it = np.append(self.tileset.select(name), False)  # the last is for UNDRAWN
        now = has_it[options["source"].tiles]
        total, inside = int(now.sum()), int(now[free].sum())
        step = max(inside // 2, int(free.sum()) // (CELLS_FOR_ONE_MORE * len(self.brush)), 1)
        count = (total + step, None) if is_more else (None, total - inside + inside // 2)

        # A count may be out of reach for a tile that is part of a shore or a cliff. Then any step will do.
        def is_a_step(result: Map) -> bool:
            drawn = int(has_it[result.tiles].sum())
            return drawn > total if is_more else drawn < total

        by_step: Options = {"accept": is_a_step}
        if is_more and self.tileset.stacks and options.get("region") is not None and options["source"].sketch is None:
            by_step["source"] = _strewn(options["source"], np.flatnonzero(has_it), free, inside + 2 * step)
        return {"counts": options.get("counts", {}) | {name: count}}, by_step

    def _brush_names(self) -> list[str]:
        if not self.params.brush:
            raise RequestError(f"choose the tile that you want {self.params.amount} of, as you would to paint it")
        names = [name for tile in self.params.brush if (name := self.canvas.tile_name(tile))]
        if not names:
            raise RequestError("none of the maps that Tileloom has learned uses the tile in the brush")
        return names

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


def _strewn(source: Source, stacks: Array, free: Array, count: int) -> Source:
    """With a sketch that wishes for those stacks in so many of the free cells."""
    random, wishes = np.random.default_rng(0), np.full(free.shape, UNDRAWN)
    cells = random.permutation(np.flatnonzero(free))[:count]
    wishes.flat[cells] = random.choice(stacks, len(cells))
    return replace(source, sketch=wishes)


def _around(region: Array, width: int) -> Array:
    windows = sliding_window_view(np.pad(region, width), (2 * width + 1, 2 * width + 1))
    return np.asarray(windows.any((2, 3)))
