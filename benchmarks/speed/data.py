"""Reading files, training, and what fewer steps cost in quality."""

from pathlib import Path

import numpy as np
from benchmarks.speed.timing import side_by_side

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.formats import read_maps, write_maps
from tileloom_models.evaluation.tell_apart import tell_apart
from tileloom_models.maskgit.config import PRESETS
from tileloom_models.maskgit.priors import fit_profile
from tileloom_models.maskgit.task import MapTask
from tileloom_models.processes import Team, choose_device
from tileloom_models.training import Run, Schedule

STEPS = (2, 4, 8, 16, 24)


def reading(generator: Generator, folder: Path) -> dict[str, float]:
    """Milliseconds to read one 256x256 map."""
    large = generator.generate(seed=0, width=32, height=32)[0].tiles.repeat(8, 0).repeat(8, 1)
    paths = [folder / f"large.{suffix}" for suffix in ("txt", "csv", "json", "npy", "tmx")]
    for path in paths:
        write_maps(path, [large], generator.tileset)
    return side_by_side({path.suffix: lambda _, path=path: read_maps(path, generator.tileset) for path in paths}, 3)


def training(generator: Generator, device: str, folder: Path) -> float:
    """Examples a second for the default preset on 13x13 maps, without validation."""
    grids = [result.tiles for result in generator.generate(64, 0, steps=4)]
    task = MapTask(grids, fit_profile(grids, generator.tileset, PRESETS["default"]), PRESETS["default"])
    schedule, rng = Schedule(), np.random.default_rng(0)
    run = Run(task, folder, schedule, Team(choose_device(device)))
    step = side_by_side({"step": lambda _: run.step(task.batch(schedule.batch, rng), schedule.rate).item()}, 15)
    return 1000 * schedule.batch / step["step"]


def quality_by_steps(generator: Generator, real: Path) -> dict[int, dict[str, float]]:
    """The tell-apart AUC of `tileloom evaluate` on 300 maps, and the milliseconds of one map alone."""
    grids = [grid for grid in load_dataset([real], generator.tileset).grids if grid.shape == (13, 13)]
    times = side_by_side(
        {steps: lambda seed, steps=steps: generator.generate(1, seed, steps=steps) for steps in STEPS}, 11
    )
    drawn = {steps: [result.tiles for result in generator.generate(300, 0, steps=steps)] for steps in STEPS}
    return {steps: {"ms": times[steps], "AUC": tell_apart(drawn[steps], grids, generator.tileset)} for steps in STEPS}


def plot_quality(points: dict[int, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([point["ms"] for point in points.values()], [point["AUC"] for point in points.values()], "o-")
    for steps, point in points.items():
        axes.annotate(f"{steps} steps", (point["ms"], point["AUC"]), xytext=(5, 5), textcoords="offset points")
    axes.set(xlabel="milliseconds for one 13x13 map", ylabel="tell-apart AUC (0.5 is best)", ylim=(0.5, 1.05))
    axes.margins(x=0.12)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)
