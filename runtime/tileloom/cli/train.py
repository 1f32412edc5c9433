from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tileloom.cli.console import say
from tileloom.cli.planning import add_model, force_option, outputs_of
from tileloom.errors import RequestError

if TYPE_CHECKING:
    from tileloom.datasets.loading import DataSet
    from tileloom.maps.movement import Movement
    from tileloom.maps.tileset import TileSet
    from tileloom_models.checkpoints import Checkpoint
    from tileloom_models.training import Task

ABOVE_ZERO = click.FloatRange(0, min_open=True)


@click.command("train")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FOLDER", required=True, help="Where checkpoints and pictures go.")
@click.option("--tiles", metavar="tiles.toml", help="The tile set, or a VGLC legend. Without it, one is inferred.")
@click.option("--layer", multiple=True, help="Learn only this layer of an editor's files. Repeat it for several.")
@click.option("--one-layer", is_flag=True, help="Learn the tiles of one layer, with a tiles.toml.")
@click.option("--movement", metavar="NAME|FILE", help="How the player moves. The model keeps it, for --path.")
@click.option("--dry-run", is_flag=True, help="Report on the maps and their tiles, but do not train.")
@click.option("--export", metavar="NAME.onnx", help="Then export the best checkpoint to this file.")
@click.option("--preset", type=click.Choice(["default", "large", "reference"]), help="The network's size.")
@click.option("--window", type=click.IntRange(8, 64), help="Larger maps are learned in windows of this side.")
@click.option("--init", metavar="CHECKPOINT", help="Fine-tune: start from a checkpoint's weights and tiles.")
@click.option("--minutes", type=ABOVE_ZERO, default=10, show_default=True, help="How long to train, in all.")
@click.option("--steps", type=click.IntRange(1), help="Train for this many steps instead.")
@click.option("--batch", type=click.IntRange(1), default=32, show_default=True, help="Examples a step.")
@click.option("--rate", type=ABOVE_ZERO, help="The peak learning rate.  [default: 0.003, or 0.001 with --init]")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0)
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), default="auto")
@click.option("--resume", is_flag=True, help="Go on from the folder's last checkpoint.")
@force_option
def command(
    paths: tuple[str, ...],
    output: str,
    tiles: str | None,
    layer: tuple[str, ...],
    one_layer: bool,
    movement: str | None,
    dry_run: bool,
    export: str | None,
    preset: str | None,
    window: int | None,
    init: str | None,
    rate: float | None,
    resume: bool,
    force: bool,
    **settings: Any,
) -> None:
    """Learn from the maps, or the recorded episodes, in files or folders."""
    from tileloom_models.checkpoints import read_manifest
    from tileloom_models.run_folder import is_leader, plan_run
    from tileloom_models.world.episodes import are_episodes

    if init and preset:
        raise RequestError("--init takes the network's size from its checkpoint; leave out --preset")
    folder, outputs = Path(output), outputs_of(None, [*paths, tiles, init], force)
    if export:
        add_model(outputs, export)
    of_episodes = are_episodes(paths)
    if of_episodes:
        for_maps = {"layer": layer, "one-layer": one_layer, "dry-run": dry_run, "preset": preset, "window": window}
        for name, value in (for_maps | {"movement": movement}).items():
            if value:
                raise RequestError(f"--{name} is for maps, and these are episodes; leave it out")
    moves = None if of_episodes else _movement(movement, folder, resume)
    if dry_run:
        earlier = read_manifest(init, "generator") if init else None
        _load(paths, tiles or _earlier_tiles(folder, earlier), layer, one_layer, moves, folder, is_leader())
        return
    plan_run(outputs, folder, resume)

    # From here on, PyTorch is needed.
    from tileloom.formats.tiles_toml import read_tileset
    from tileloom_models.checkpoints import load_checkpoint
    from tileloom_models.training import FINE_TUNING_RATE, Schedule, train

    usual_rate = FINE_TUNING_RATE if init else Schedule.rate
    schedule = Schedule(rate=usual_rate if rate is None else rate, **settings)
    task: Task
    if of_episodes:
        from tileloom_models.world.task import task_for

        start = load_checkpoint(init, "world") if init else None
        task = world = task_for(paths, read_tileset(tiles) if tiles else None, folder, schedule, resume, start)
        schedule = world.schedule
    else:
        from tileloom_models.layered.task import task_for_stacks
        from tileloom_models.maskgit.task import task_for_maps

        start = load_checkpoint(init, "generator") if init else None
        data = _load(paths, tiles or _earlier_tiles(folder, start), layer, one_layer, moves, folder, is_leader())
        learn = task_for_stacks if data.tileset.stacks else task_for_maps
        task = learn(data.grids, data.tileset, preset or "default", window, schedule.seed, start)

    history = train(task, folder, schedule, resume, force)
    if not is_leader():
        return
    if history.overfitting:
        say("stopped early: the network began to memorise its training data, and the best checkpoint is kept")
    say(f"trained {history.step} steps; the best validation loss is {history.best:.3f}")
    if export:
        from tileloom.cli.export import command as export_command

        click.get_current_context().invoke(export_command, checkpoint=output, output=export, force=force)


def _movement(given: str | None, folder: Path, resume: bool) -> "Movement | None":
    """A run that goes on keeps the movement that it had."""
    from tileloom.formats.movement_file import read_movement
    from tileloom_models.checkpoints import BEST, read_manifest

    if given:
        return read_movement(given)
    if resume and (folder / BEST).exists():
        return _tiles_of(read_manifest(folder, "generator")).game.movement
    return None


def _earlier_tiles(folder: Path, start: "Checkpoint | None") -> "TileSet | Path | None":
    """Without --tiles: the checkpoint's, or else the tiles.toml that an earlier command wrote for editing."""
    if start:
        return _tiles_of(start)
    return folder / "tiles.toml" if (folder / "tiles.toml").exists() else None


def _tiles_of(checkpoint: "Checkpoint") -> "TileSet":
    from tileloom.engine.manifest import reading
    from tileloom.maps.tileset import TileSet

    with reading(checkpoint.path):
        return TileSet.from_dict(checkpoint.manifest["tileset"])


def _load(
    paths: tuple[str, ...],
    tiles: "TileSet | Path | str | None",
    layer: tuple[str, ...],
    one_layer: bool,
    movement: "Movement | None",
    folder: Path,
    leads: bool,
) -> "DataSet":
    """The maps. The leading process reports on them, and writes the tile set unless the folder has one."""
    from tileloom.datasets.loading import load_dataset
    from tileloom.datasets.report import describe
    from tileloom.files import replacing
    from tileloom.formats.tiles_toml import write_tileset
    from tileloom.pictures.sheets import labelled_tiles

    toml = folder / "tiles.toml"
    if leads and tiles == toml:
        say(f"using {toml}; delete it to infer the tile set again")
    data = load_dataset(paths, tiles, layer, without=folder, one_layer=one_layer)
    if movement:
        data.tileset = data.tileset.with_movement(movement)
    if leads:
        for line in describe(data):
            say(line)
    if leads and not data.tileset.stacks:  # stacks come from the maps, with nothing to guess or to edit
        if tiles == toml or not toml.exists():
            with replacing(folder / "tileloom-tiles.png") as scratch:
                labelled_tiles(data.tileset).save(scratch, "PNG")
        if not toml.exists():
            write_tileset(toml, data.tileset)
        if data.inferred:
            say(f"the tile set is a guess: check {toml} beside tileloom-tiles.png")
    return data
