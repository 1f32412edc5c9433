"""Drawing the maps that are judged: at the real maps' sizes, raw and with rules."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.conditions import stated_levels
from tileloom.generate.generator import Generator
from tileloom.generate.profile import Profile
from tileloom.generate.request import RULE_OPTIONS, Request
from tileloom.maps import MIN_SIDE, UNDRAWN, Grid

Shape = tuple[int, int]  # height, width

LONGEST_SIDE = 128
MOST_MAPS, LEAST_MAPS, CELLS = 200, 5, 60_000


def drawable(shape: Sequence[int], profile: Profile, longest: int = LONGEST_SIDE) -> Shape:
    least = (profile.height, profile.width) if profile.fixed_size else (MIN_SIDE, MIN_SIDE)
    return max(least[0], min(shape[0], longest)), max(least[1], min(shape[1], longest))


def count_shapes(shapes: Sequence[Shape], n: int | None) -> Counter[Shape]:
    """`n` of the shapes, taken in turn. Without `n`, large maps come in smaller numbers."""
    if n is None:
        n = int(np.clip(CELLS // np.prod(shapes, axis=1).mean(), LEAST_MAPS, MOST_MAPS))
    return Counter(islice(cycle(shapes), n))


def without_rules(request: Request, generator: Generator) -> Request:
    """The same request, raw. It draws the same cells."""
    region = generator.resolve(request).canvas.kept == UNDRAWN if request.keep else request.region
    conditions = {condition.name: level for condition, level in stated_levels(request, generator.profile).items()}
    off: dict[str, Any] = dict.fromkeys((*RULE_OPTIONS, "accept"))
    return replace(request, raw=True, region=region, conditions=conditions, **off)


@dataclass
class Drawer:
    """Hands out the maps of one seed in turn, so that no two draws share one."""

    generator: Generator
    seed: int
    on_map: Callable[[], object]
    start: int = 0

    def draw(self, shapes: Mapping[Shape, int], request: Request) -> list[Grid]:
        """A map for which the sampler gives up is left out. Rules that plainly clash raise a RuleError."""
        grids: list[Grid] = []
        for (height, width), n in shapes.items():
            first, self.start = self.start, self.start + n
            grids += self._numbered(first, first + n, replace(request, height=height, width=width))
        return grids

    def _numbered(self, first: int, end: int, request: Request) -> list[Grid]:
        maps = self.generator.draw(self.generator.resolve(replace(request, n=end - first, seed=self.seed, start=first)))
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
                grids += self._numbered(number, number + 1, request)
        return grids
