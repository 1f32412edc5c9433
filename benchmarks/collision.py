"""Whether a written map has exactly the collision that the sampler took it to have, in the region and outside.

Usage: python benchmarks/collision.py MAPS [--each 4]

Each map gets that many redraws of 10x10, and as many new maps like it. Where a large tile's shapes hang over other
cells, the regions' borders are put there.
"""

import tempfile
from collections import Counter
from pathlib import Path

import click
import numpy as np

from tileloom import Generator, Map, TileloomError
from tileloom.datasets.loading import load_dataset
from tileloom.formats import read_source
from tileloom.maps.source import Source

REGION = 10


@click.command()
@click.argument("maps", type=Path)
@click.option("--each", default=4, show_default=True)
def main(maps: Path, each: int) -> None:
    data = load_dataset([maps])
    generator, rng = Generator.of_maps(data), np.random.default_rng(0)
    outcomes: Counter[tuple[str, str]] = Counter()
    for path in map(Path, data.labels):
        source = read_source(path, generator.tileset)
        for seed in range(each):
            requests = {
                "redraws": {"source": source, "region": region_in(source, rng)},
                "new maps": {"like": source, "width": 32, "height": 24},
            }
            for kind, request in requests.items():
                try:
                    [result] = generator.generate(seed=seed, **request)
                except TileloomError as error:
                    print(f"{path.name}, {kind}, seed {seed}: {error}")
                    outcomes[kind, "unfinished"] += 1
                    continue
                wrong = wrong_cells(result, source if kind == "redraws" else None)
                if wrong:
                    print(f"{path.name}, {kind}, seed {seed}, {request.get('region')}: {wrong}")
                outcomes[kind, "wrong" if wrong else "exact"] += 1
    for (kind, outcome), count in sorted(outcomes.items()):
        print(f"{kind}: {count} {outcome}")


def region_in(source: Source, rng: np.random.Generator) -> tuple[int, int, int, int]:
    height, width = source.tiles.shape
    large = [stack for stack, code in source.tileset.stacks.overhangs.items() if code > 1]
    overhung = np.argwhere(np.isin(source.tiles, large))
    y, x = rng.choice(overhung) - rng.choice([0, REGION - 1], 2) if len(overhung) else rng.integers((height, width))
    left, top = max(0, min(x, width - REGION)), max(0, min(y, height - REGION))
    return int(left), int(top), min(REGION, width), min(REGION, height)


def wrong_cells(result: Map, source: Source | None) -> list[list[int]]:
    """As x and y."""
    with tempfile.TemporaryDirectory() as folder:
        result.save(Path(folder, "map.tmx"))
        written = read_source(Path(folder, "map.tmx"), result.tileset).solid
    wanted = result.tileset.having("wall")[result.tiles]
    if source is not None:
        wanted = np.where(result.drawn, wanted, False if source.solid is None else source.solid)
    return np.argwhere(wanted != (False if written is None else written))[:, ::-1].tolist()


if __name__ == "__main__":
    main()
