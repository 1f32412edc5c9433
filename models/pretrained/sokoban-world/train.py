"""Trains `sokoban-world`: what `tileloom train` does, with a smaller network than its default, for speed of play."""

from pathlib import Path

import click

from tileloom.formats.tiles_toml import read_tileset
from tileloom_models.training import Schedule, train
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.task import task_for

CONFIG = WorldConfig(width=32, heads=1, feed_forward=64, layers=2, context=3, neighbour_width=6)
SCHEDULE = Schedule(steps=7700, batch=96)


@click.command()
@click.argument("episodes")
@click.option("-o", "--output", metavar="FOLDER", required=True)
def main(episodes: str, output: str) -> None:
    tileset = read_tileset(Path(__file__).with_name("tiles.toml"))
    train(task_for([episodes], tileset, output, SCHEDULE, config=CONFIG), output, SCHEDULE)


if __name__ == "__main__":
    main()
