"""New maps and redraws of a layered game: how many finish, how long they take, and what a redraw changes.

Usage: python benchmarks/layered.py TRAINING_MAPS HELD_OUT_MAPS [--model game.onnx] [-o FOLDER]

Each new map is like one of the training maps. With -o, the first of each is written there, to be judged.
"""

import time
from pathlib import Path

import click
import numpy as np

from tileloom import Generator, TileloomError
from tileloom.formats import read_source

REGION = 10


@click.command()
@click.argument("training", type=Path)
@click.argument("held_out", type=Path)
@click.option("--model", help="Without one, the generator learns from the training maps.")
@click.option("--maps", default=1000, show_default=True)
@click.option("--redraws", default=200, show_default=True)
@click.option("--size", default=32, show_default=True, help="The side of a new map.")
@click.option("-o", "--output", type=Path)
def main(
    training: Path, held_out: Path, model: str | None, maps: int, redraws: int, size: int, output: Path | None
) -> None:
    generator = Generator.load(model, "cpu") if model else Generator.learn(training)
    if maps:
        new_maps(generator, sorted(training.rglob("*.tmx")), maps, size, output)
    if redraws:
        redrawn_maps(generator, sorted(held_out.rglob("*.tmx")), redraws)


def new_maps(generator: Generator, examples: list[Path], count: int, size: int, output: Path | None) -> None:
    times = []
    for seed in range(count):
        example, began = examples[seed % len(examples)], time.perf_counter()
        try:
            [result] = generator.generate(seed=seed, like=example, width=size, height=size)
        except TileloomError as error:
            print(f"like {example.name}: {error}")
            continue
        times.append(time.perf_counter() - began)
        if output and seed < len(examples):
            result.save(output / example.name)
    print(f"new maps: {len(times)} of {count} finished; {spread(times)}")


def redrawn_maps(generator: Generator, sources: list[Path], count: int) -> None:
    rng, known = np.random.default_rng(0), set().union(*map(pairs, generator.profile.examples))
    times, shares, outside, strange = [], [], 0, 0
    for seed in range(count):
        path = sources[seed % len(sources)]
        source = read_source(path, generator.tileset)
        y, x = rng.integers(np.subtract(source.tiles.shape, REGION - 1)).tolist()
        began = time.perf_counter()
        try:
            [result] = generator.generate(seed=seed, source=path, region=(x, y, REGION, REGION))
        except TileloomError as error:
            print(f"{path.name} at {x},{y}: {error}")
            continue
        times.append(time.perf_counter() - began)
        free = np.zeros(source.tiles.shape, bool)
        free[y : y + REGION, x : x + REGION] = True
        free &= ~source.locked
        changed = result.tiles != source.tiles
        shares.append(changed[free].mean())
        outside += changed[~free].sum()
        strange += len(pairs(result.tiles) - known - pairs(source.tiles))
    print(f"redraws: {len(times)} of {count} finished; {spread(times)}")
    print(f"  {np.mean(np.array(shares) >= 0.1):.1%} changed a tenth of their free cells or more")
    print(f"  {outside} other cells changed; {strange} pairs of neighbours are in no map")


def pairs(grid: np.ndarray) -> set[tuple[bool, int, int]]:
    rows = [(down, row) for down in (False, True) for row in (grid.T if down else grid).tolist()]
    return {(down, row[x], row[x + 1]) for down, row in rows for x in range(len(row) - 1)}


def spread(times: list[float]) -> str:
    median, slow, slowest = 1000 * np.quantile(times, [0.5, 0.95, 1])
    return f"median {median:.0f} ms, one in twenty over {slow:.0f}, slowest {slowest:.0f}"


if __name__ == "__main__":
    main()
