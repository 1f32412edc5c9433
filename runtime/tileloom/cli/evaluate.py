from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tileloom.cli.console import say
from tileloom.cli.learning import learn_option, learned_from
from tileloom.cli.options import device_option, model_option, threads_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.cli.request_options import keywords_of, request_options
from tileloom.errors import FileError, RequestError

if TYPE_CHECKING:
    from tileloom.datasets.loading import DataSet
    from tileloom.generate.generator import Generator
    from tileloom.maps.tileset import TileSet
    from tileloom.outputs import Outputs
    from tileloom_models.evaluation.layered import LayeredEvaluation
    from tileloom_models.evaluation.result import Evaluation

FOR_WORLD_MODELS = ("paths", "model", "outputs", "as_json", "force", "device")


@click.command("evaluate")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@model_option()
@learn_option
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
    learn: tuple[str, ...],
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
    from tileloom.generate.generator import Generator
    from tileloom.maps.tileset import TileSet

    generator, tileset = None, None
    if learn:
        generator = learned_from(learn, given["layer"])
    elif (manifest := Model(model, device="cpu", threads=1).manifest)["kind"] != "world":
        generator = Generator.load(model, device, threads)
    elif manifest.get("tileset"):
        with reading(model):
            tileset = TileSet.from_dict(manifest["tileset"])
    planned = outputs_of(None if learn else model, [*paths, *learn, *train, given["source"], given["like"]], force)
    suffixes = (".json", ".txt", ".png") if generator else (".json", ".txt")
    for output in outputs:
        _plan(planned, Path(output), suffixes, generator.tileset if generator else tileset)
    from tileloom_models.evaluation.table import aligned, to_table

    figures: dict[str, Any]
    if generator is None:
        from tileloom_models.world.evaluation import evaluate_world

        _refuse_map_options(model)
        figures = evaluate_world(model, paths, device)
        table = aligned([(name.replace("_", " "), f"{value:,.6g}") for name, value in figures.items()])
    else:
        from tileloom_models.evaluation.contact_sheet import contact_sheet

        evaluation = _evaluate(generator, paths, train, n, seed, per_level, keywords_of(given))
        origin = {"learn": list(learn)} if learn else {"model": model}
        figures, table = origin | evaluation.to_dict(), to_table(evaluation)

    texts = {".json": json.dumps(figures, indent=2), ".txt": table}
    for line in texts[".json" if as_json else ".txt"].split("\n"):
        say(line)
    for output in outputs:
        if text := texts.get(Path(output).suffix.lower()):
            write_text(output, text + "\n")
        else:
            with replacing(output) as scratch:
                contact_sheet(evaluation).save(scratch, "PNG")


def _evaluate(
    generator: "Generator",
    paths: tuple[str, ...],
    train: tuple[str, ...],
    n: int | None,
    seed: int,
    per_level: int | None,
    options: dict[str, Any],
) -> "Evaluation | LayeredEvaluation":
    from tileloom_models.evaluation.layered import evaluate_layered
    from tileloom_models.evaluation.run import evaluate

    stacks = generator.tileset.stacks
    if stacks and per_level:
        raise RequestError("a layered model has no conditions; leave out --per-level")
    layer = options["layer"] or (stacks.project.chosen_layers if stacks else None)
    real = _load(paths, generator.tileset, layer)
    tileset = real.tileset if stacks else generator.tileset  # each set of maps may add stacks
    named = _load(train, tileset, layer) if train else None
    training = named.grids if named else list(generator.profile.examples)
    if stacks:
        return evaluate_layered(generator, (named or real).tileset, real.grids, training, n, seed, **options)
    return evaluate(generator, real.grids, training, n, seed, per_level, **options)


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


def _load(paths: tuple[str, ...], tileset: "TileSet", layer: Sequence[str] | None) -> "DataSet":
    from tileloom.datasets.loading import load_dataset
    from tileloom.play.episodes import SUFFIX

    for path in paths:
        if Path(path).suffix.lower() == SUFFIX:
            raise RequestError(f"{path} holds episodes, and this model draws maps; name a world model with --model")
    data = load_dataset(paths, tileset, layer)
    if data.skipped:
        more = f" (and {len(data.skipped) - 1} more)" if len(data.skipped) > 1 else ""
        say(f"skipped: {data.skipped[0]}{more}", err=True)
    return data


def _refuse_map_options(model: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in FOR_WORLD_MODELS and source is click.core.ParameterSource.COMMANDLINE:
            raise RequestError(f"{option.opts[0]} is for map generators, and {model} is a world model; leave it out")
