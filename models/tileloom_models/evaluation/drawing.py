"""Drawing the maps that are judged: at the real maps' sizes, raw and with rules."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.generator import Generator
from tileloom.generate.profile import Profile
from tileloom.generate.region import kept_cells
from tileloom.generate.request import MIN_SIDE, Request
from tileloom.maps import UNDRAWN, Grid

Shape = tuple[int, int]  # height, width
Options = Mapping[str, Any]

LONGEST_SIDE = 128
MOST_MAPS, LEAST_MAPS, CELLS = 200, 5, 60_000
RULE_OPTIONS = ("counts", "allow", "ban", "keep", "connected", "entrance_distance", "accept")


def stated_shape(request: Request, profile: Profile) -> Shape | None:
    if request.source is None and request.width is None and request.height is None:
        return None
    height, width = kept_cells(request, profile)[1].shape
    return height, width


def drawable(shape: Sequence[int], profile: Profile, longest: int = LONGEST_SIDE) -> Shape:
    least = (profile.height, profile.width) if profile.fixed_size else (MIN_SIDE, MIN_SIDE)
    return max(least[0], min(shape[0], longest)), max(least[1], min(shape[1], longest))


def count_shapes(shapes: Sequence[Shape], n: int | None) -> Counter[Shape]:
    """`n` of the shapes, taken in turn. Without `n`, large maps come in smaller numbers."""
    if n is None:
        n = int(np.clip(CELLS // np.prod(shapes, axis=1).mean(), LEAST_MAPS, MOST_MAPS))
    return Counter(islice(cycle(shapes), n))


def without_rules(options: Options, profile: Profile) -> Options:
    """The same request, raw. It draws the same cells."""
    raw = {name: value for name, value in options.items() if name not in RULE_OPTIONS} | {"raw": True}
    if options.get("keep"):
        raw["region"] = kept_cells(Request.of(options), profile)[1] == UNDRAWN
    return raw


@dataclass
class Drawer:
    """Hands out the maps of one seed in turn, so that no two draws share one."""

    generator: Generator
    seed: int
    on_map: Callable[[], object]
    start: int = 0

    def draw(self, shapes: Mapping[Shape, int], options: Options) -> list[Grid]:
        """A map for which the sampler gives up is left out. Rules that plainly clash raise a RuleError."""
        grids: list[Grid] = []
        for (height, width), n in shapes.items():
            first, self.start = self.start, self.start + n
            grids += self._numbered(first, first + n, {**options, "height": height, "width": width})
        return grids

    def _numbered(self, first: int, end: int, options: Options) -> list[Grid]:
        maps = self.generator.stream(end - first, self.seed, start=first, **options)
        grids = []
        try:
            for result in maps:
                grids.append(result.tiles)
                self.on_map()
        except RuleError:
            if end - first == 1:
                self.on_map()
                return []
            # Any map of the batch may have been the one to fail, so each of the rest gets its own try.
            for number in range(first + len(grids), end):
                grids += self._numbered(number, number + 1, options)
        return grids
