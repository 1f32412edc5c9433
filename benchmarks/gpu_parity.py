"""Whether a GPU draws the CPU's maps: the largest difference in logits, and how many seeds give the same map.

Usage: python benchmarks/gpu_parity.py [MODEL] [SEEDS] [DEVICE]
docs/reference/platforms.md says how to run it on a software adapter.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from gpu_work import draw


def main(model: str = "tower", seeds: str = "100", device: str = "gpu") -> None:
    same, difference = draw(model, device, n=int(seeds), seed=0)  # each map of a batch has a seed of its own
    print(f"{sum(same)} of {len(same)} seeds gave the same map; logits differ by at most {difference:.1e}")


if __name__ == "__main__":
    main(*sys.argv[1:])
