"""Whether the floors that `tower` draws round a sketch are like those that it draws from nothing, and like real ones.

Usage: python benchmarks/sketches.py REAL_FLOORS [MAPS]

The columns are means a floor. `3+ E` is the share with three entrances or more, `bare` the share of 3x3 blocks that
are all floor, and `half` the walkable share of the emptier half, top or bottom. `2x2` is the Jensen-Shannon
divergence of 2x2 patterns from the real floors, in bits. Painted cells count too, so no sketch can reach zero.
"""

import sys

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.maps import UNDRAWN
from tileloom.maps.connectivity import border
from tileloom_models.evaluation.patterns import divergence

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)
SIDE = 13
CORRIDOR = [(np.s_[6], FLOOR), (np.s_[6, ::12], ENTRANCE)]
OUTER_WALL = [(border(SIDE, SIDE), WALL)]
CORRIDOR_WALLS = [(np.s_[5:8:2], WALL), (np.s_[5:8:2, 6], UNDRAWN)]
SKETCHES = {
    "nothing": [],
    "corridor": CORRIDOR,
    "wide corridor": [(np.s_[5:8], FLOOR), *CORRIDOR],
    "walled corridor": CORRIDOR + CORRIDOR_WALLS,
    "two entrances": [(np.s_[1, 1], ENTRANCE), (np.s_[11, 11], ENTRANCE)],
    "treasure room": [(np.s_[4:9, 4:9], WALL), (np.s_[5:8, 5:8], RESOURCE), (np.s_[8, 6], DOOR)],
    "guards": [(np.s_[6, 3:10:2], MONSTER)],
    "outer wall": OUTER_WALL,
    "outer wall, corridor": OUTER_WALL + CORRIDOR + CORRIDOR_WALLS,
    "wall with a door": [(np.s_[6], WALL), (np.s_[6, 6], DOOR)],
    "wall across": [(np.s_[6], WALL)],
}


def sketch_of(strokes):
    sketch = np.full((SIDE, SIDE), UNDRAWN)
    for cells, tile in strokes:
        sketch[cells] = tile
    return sketch


def report(name, floors, real):
    floors = np.array(floors)
    counts = np.array([np.bincount(floor.ravel(), minlength=6) for floor in floors])
    bare = sliding_window_view(floors == FLOOR, (3, 3), axis=(1, 2)).all((-2, -1)).mean()
    halves = [(half != WALL).mean((1, 2)) for half in (floors[:, :6], floors[:, 7:])]
    means = "".join(f"{mean:6.1f}" for mean in counts.mean(0))
    shares = f"{np.mean(counts[:, ENTRANCE] >= 3):6.0%}{bare:6.1%}{np.minimum(*halves).mean():6.0%}"
    print(f"{name:24}{means}{shares}{divergence(list(floors), real, 2):7.3f}", flush=True)


def main(folder, maps=100):
    tower, maps = Generator.load("tower"), int(maps)
    real = [grid for grid in load_dataset([folder], tower.tileset).grids if grid.shape == (SIDE, SIDE)]
    print(" " * 24 + "".join(f"{name:>6}" for name in [*".#D$ME", "3+ E", "bare", "half"]) + "    2x2")
    report("real floors", real, real)
    for name, strokes in SKETCHES.items():
        source = sketch_of(strokes) if strokes else None
        report(name, [result.tiles for result in tower.generate(maps, seed=0, source=source)], real)

    for rows in (3, 7):
        sketches = [np.where(np.arange(SIDE)[:, None] < rows, floor, UNDRAWN) for floor in real[:maps]]
        drawn = [tower.generate(seed=seed, source=sketch)[0].tiles for seed, sketch in enumerate(sketches)]
        report(f"{rows} rows of a real floor", drawn, real)
    for region in (3, 3, 7, 7), (1, 1, 11, 11):
        drawn = [tower.generate(seed=s, source=floor, region=region)[0].tiles for s, floor in enumerate(real[:maps])]
        report(f"redraw of {region[2]}x{region[3]}", drawn, real)


if __name__ == "__main__":
    main(*sys.argv[1:])
