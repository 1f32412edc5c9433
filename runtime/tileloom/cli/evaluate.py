from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tileloom.cli.console import say
from tileloom.cli.options import device_option, model_option, threads_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.cli.request_options import keywords_of, request_options
from tileloom.errors import FileError, RequestError

if TYPE_CHECKING:
    from tileloom.maps import Grid
    from tileloom.maps.tileset import TileSet
    from tileloom.outputs import Outputs

FOR_WORLD_MODELS = ("paths", "model", "outputs", "as_json", "force", "device")


@click.command("evaluate")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@model_option()
@click.option("--train", metavar="MAPS", multiple=True, help="A file or folder that the model was trained on.")
@click.option("-n", type=click.IntRange(1), help="How many maps to draw.  [default: 200, or fewer of large maps]")
@click.option(
    "--per-level",
    type=click.IntRange(0),
    help="Maps for each level of each condition; 0 skips them.  [default: up to 24]",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "-o", "--output", "outputs", metavar="FILE", multiple=True, help="Also write .json, .txt or a .png sheet."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the table.")
@force_option
@request_options(without=("n", "seed", "start", "keys", "arrival", "chain"))
@device_option
@threads_option
def command(
    paths: tuple[str, ...],
    model: str,
    train: tuple[str, ...],
    n: int | None,
    per_level: int | None,
    seed: int,
    outputs: tuple[str, ...],
    as_json: bool,
    force: bool,
    device: str,
    threads: int | None,
    **given: Any,
) -> None:
    """Score a model against real maps, best ones that it was not trained on; or a world model against episodes."""
    import json

    from tileloom.engine.manifest import reading
    from tileloom.engine.model import Model
    from tileloom.files import replacing, write_text
    from tileloom.maps.tileset import TileSet

    manifest = Model(model, device="cpu", threads=1).manifest
    is_world = manifest["kind"] == "world"
    with reading(model):
        tileset = TileSet.from_dict(manifest["tileset"]) if manifest.get("tileset") else None
    planned = outputs_of(model, [*paths, *train, given["source"], given["like"]], force)
    for output in outputs:
        _plan(planned, Path(output), (".json", ".txt") if is_world else (".json", ".txt", ".png"), tileset)
    from tileloom_models.evaluation.table import aligned, to_table

    figures: dict[str, Any]
    if is_world:
        from tileloom_models.world.evaluation import evaluate_world

        _refuse_map_options(model)
        figures = evaluate_world(model, paths, device)
        table = aligned([(name.replace("_", " "), f"{value:,.6g}") for name, value in figures.items()])
    else:
        from tileloom.generate.generator import Generator
        from tileloom_models.evaluation.contact_sheet import contact_sheet
        from tileloom_models.evaluation.run import evaluate

        options, generator = keywords_of(given), Generator.load(model, device, threads)
        real = _load(paths, generator.tileset, options["layer"])
        training = _load(train, generator.tileset, options["layer"]) if train else []
        evaluation = evaluate(generator, real, training, n, seed, per_level, **options)
        figures, table = {"model": model} | evaluation.to_dict(), to_table(evaluation)

    texts = {".json": json.dumps(figures, indent=2), ".txt": table}
    for line in texts[".json" if as_json else ".txt"].split("\n"):
        say(line)
    for output in outputs:
        if text := texts.get(Path(output).suffix.lower()):
            write_text(output, text + "\n")
        else:
            with replacing(output) as scratch:
                contact_sheet(evaluation).save(scratch, "PNG")


def _plan(outputs: "Outputs", path: Path, suffixes: tuple[str, ...], tileset: "TileSet | None") -> None:
    from tileloom.formats import Matcher, open_maps

    if path.suffix.lower() not in suffixes:
        raise FileError(f"cannot write this evaluation to {path}; end the name in one of {', '.join(suffixes)}")
    outputs.add(path)
    if tileset is None:
        return
    try:
        file = open_maps(path, tileset)
        maps = len(Matcher(tileset).grids(file, file.maps))
    except FileError:  # it is not there yet, or is an earlier evaluation
        maps = 0
    if maps > 1:
        outputs.refuse_unless_forced(f"{path} holds {maps} maps, which the evaluation would replace")


def _load(paths: tuple[str, ...], tileset: "TileSet", layer: str | None) -> list["Grid"]:
    from tileloom.datasets.loading import load_dataset
    from tileloom.play.episodes import SUFFIX

    for path in paths:
        if Path(path).suffix.lower() == SUFFIX:
            raise RequestError(f"{path} holds episodes, and this model draws maps; name a world model with --model")
    data = load_dataset(paths, tileset, layer)
    if data.skipped:
        more = f" (and {len(data.skipped) - 1} more)" if len(data.skipped) > 1 else ""
        say(f"skipped: {data.skipped[0]}{more}", err=True)
    return data.grids


def _refuse_map_options(model: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in FOR_WORLD_MODELS and source is click.core.ParameterSource.COMMANDLINE:
            raise RequestError(f"{option.opts[0]} is for map generators, and {model} is a world model; leave it out")
