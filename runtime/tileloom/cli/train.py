from pathlib import Path

import click

from tileloom.errors import FileError


@click.command("train")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FOLDER", required=True, help="Where checkpoints and pictures go.")
@click.option("--tiles", metavar="tiles.toml", required=True, help="The tile set.")
@click.option("--preset", type=click.Choice(["default", "reference"]), default="default", help="The network's size.")
@click.option("--minutes", type=float, default=10, show_default=True, help="How long to train, in all.")
@click.option("--steps", type=int, help="Train for this many steps instead.")
@click.option("--batch", type=int, default=32, show_default=True, help="Examples a step.")
@click.option("--rate", type=float, default=3e-3, show_default=True, help="The peak learning rate.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), default="auto")
@click.option("--resume", is_flag=True, help="Go on from the folder's last checkpoint.")
def command(paths: tuple[str, ...], output: str, tiles: str, preset: str, resume: bool, **schedule: float) -> None:
    """Learn from the maps in files or folders."""
    from tileloom.formats import read_maps
    from tileloom.formats.tiles_toml import read_tileset
    from tileloom_models.maskgit.config import PRESETS
    from tileloom_models.maskgit.priors import fit_profile
    from tileloom_models.maskgit.task import MapTask
    from tileloom_models.training import Schedule, train

    tileset = read_tileset(tiles)
    files = [file for path in map(Path, paths) for file in (sorted(path.rglob("*.txt")) if path.is_dir() else [path])]
    grids = [grid for file in files for grid in read_maps(file, tileset)]
    if not grids:
        raise FileError(f"no maps were found in {', '.join(paths)}")
    plan = Schedule(**schedule)  # type: ignore[arg-type]
    task = MapTask(grids, fit_profile(grids, tileset, PRESETS[preset]), PRESETS[preset], plan.seed)
    history = train(task, output, plan, resume)
    click.echo(f"trained {history.step} steps; the best validation loss is {history.best:.3f}")
