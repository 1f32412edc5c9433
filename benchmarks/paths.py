"""How many maps with a path are returned and can be finished, and what the path costs in time and in likeness.

Usage: python benchmarks/paths.py DATA CASE [--model MODEL] [-n MAPS] [-o FOLDER]

DATA is the folder of real data. Without a model, the generator learns from the game's maps. Each seed is drawn with
and without the path, in turn, and judged by the tests' own player. With -o, the maps are written there too.
"""

import json
import sys
import time
from pathlib import Path

import click
import numpy as np

from tileloom import Generator, TileloomError
from tileloom.datasets.loading import load_dataset
from tileloom.formats import write_maps
from tileloom.maps.movement import Movement
from tileloom_models.evaluation.patterns import divergence

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from player import Jumper, Walker, signs_of

ROAD = "core_outdoor:666"
SHOWN = 6


def cases(data: Path) -> dict:
    """For each: its maps, what is asked either way, and the requests for paths."""
    jumps = json.loads((data / "vglc/mario-jumps.json").read_text())
    halved = [list(dict.fromkeys((x, y // 2) for x, y in arc)) for arc in jumps["jumps"]]
    mario = {"full jumps": jumps, "half jumps": jumps | {"jumps": halved}}
    return {
        "mario": (
            "vglc/mario",
            {"width": 100, "height": 14},
            {name: {"path": "left:right", "movement": movement} for name, movement in mario.items()},
        ),
        "skeleton": (
            "godot/demos/2d/skeleton",
            {"width": 40, "height": 30},
            {"a climb of 18": {"path": "4,26:35,8", "movement": "platformer"}},
        ),
        "lode-runner": ("vglc/lode-runner", {}, {"all gold": {"reach": ["gold"], "movement": "ladders"}}),
        "tuxemon": ("tuxemon/outdoor", {"width": 32, "height": 32}, {"a road": {"path": f"left:right@{ROAD}"}}),
    }


def can_be_finished(result) -> bool:
    """From the map's tiles alone, without its route."""
    request, rows = result.request, signs_of(result)

    def cells_with(name):
        return [(x, y) for y, x in np.argwhere(result.tileset.select(name)[result.tiles]).tolist()]

    if request.movement is None:
        road = result.tileset.select(ROAD)[result.tiles]
        player = Walker(["".join(row) for row in np.where(road, [list(row) for row in rows], "#")])
    else:
        movement = Movement.of(request.movement)
        player = Jumper(rows, movement.jumps, movement.drift)
    if request.reach:
        starts = cells_with("spawn")
        return bool(starts) and all(player.steps_from(start).keys() >= set(cells_with("gold")) for start in starts)
    [path] = request.paths
    if isinstance(path.start, tuple):
        return path.goal in player.steps_from(path.start)
    starts = [(0, y) for y in reversed(range(len(rows))) if player.at(0, y) not in "#!" and player.rests(0, y)]
    return any(x == len(rows[0]) - 1 and player.rests(x, y) for start in starts for x, y in player.steps_from(start))


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("case")
@click.option("--model")
@click.option("-n", default=200, show_default=True)
@click.option("-o", "--output", type=Path)
def main(data: Path, case: str, model: str | None, n: int, output: Path | None) -> None:
    folder, shared, requests = cases(data)[case]
    generator = Generator.load(model, "cpu", threads=1) if model else Generator.learn(data / folder)
    requests = {"no path": {}} | requests
    results, times = {name: [] for name in requests}, {name: [] for name in requests}
    for seed in range(n):
        for name, request in requests.items():
            began = time.process_time()
            try:
                results[name] += generator.generate(seed=seed, **shared, **request)
            except TileloomError as error:
                print(f"{name}: {error}")
            times[name].append(time.process_time() - began)

    real = generator.profile.examples or load_dataset([data / folder], generator.tileset).grids
    for name, maps in results.items():
        line = f"{name}: {len(maps)} of {n} returned"
        if requests[name]:
            line += f", {sum(map(can_be_finished, maps))} can be finished"
        median, slow = 1000 * np.quantile(times[name], [0.5, 0.95])
        line += (
            f"; median {median:.0f} ms ({median / 1000 / np.median(times['no path']):.2f}x), one in twenty {slow:.0f}"
        )
        grids = [result.tiles for result in maps]
        if not generator.tileset.stacks:
            line += f"; divergence {divergence(grids, real, 2):.4f} (2x2), {divergence(grids, real, 3):.4f} (3x3)"
        print(line)
        if output:
            write_maps(
                output / f"{case} {name}.png", grids[:SHOWN], generator.tileset, routes=[m.routes for m in maps[:SHOWN]]
            )
            if not generator.tileset.stacks:
                write_maps(output / f"{case} {name}.txt", grids, generator.tileset, force=True)


if __name__ == "__main__":
    main()
