"""Whether any order of opening doors strands the player, on floors as they are written into a mota-js project.

Usage: python benchmarks/keys.py PROJECT [FLOORS]        The project is copied, and left as it is.
"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tileloom import Generator
from tileloom.formats import read_maps
from tileloom.levels.mota import add_floors

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from door_orders import stranding_order

KEY_OF = {81: 21, 82: 22, 83: 23, 84: 24, 86: 25}  # in the engine's template


def measure(project: str, floors: int, keys: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, "game"), copy_function=shutil.copyfile)
        for folder in (copy / "project", copy / "project/floors"):
            folder.chmod(0o755)
        generator, began = Generator.load("tower", "cpu", threads=1), time.process_time()
        added = add_floors(generator, copy, floors, seed=0, keys=keys)
        seconds = time.process_time() - began
        table = json.loads((copy / "project/maps.js").read_text().partition("=")[2])
        solid = {int(number) for number, tile in table.items() if tile["cls"] not in ("items", "enemys", "enemy48")}
        stranded = same = joined = 0
        doors, last_exit = [], None
        for floor_id, level in added.floors.items():
            path = copy / f"project/floors/{floor_id}.js"
            rows = json.loads(path.read_text().partition("=")[2])["map"]
            arrival, exit_ = (tuple(np.argwhere(np.equal(rows, stair))[0, ::-1].tolist()) for stair in (88, 87))
            stranded += stranding_order(rows, arrival, exit_, solid - {87, 88}, KEY_OF) is not None
            same += np.array_equal(read_maps(path, generator.tileset)[0], level.tiles)
            joined, last_exit = joined + (arrival == last_exit), exit_
            doors.append(np.isin(rows, list(KEY_OF)).sum())
    passes = np.mean([level.passes for level in added.floors.values()])
    print(
        f"keys {'placed' if keys else 'by the palette alone'}: some order strands the player on {stranded} of {floors}"
    )
    print(f"  {same} read back as drawn; {joined} of {floors - 1} arrivals are at the last exit")
    print(f"  {np.mean(doors):.1f} doors a floor, and at most {max(doors)}")
    print(f"  {1000 * seconds / floors:.0f} ms of CPU and {passes:.1f} passes a floor")


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    measure(sys.argv[1], count, keys=True)
    measure(sys.argv[1], count // 5, keys=False)
