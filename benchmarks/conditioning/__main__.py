"""python -m benchmarks.conditioning MAPS..."""

import json
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, replace
from multiprocessing import get_context
from pathlib import Path

import click
import torch

from tileloom.datasets.loading import load_dataset
from tileloom.errors import TileloomError
from tileloom.files import write_text
from tileloom_models.processes import choose_device
from tileloom_models.training import Schedule

from .contest import Effort, compete, prepare_worker
from .ways import TRUNK, WAYS


@click.command()
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@click.option("--tiles", default="models/pretrained/tower/tiles.toml", show_default=True)
@click.option("-o", "--output", default="benchmarks/results/conditioning.json", show_default=True)
@click.option("--runs", type=Path, default="runs/conditioning", show_default=True, help="Where checkpoints go.")
@click.option("--steps", default=1600, show_default=True)
@click.option("--batch", default=128, show_default=True)
@click.option("--seeds", type=click.IntRange(1), default=2, show_default=True)
@click.option("--maps", type=click.IntRange(1), default=128, show_default=True, help="Drawn for each level.")
@click.option("--styles", type=click.IntRange(2), default=40, show_default=True, help="Held-out maps to take z from.")
@click.option("--loss-batches", type=click.IntRange(1), default=48, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True, help="Runs side by side.")
def main(
    paths: tuple[str, ...],
    tiles: str,
    output: str,
    runs: Path,
    steps: int,
    batch: int,
    seeds: int,
    maps: int,
    styles: int,
    loss_batches: int,
    jobs: int,
) -> None:
    """Train and measure each way to condition. The results are written again as each run ends."""
    data = load_dataset(paths, tiles)
    grids, tileset = data.grids, data.tileset
    schedule = Schedule(steps=steps, batch=batch, rate=7e-3, weight_decay=0.2)
    effort = Effort(maps, styles, loss_batches)
    device = choose_device(schedule.device)
    setting = {
        "hardware": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
        "torch": torch.__version__,
        "maps": len(grids),
        "trunk": {name: value for name, value in asdict(TRUNK).items() if name != "modulation"},
        "schedule": {name: getattr(schedule, name) for name in ("steps", "batch", "rate", "weight_decay")},
        "effort": asdict(effort),
    }
    with ProcessPoolExecutor(jobs, get_context("spawn"), prepare_worker) as pool:
        futures = [
            pool.submit(compete, way, replace(schedule, seed=seed), effort, grids, tileset, runs / f"{way}-{seed}")
            for way in WAYS
            for seed in range(seeds)
        ]
        for _ in as_completed(futures):
            finished = [future.result() for future in futures if future.done() and not future.exception()]
            write_text(output, json.dumps(setting | {"runs": finished}, indent=1) + "\n")
    for future in futures:
        future.result()  # a run that failed is reported only now, so that it costs the others nothing


if __name__ == "__main__":
    try:
        main()
    except TileloomError as error:
        raise SystemExit(f"error: {error}") from None
