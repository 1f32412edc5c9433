"""How many random, satisfiable requests return a map, and whether any map breaks a rule.

Usage: python benchmarks/rules.py [REQUESTS] [SEED]
"""

import sys
from pathlib import Path

import numpy as np

from tileloom import Generator, TileloomError

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from random_requests import broken_rules, random_request


def main(requests: int = 1000, seed: int = 0) -> None:
    generator = Generator.load("tower")
    passes, broken = [], 0
    for number in range(requests):
        request = random_request(np.random.default_rng([seed, number]))
        try:
            [result] = generator.generate(seed=number, **request)
        except TileloomError as error:
            print(f"request {number}: {error}", flush=True)
            continue
        passes.append(result.passes)
        broken += bool(broken_rules(result.tiles, request))
    print(f"{len(passes)} of {requests} returned a map; {broken} of those broke a rule")
    print(
        f"passes: median {np.median(passes):.0f}, 99th percentile {np.percentile(passes, 99):.0f}, most {max(passes)}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
