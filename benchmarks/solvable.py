"""Sokoban levels: whether another solver agrees that they can be solved, and what the check costs.

Usage: python benchmarks/solvable.py JUDGE.py [SHARE]

JUDGE.py has `pushes(rows, limit)`, which gives a level's fewest pushes, None for no solution, or -1 past its limit.
SHARE, such as 0.1, draws fewer levels.
"""

import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from tileloom import Generator, Map, TileloomError

LONGER_SEARCH = 5_000_000  # positions
REQUESTS: list[tuple[int, bool, dict[str, Any]]] = [  # how many levels, whether the judge can solve them, the options
    (1000, True, {}),
    (200, True, {"counts": {"box": 2}}),
    (200, True, {"counts": {"box": 3}}),
    (200, True, {"counts": {"box": 5}}),
    (100, True, {"pushes": (15, 25)}),
    (50, True, {"pushes": 30}),
    (50, False, {"counts": {"box": 10}}),
    (20, False, {"width": 20, "height": 16, "counts": {"box": 12}}),
    (20, False, {"width": 20, "height": 16, "counts": {"box": 8}, "pushes": (60, 70)}),
]


def draw(generator: Generator, count: int, options: dict[str, Any]) -> tuple[list[Map], list[float]]:
    """The levels that came, and the seconds that each request took."""
    levels, seconds = [], []
    for seed in range(count):
        started = time.perf_counter()
        try:
            levels += generator.generate(seed=seed, **options)
        except TileloomError as error:
            print(f"  {error}")
        seconds.append(time.perf_counter() - started)
    return levels, seconds


def report_judged(levels: list[Map], judge: Callable[..., int | None]) -> None:
    judged = [judge(str(level).splitlines()) for level in levels]
    solved = [(pushes, level) for pushes, level in zip(judged, levels, strict=True) if pushes and pushes > 0]
    wrong = sum(level.pushes not in (None, pushes) for pushes, level in solved)
    print(
        f"  the judge solved {len(solved)}, with a median of {median(pushes for pushes, _ in solved)} pushes,"
        f" gave up on {judged.count(-1)}, and found another count for {wrong}"
    )
    for pushes, level in zip(judged, levels, strict=True):
        if pushes == -1:
            again = judge(str(level).splitlines(), limit=LONGER_SEARCH)
            print(f"  seed {level.seed}: with a longer search it found {again}, and Tileloom says {level.pushes}")


def main(judge_file: str, share: str = "1") -> None:
    sys.path.append(str(Path(judge_file).parent))
    judge, generator = runpy.run_path(judge_file)["pushes"], Generator.load("sokoban", "cpu")
    for most, can_be_judged, options in REQUESTS:
        count = max(1, round(most * float(share)))
        print(options or "the default")
        levels, seconds = draw(generator, count, options)
        _, unchecked = draw(generator, min(count, 50), options | {"pushes": None, "solvable": False})
        print(
            f"  {len(levels)} of {count} came, {sum(level.pushes is not None for level in levels)} with a count;"
            f" median {median(seconds):.3f} s, {median(seconds) / median(unchecked):.2f} times an unchecked level;"
            f" slowest {max(seconds):.2f} s",
            flush=True,
        )
        if can_be_judged:
            report_judged(levels, judge)


if __name__ == "__main__":
    main(*sys.argv[1:])
