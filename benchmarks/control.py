"""How well the `tower` model follows its conditions and a map given as `like`.

Usage: python benchmarks/control.py HELD_OUT_FLOORS
"""

import sys
from dataclasses import replace

import numpy as np

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.generate.profile import Summaries
from tileloom_models.evaluation.patterns import pattern_distances

N = 60


def raw_response(generator):
    for name in ("door", "resource", "monster", "rooms", "branches", "outer-wall"):
        means = {}
        for level in generator.profile.condition(name).levels:
            measured = [m.measurements for m in generator.generate(N, 0, raw=True, conditions={name: level})]
            means[level] = round(np.mean([(m | m["counts"])[name.replace("-", "_")] for m in measured]).item(), 2)
        print(f"raw mean of {name}: {means}")


def levels_hit(generator):
    for name in ("rooms", "branches"):
        for level in generator.profile.condition(name).levels:
            maps = generator.generate(N, 0, conditions={name: level})
            hits, passes = np.mean([(m.measurements["levels"][name] == level, m.passes) for m in maps], axis=0)
            print(f"{name}={level} with rules: {hits:.0%} land in it, in {passes:.0f} passes")


def nearer_their_own(floors, drawn):
    """How often the map drawn for a floor is nearer to it, in 2x2 patterns, than the map drawn for another."""
    distances = pattern_distances([*floors, *drawn])[: len(floors), len(floors) :]
    return (distances.diagonal()[:, None] < distances).sum() / (len(floors) * (len(floors) - 1))


def style(generator, floors):
    drawn = [generator.generate(seed=seed, like=floor)[0].tiles for seed, floor in enumerate(floors)]
    print(f"like: {nearer_their_own(floors, drawn):.0%} nearer, over {len(floors)} floors")

    # One record for all: the mean counts and no labels, so that only the style codes differ.
    profile, codes = generator.profile, generator.network.encode_style(np.array(floors), True)
    mean = Summaries.of(floors, codes, profile).counts.mean(0, keepdims=True).round().astype(int)
    labels = np.array([[0 if c.name == "symmetry" else c.unspecified for c in profile.conditions]])
    drawn = []
    for seed, code in enumerate(codes):
        record = replace(profile.summaries, labels=labels, counts=mean, styles=code[None])
        drawn.append(Generator(replace(profile, summaries=record), generator.network).generate(seed=seed)[0].tiles)
    print(f"style codes alone, with equal counts: {nearer_their_own(floors, drawn):.0%} nearer; chance is 50%")


if __name__ == "__main__":
    tower = Generator.load("tower")
    raw_response(tower)
    levels_hit(tower)
    style(tower, [grid for grid in load_dataset(sys.argv[1:], tower.tileset).grids if grid.shape == (13, 13)])
