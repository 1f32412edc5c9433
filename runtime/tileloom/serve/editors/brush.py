"""More, less or none of the tiles in the brush, as options of a request."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.result import Map
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import around
from tileloom.maps.source import Source
from tileloom.serve.editors.canvases import Canvas
from tileloom.serve.editors.plans import SEAMS, Options, Plan

CELLS_FOR_ONE_MORE = 24  # "more" adds a tile for every so many cells, where there are few yet
TRIES = 20  # for each plan, so that a wish that cannot be met is soon refused
SOME_STAY = "The tile in the brush may stay near the edge, to fit what is beyond it."


class Brush:
    def __init__(self, params: Any, canvas: Canvas) -> None:
        """`params` are RedrawParams with an `amount`."""
        self.amount, self.tileset = params.amount, canvas.source.tileset
        if not params.brush:
            raise RequestError(f"choose the tile that you want {self.amount} of, as you would to paint it")
        self.names = [name for tile in params.brush if (name := canvas.tile_name(tile))]
        if not self.names:
            raise RequestError("none of the maps that Tileloom has learned uses the tile in the brush")

    def plans(self, plan: Plan, free: Array) -> Iterator[Plan]:
        """That plan with the wish, from its boldest form to its mildest. `free` are the cells that can change."""
        options: Options = plan.options | {"tries": TRIES}
        amounts = self._amounts(options, free)
        if self.amount != "none":
            for amount in amounts:
                yield plan._replace(options=options | amount)
        if self.amount == "more":
            return
        bans = list(options.get("ban", ()))
        yield plan._replace(options=options | {"ban": [*bans, (self.names, free)]})
        # A cell by the edge may have to finish a tree that stands outside.
        for width in SEAMS:
            inner_ban = {"ban": [*bans, (self.names, ~around(~free, width))]}
            for amount in amounts:
                yield Plan(options | amount | inner_ban, plan.region, f"{plan.note} {SOME_STAY}")

    def _amounts(self, options: Options, free: Array) -> list[Options]:
        """One tile of a brush stands for it, since the rest of a tree comes with its first tile."""
        name, is_more, source = self.names[0], self.amount == "more", options["source"]
        has_it = np.append(self.tileset.select(name), False)  # the last is for UNDRAWN
        total, inside = int(has_it[source.tiles].sum()), int(has_it[source.tiles[free]].sum())
        step = max(inside // 2, int(free.sum()) // (CELLS_FOR_ONE_MORE * len(self.names)), 1)
        count = (total + step, None) if is_more else (None, total - inside + inside // 2)

        # A count may be out of reach for a tile that is part of a shore or a cliff. Then any step will do.
        def is_a_step(result: Map) -> bool:
            drawn = int(has_it[result.tiles].sum())
            return drawn > total if is_more else drawn < total

        by_step: Options = {"accept": is_a_step}
        is_sketch = options.get("region") is None or source.sketch is not None
        if is_more and self.tileset.stacks and not is_sketch:
            by_step["source"] = _strewn(source, has_it, free, 2 * step)
        return [{"counts": options.get("counts", {}) | {name: count}}, by_step]


def _strewn(source: Source, has_it: Array, free: Array, count: int) -> Source:
    """With a sketch that wishes for the tile where it is, and in so many more of the free cells."""
    random, wishes = np.random.default_rng(0), np.full(free.shape, UNDRAWN)
    cells = random.permutation(np.flatnonzero(free))[:count]
    wishes.flat[cells] = random.choice(np.flatnonzero(has_it), len(cells))
    return replace(source, sketch=np.where(free & has_it[source.tiles], source.tiles, wishes))
