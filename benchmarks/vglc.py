"""Train on a game from the Video Game Level Corpus with some levels held out, and compare new maps with those.

    python benchmarks/vglc.py FOLDER_OF_LEVELS runs/GAME [TRAINING OPTIONS]

The measure is the Jensen-Shannon divergence, in bits, between the shares of 2x2 tile patterns.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.pictures.sheets import sheet
from tileloom_models.evaluation.patterns import divergence

HELD_OUT_EVERY = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("-n", type=int, default=30, help="how many maps to draw")
    options, training_options = parser.parse_known_args()

    files = sorted(path for path in options.levels.glob("*.txt") if path.name != "README.txt")
    legend = next(path for pattern in ("*.json", "README.txt") for path in options.levels.glob(pattern))
    held_files = files[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY]
    training_files = [path for path in files if path not in held_files]
    model = options.run / "model.onnx"
    if not model.exists():
        settings = ["--tiles", legend, "-o", options.run, "--export", model, *training_options]
        subprocess.run([sys.executable, "-m", "tileloom", "train", *training_files, *settings], check=True)

    generator = Generator.load(model, device="cpu")
    training, held = (load_dataset(paths, generator.tileset).grids for paths in (training_files, held_files))
    drawn = [result.tiles for result in generator.generate(options.n, seed=0)]
    rng = np.random.default_rng(0)
    shuffled = [rng.permutation(grid.ravel()).reshape(grid.shape) for grid in training]
    print(f"{len(training)} training levels, {len(held)} held out, {len(drawn)} drawn")
    for name, grids in ("drawn", drawn), ("shuffled tiles", shuffled), ("training levels", training):
        print(f"{name:16} {divergence(grids, held, 2):.3f}")
    sheet(drawn[:6], generator.tileset, 3).save(options.run / "drawn.png")
    sheet(held[:3], generator.tileset, 3).save(options.run / "held-out.png")


if __name__ == "__main__":
    main()
