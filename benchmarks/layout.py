"""The layout of real maps, of maps drawn from counts, and of a trained model's: figures, and a picture side by side.

Usage: python benchmarks/layout.py TRAINING_MAPS game.onnx [--ground R,G,B ...] [-o layout.png]

Each new map is 32x32, like one of the training maps. For each, lower is better but for `joined`:
  strange  the share of its pairs of cells, 3, 4 and 6 apart, that no training map has: broken rows and odd widths
  rim      how far the tiles of its outer two cells are from those of its example, from 0 to 1
  pieces   of a ground such as road or water, which is known by its colour
  joined   the chance that two cells of that ground are in one piece
"""

from pathlib import Path

import click
import numpy as np
from PIL import Image

from tileloom import Generator
from tileloom.maps.connectivity import components
from tileloom.pictures.layered_maps import MapPainter

SIZE, DISTANCES, RIM = 32, (3, 4, 6), 2
SHADE, LEAST_OF_A_CELL, LEAST_PIECE = 28, 0.25, 3
USUAL_SHARE = (0.02, 0.4)  # of an example that has a ground as its roads or rivers, and not as its background
COLUMNS, PICTURE_SIDE = 8, 384


@click.command()
@click.argument("training", type=Path)
@click.argument("model", type=Path)
@click.option("--ground", "colours", multiple=True, help="The colour of a road or of water, as R,G,B.")
@click.option("--rounds", default=4, show_default=True, help="New maps for each training map.")
@click.option("-o", "--output", type=Path, help="A picture of evenly spaced maps of the first round.")
def main(training: Path, model: Path, colours: tuple[str, ...], rounds: int, output: Path | None) -> None:
    learned, trained = Generator.learn(training), Generator.load(model, "cpu")
    rows = []
    for name, generator in ("real", learned), ("learned", learned), ("trained", trained):
        examples = maps = generator.profile.examples
        if name != "real":
            examples = examples * rounds
            requests = [{"seed": seed, "like": like} for seed, like in enumerate(examples)]
            maps = [generator.generate(width=SIZE, height=SIZE, **request)[0].tiles for request in requests]
        print(name)
        for measure, values in measures(generator, maps, examples, colours).items():
            print(f"  {measure:20} {np.mean(values):.3f} ± {np.std(values) / len(values) ** 0.5:.3f}")
        painter, count = MapPainter(generator.tileset.stacks), len(generator.profile.examples)
        rows.append([painter.picture(maps[column * count // COLUMNS], (0, 0, 0)) for column in range(COLUMNS)])
    if output:
        side_by_side(rows).save(output)


def measures(generator: Generator, maps: list, examples: list, colours: tuple[str, ...]) -> dict[str, list[float]]:
    tiles, pairs = len(generator.tileset), list(zip(maps, examples, strict=True))
    known = np.unique(np.concatenate([far_pairs(grid, tiles) for grid in generator.profile.examples]))
    found = {
        "strange": [1 - np.isin(far_pairs(grid, tiles), known).mean() for grid in maps],
        "rim": [np.abs(rim_shares(grid, tiles) - rim_shares(like, tiles)).sum() / 2 for grid, like in pairs],
    }
    pixels = generator.tileset.stacks.looks.reshape(tiles, -1, 3)
    for colour in colours:
        is_shade = np.abs(pixels - np.array(colour.split(","), int)).max(2) < SHADE
        is_ground = is_shade.mean(1) >= LEAST_OF_A_CELL
        having = [grid for grid, like in pairs if USUAL_SHARE[0] < is_ground[like].mean() < USUAL_SHARE[1]]
        pieces = [piece_sizes(is_ground[grid]) for grid in having]
        found[f"{colour} pieces"] = [len(sizes) for sizes in pieces]
        found[f"{colour} joined"] = [(sizes**2).sum() / sizes.sum() ** 2 for sizes in pieces if len(sizes)]
    return found


def far_pairs(grid: np.ndarray, tiles: int) -> np.ndarray:
    """A number for each pair of cells, which tells their tiles, their distance and their direction."""
    ways = [(lines, distance) for lines in (grid, grid.T) for distance in DISTANCES]
    codes = [(way * tiles + lines[:-apart]) * tiles + lines[apart:] for way, (lines, apart) in enumerate(ways)]
    return np.concatenate([code.ravel() for code in codes])


def rim_shares(grid: np.ndarray, tiles: int) -> np.ndarray:
    at_rim = np.ones(grid.shape, bool)
    at_rim[RIM:-RIM, RIM:-RIM] = False
    return np.bincount(grid[at_rim], minlength=tiles) / at_rim.sum()


def piece_sizes(inside: np.ndarray) -> np.ndarray:
    sizes = np.bincount(components(inside)[inside])
    return sizes[sizes >= LEAST_PIECE]


def side_by_side(rows: list[list[Image.Image]]) -> Image.Image:
    sheet = Image.new("RGB", (COLUMNS * PICTURE_SIDE, len(rows) * PICTURE_SIDE), "white")
    for y, row in enumerate(rows):
        for x, picture in enumerate(row):
            picture.thumbnail((PICTURE_SIDE - 8, PICTURE_SIDE - 8))
            sheet.paste(picture, (x * PICTURE_SIDE, y * PICTURE_SIDE))
    return sheet


if __name__ == "__main__":
    main()
