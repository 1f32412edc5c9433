"""Which maps a try follows, and which tiles it may use."""

from collections.abc import Sequence

import numpy as np

from tileloom.generate.examples.example import Excerpt
from tileloom.generate.examples.library import Library
from tileloom.generate.examples.selection import Selection
from tileloom.generate.examples.things import NO_THING
from tileloom.generate.paths.journeys import tiles_that_matter
from tileloom.generate.request import Request
from tileloom.maps import UNDRAWN, Array, Box, Grid
from tileloom.maps.source import Source
from tileloom.options import to_range

SIDE = 56  # of an excerpt from a larger map
CONTEXT = 20  # cells of the source round a region, at the least
ENOUGH_CELLS = 600  # with fewer to take patches from, a new map would be a reshuffled copy
MOST_MAPS = 6
OTHERS_FOR_WISHES = 4  # a map with a river may still lack the corners of a pond
SIMILAR = 3  # a second map is one of so many that share the most tiles with the first


class Chooser:
    def __init__(
        self,
        request: Request,
        library: Library,
        source: Source,
        free: Array,
        like: Grid | None,
        wishes: Sequence[Array],
    ) -> None:
        """Each of `wishes` says which tiles would do for a painted one."""
        self.library, self.tileset, self.like = library, source.tileset, like
        roles = sorted({tile.role for tile in self.tileset.tiles})
        for_paths = [self.tileset.select(names) for names in request.needed_tiles()]
        self.groups = [*map(self.tileset.having, roles), *map(self.tileset.select, request.counts), *for_paths]
        self.groups += tiles_that_matter(request, self.tileset)
        self.needs = [self.tileset.select(name) for name, count in request.counts.items() if to_range(count)[0]]
        self.needs += [*(self.tileset.select(entry[0]) for entry in request.allow), *for_paths, *wishes]
        # A larger map needs more to follow, unless the caller has said what it is to be like.
        self.enough_cells = ENOUGH_CELLS if like is not None else max(ENOUGH_CELLS, free.sum() // 3)
        self.own = None
        if (source.tiles != UNDRAWN).any() and free.any():
            rows, columns = np.nonzero(free)
            box = _around(rows, len(free)), _around(columns, free.shape[1])
            self.own = Excerpt(source.tiles, box, free)
        self.least_others = OTHERS_FOR_WISHES if self.own and wishes else 0

    def choose(self, rng: np.random.Generator, others: int = 0) -> list[Excerpt]:
        """The map to draw like, the source round the region, and `others` or more, to meet the request."""
        chosen = [] if self.like is None else [_excerpt(self.like, None, rng)]
        chosen += [self.own] if self.own else []
        unused, least = np.ones(len(self.library.grids), bool), len(chosen) + max(others, self.least_others)

        def add(scores: Array, among: int, needed: Array | None = None) -> None:
            best = np.argsort(-(scores * unused + rng.random(len(scores)) / 2))[:among]
            index = rng.choice(best[scores[best] > 0]) if scores[best].any() else best[0]
            unused[index] = False
            chosen.append(_excerpt(self.library.grids[index], needed, rng))

        while len(chosen) < MOST_MAPS and unused.any():
            present = self._tiles_in(chosen)
            unmet = [need for need in self.needs if not (need & present).any()]
            meets = sum((self.library.share_of(need) > 0 for need in unmet), np.zeros(len(unused))) * unused
            if meets.any():
                add(meets, 1, np.logical_or.reduce(unmet))
            elif not chosen:
                add(np.ones(len(unused)), 1)
            elif len(chosen) < least or sum(excerpt.tiles.size for excerpt in chosen) < self.enough_cells:
                add(self.library.share_of(present), SIMILAR)
            else:
                break
        return chosen

    def selection(self, excerpts: Sequence[Excerpt], things: Sequence[Array]) -> Selection:
        """A tile set that is no set of stacks is small, and is kept whole."""
        chosen = self._tiles_in(excerpts) | (self.tileset.stacks is None)
        in_things, elsewhere = np.zeros((2, len(self.tileset) + 1), int)  # the last is for UNDRAWN
        for excerpt, own_things in zip(excerpts, things, strict=True):
            np.add.at(in_things, excerpt.tiles[own_things != NO_THING], 1)
            np.add.at(elsewhere, excerpt.tiles[own_things == NO_THING], 1)
        return Selection.of(self.tileset, chosen, (in_things > elsewhere)[:-1], self.library, self.groups)

    def _tiles_in(self, excerpts: Sequence[Excerpt]) -> Array:
        present = np.zeros(len(self.tileset) + 1, bool)  # the last is for UNDRAWN
        for excerpt in excerpts:
            present[excerpt.tiles] = True
        return present[:-1]


def _around(places: Array, length: int) -> slice:
    margin = max(CONTEXT, (SIDE - int(np.ptp(places))) // 2)
    return slice(max(int(places.min()) - margin, 0), min(int(places.max()) + 1 + margin, length))


def _excerpt(grid: Grid, needed: Array | None, rng: np.random.Generator) -> Excerpt:
    """All of a small map. Of a large one, the part round a cell with a needed tile, or else with a rare one."""
    box: Box = slice(0, len(grid)), slice(0, grid.shape[1])
    if grid.size > SIDE**2:
        weights = 1 / np.bincount(grid.ravel())[grid] * (1 if needed is None else needed[grid] + 1e-9)
        centre = np.unravel_index(rng.choice(grid.size, p=weights.ravel() / weights.sum()), grid.shape)
        top, left = np.clip(np.subtract(centre, SIDE // 2), 0, np.maximum(np.subtract(grid.shape, SIDE), 0)).tolist()
        box = slice(top, min(top + SIDE, len(grid))), slice(left, min(left + SIDE, grid.shape[1]))
    return Excerpt(grid, box)
