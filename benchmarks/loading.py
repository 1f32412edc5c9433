"""How the time to load and label levels grows: a tenth of a folder's files against all of them.

python benchmarks/loading.py BOXOBAN_TRAINING_FOLDER
"""

import sys
import time
from pathlib import Path

from tileloom.datasets.loading import load_dataset
from tileloom.datasets.report import describe
from tileloom_models.maskgit.config import PRESETS
from tileloom_models.maskgit.priors import fit_profile
from tileloom_models.maskgit.task import MapTask


def seconds_for(files):
    """CPU seconds until the report, and until training can start."""
    started = time.process_time()
    data = load_dataset(files)
    describe(data)
    reported = time.process_time() - started
    MapTask(data.grids, fit_profile(data.grids, data.tileset, PRESETS["default"]), PRESETS["default"])
    return time.process_time() - started, reported, len(data.grids)


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*.txt"))
    few, many = (min(seconds_for(part) for _ in range(3)) for part in (files[: len(files) // 10], files))
    for total, reported, levels in few, many:
        print(f"{levels:,} levels: reported on after {reported:.2f} s, labelled after {total:.2f} s")
    print(f"ratio {many[0] / few[0]:.1f}")
