"""Timing contenders side by side."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping

# A child's peak memory starts from its parent's, so a small process in between starts the command.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def side_by_side(contenders: Mapping[str, Callable[[int], object]], rounds: int, warm: bool = True) -> dict[str, float]:
    """Each one's median milliseconds. They take turns, so that a slow spell hits all alike; the round is the seed."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for round_ in range(rounds + warm):
        for name, run in contenders.items():
            started = time.perf_counter()
            run(round_)
            times[name].append(1000 * (time.perf_counter() - started))
    return {name: statistics.median(values[warm:]) for name, values in times.items()}


def python(*words: object) -> None:
    subprocess.run([sys.executable, *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def peak_megabytes(*words: object) -> float:
    return float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, sys.executable, *map(str, words)]))
