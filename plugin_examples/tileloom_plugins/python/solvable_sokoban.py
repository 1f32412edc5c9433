"""Sokoban levels that are sure to be solvable: a solver is the generator's `accept` test.

python -m tileloom_plugins.python.solvable_sokoban [LEVELS] [LEAST_PUSHES]
"""

import sys
from collections.abc import Iterator

import numpy as np

from tileloom import Generator, Map

MOST_POSITIONS = 20_000
Cell = complex  # x + yj, so that a step is an addition
STEPS = (1, -1, 1j, -1j)


def fewest_pushes(level: Map) -> int | None:
    """By breadth-first search. None if there is no solution, or none among the first MOST_POSITIONS positions."""

    def cells(name: str) -> frozenset[Cell]:
        return frozenset(complex(x, y) for y, x in np.argwhere(level.tileset.select(name)[level.tiles]))

    ground, goals, [player] = cells("walkable"), cells("goal"), cells("player")
    # A box in a corner never moves again.
    corners = {c for c in ground - goals if any(c + s not in ground and c + s * 1j not in ground for s in STEPS)}
    frontier, pushes = [(cells("box"), player)], 0
    seen: set[tuple[frozenset[Cell], frozenset[Cell]]] = set()
    while frontier and len(seen) < MOST_POSITIONS:
        if any(boxes == goals for boxes, _ in frontier):
            return pushes
        positions = {(boxes, _reach(at, ground - boxes)) for boxes, at in frontier} - seen
        seen |= positions
        frontier = [
            (boxes - {box} | {box + step}, box)
            for boxes, reach in positions
            for box in boxes
            for step in STEPS
            if box - step in reach and box + step in ground and box + step not in corners and box + step not in boxes
        ]
        pushes += 1
    return None


def _reach(start: Cell, free: frozenset[Cell]) -> frozenset[Cell]:
    reached, edge = {start}, {start}
    while edge := {cell + step for cell in edge for step in STEPS} & free - reached:
        reached |= edge
    return frozenset(reached)


def solvable_levels(n: int = 3, least_pushes: int = 10, seed: int | None = None) -> Iterator[Map]:
    return Generator.load("sokoban").stream(n, seed, accept=lambda level: (fewest_pushes(level) or 0) >= least_pushes)


if __name__ == "__main__":
    for level in solvable_levels(*map(int, sys.argv[1:])):
        print(f"; {fewest_pushes(level)} pushes, seed {level.seed}\n{level}\n", flush=True)
