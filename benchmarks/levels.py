"""How many requests for a mix of levels that a real floor has return a map, and whether any map misses a level.

Usage: python benchmarks/levels.py FLOORS [REQUESTS] [SEED]
"""

import sys

import numpy as np

from tileloom import Generator, TileloomError
from tileloom.datasets.loading import load_dataset
from tileloom.maps.conditions import labels_of
from tileloom.maps.measures import measure

NAMES = ("rooms", "branches", "door", "resource", "monster")


def main(folder: str, requests: str = "1000", seed: str = "0") -> None:
    generator, rng = Generator.load("tower"), np.random.default_rng(int(seed))
    floors = load_dataset([folder], generator.tileset).grids
    conditions = [generator.profile.condition(name) for name in NAMES]
    labels = labels_of(conditions, measure(floors, generator.tileset), generator.tileset)

    mixes = []
    for floor in rng.integers(len(floors), size=int(requests)):
        chosen = rng.permutation(len(NAMES))[: rng.integers(2, len(NAMES) + 1)]
        mixes.append((floors[floor].shape, {NAMES[i]: conditions[i].levels[labels[floor, i]] for i in chosen}))
    report("mixes", generator, mixes)
    report("64x64", generator, [((64, 64), {c.name: level}) for c in conditions for level in c.levels])


def report(title: str, generator: Generator, requests: list[tuple[tuple[int, int], dict[str, str]]]) -> None:
    passes, missed = [], 0
    for seed, ((height, width), levels) in enumerate(requests):
        try:
            [result] = generator.generate(seed=seed, width=width, height=height, conditions=levels)
        except TileloomError as error:
            print(f"{levels}: {error}", flush=True)
            continue
        passes.append(result.passes)
        missed += not levels.items() <= result.measurements["levels"].items()
    print(f"{title}: {len(passes)} of {len(requests)} returned a map; {missed} of those missed a level")
    print(f"  passes: median {np.median(passes):.0f}, mean {np.mean(passes):.0f}, most {max(passes)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
