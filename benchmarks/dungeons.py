"""How whole the rooms of drawn Zelda dungeons are, with and without the grid of rooms, beside the real ones.

Usage: python benchmarks/dungeons.py ZELDA_LEVELS MODEL [MAPS]

MODEL is from benchmarks/vglc.py, and the levels that it holds out are held out here too. A room is broken unless its
two outer rings are all wall or door with no wall inside them. A door is matched if the next room has one facing it.
A dungeon's parts are its groups of rooms that share a side. 2x2 is the divergence from the held-out levels, in bits.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom_models.evaluation.patterns import divergence
from vglc import HELD_OUT_EVERY

ROWS, COLUMNS = 16, 11
IS_INSIDE = np.pad(np.ones((ROWS - 4, COLUMNS - 4), bool), 2)


def report(name, grids, tileset, held):
    glyphs = np.array([tile.glyph for tile in tileset.tiles])
    rooms = broken = doors = matched = parts = 0
    for grid in grids:
        cut = glyphs[grid].reshape(len(grid) // ROWS, ROWS, -1, COLUMNS).swapaxes(1, 2)  # [down, across, 16, 11]
        is_room = (cut != "-").any((2, 3))
        is_whole = np.isin(cut[..., ~IS_INSIDE], ["W", "D"]).all(-1) & (cut[..., IS_INSIDE] != "W").all(-1)
        top, bottom, left, right = (cut[..., y, x] == "D" for y, x in [(1, 5), (14, 5), (7, 1), (7, 9)])
        rooms += is_room.sum()
        broken += (is_room & ~is_whole).sum()
        doors += top.sum() + bottom.sum() + left.sum() + right.sum()
        matched += 2 * ((bottom[:-1] & top[1:]).sum() + (right[:, :-1] & left[:, 1:]).sum())
        parts += ndimage.label(is_room)[1]
    filled = rooms * ROWS * COLUMNS / sum(grid.size for grid in grids)
    shares = f"{filled:8.0%}{broken / rooms:8.0%}{matched / doors:8.0%}"
    print(f"{name:24}{shares}{parts / len(grids):8.1f}{divergence(grids, held, 2):8.3f}", flush=True)


def main(folder, model, maps=12):
    files = sorted(Path(folder).glob("tloz*.txt"))
    held_files = files[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY]
    training_files = [path for path in files if path not in held_files]
    trained = Generator.load(model)
    tileset = trained.tileset
    training, held = load_dataset(training_files, tileset), load_dataset(held_files, tileset).grids

    print(" " * 24 + "".join(f"{name:>8}" for name in ("rooms", "broken", "matched", "parts", "2x2")))
    report("training levels", training.grids, tileset, held)
    for name, generator in ("trained", trained), ("--learn", Generator.of_maps(training)):
        without = Generator(replace(generator.profile, room_grid=None), generator.network)
        for label, drawing in (name, generator), (f"{name}, no grid", without):
            report(label, [result.tiles for result in drawing.generate(int(maps), seed=0)], tileset, held)


if __name__ == "__main__":
    main(*sys.argv[1:])
