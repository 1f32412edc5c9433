"""From what the designer has marked and asked for, to the options of a request."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.examples.sketch import empty_cells
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import around
from tileloom.maps.symmetry import SYMMETRIES, images
from tileloom.serve.editors.brush import Brush
from tileloom.serve.editors.canvases import Canvas
from tileloom.serve.editors.messages import PASSED_ON
from tileloom.serve.editors.plans import SEAMS, Options, Plan

SEAM = "It also redrew the cells beside the new ones, so that they fit."
ROUGH_EDGE = "Check where the new cells meet the old: no learned map goes on from some of those."
NEARLY_BLANK = 0.9  # the share of a map's cells that are empty
# A map that is seen from the side has so much air, and so few painted cells that are not solid.
LEAST_AIR, MOST_SCENERY = 0.3, 0.1


class Intent:
    def __init__(self, params: Any, canvas: Canvas) -> None:
        """`params` are RedrawParams."""
        self.params, self.canvas, self.tileset = params, canvas, canvas.source.tileset
        self.locked = canvas.mask_of(params.locked)
        self.brush = Brush(params, canvas) if params.amount else None
        stated = {name: value for name in PASSED_ON if (value := getattr(params, name)) is not None}
        self.options: Options = stated | {"unlock": params.unlock} | self._path()

    def plans(self) -> Iterator[Plan]:
        """The first is just what was asked for. Each of the others gives way a little, for when the rules clash."""
        for plan in self._plans_of_task():
            plan = plan._replace(options=self.options | plan.options)
            yield from self.brush.plans(plan, self._free(plan.region)) if self.brush else [plan]

    def _plans_of_task(self) -> Iterator[Plan]:
        canvas, region = self.canvas, self._region()
        if self.params.task == "sketch" and self.tileset.stacks:
            yield Plan(self._sketched(region), region)
            return
        if self.tileset.stacks and canvas.empty[region].all():
            yield from self._fillings(region)
        else:
            yield Plan({"source": canvas.source_for(region), "region": region}, region)

    def _fillings(self, region: Array) -> Iterator[Plan]:
        source, empty = self.canvas.source, self.canvas.empty
        if empty.mean() > NEARLY_BLANK and not self._is_empty_air():  # it has too little to go on from
            whole = self._filled(source.tiles, region) | {"source": source, "region": None}
            yield Plan(whole, region)
        yield Plan(self._filled(source.tiles, region), region)

        # Half a house at the map's edge may fit nothing.
        for width in SEAMS:
            seam = region | (around(region, width) & ~self.locked & ~empty)
            yield Plan(self._filled(source.tiles, seam), seam, SEAM)
        # A source shows what may touch, so anything fits the ground that is laid beside it.
        grounded = np.where(region, self._ground(), source.tiles)
        yield Plan(self._filled(grounded, region), region, ROUGH_EDGE)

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
