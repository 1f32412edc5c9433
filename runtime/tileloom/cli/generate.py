import gc
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from tileloom.cli.options import device_option, just_one, model_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.cli.request_options import level_options, request_options, to_request

if TYPE_CHECKING:
    from tileloom.generate.result import Map


@click.command("generate")
@model_option()
@click.option("-n", type=int, default=1, help="How many maps.")
@click.option("--seed", type=int, help="Repeats the same maps.")
@click.option("--start", type=int, default=0, help="The number of the first map, to split a job across machines.")
@click.option(
    "-o", "--output", metavar="FILE", multiple=True, callback=just_one, help="The extension picks the format."
)
@click.option("--report", metavar="FILE", help="Write each map's seed and measurements as JSON lines.")
@force_option
@click.option("--watch", is_flag=True, help="Show each step of the drawing, on standard error.")
@request_options
@level_options
@click.option("--chain", is_flag=True, help="Each map's arrival is where the last one's exit was.")
@click.option("--accept", metavar="COMMAND", help="Your own test: it reads a map as text, and exits with 0 to keep it.")
@device_option
@click.option("--threads", type=int, help="How many cores to use. The default is all.")
@click.option("--cuda-graphs", is_flag=True, help="Replay CUDA graphs. Not yet tried on a real GPU.")
def command(
    model: str,
    n: int,
    seed: int | None,
    start: int,
    output: str | None,
    report: str | None,
    force: bool,
    watch: bool,
    accept: str | None,
    palette: tuple[str, ...],
    device: str,
    threads: int | None,
    cuda_graphs: bool,
    **given: Any,
) -> None:
    """Draw new maps, or redraw part of one."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin on the network's cores
    gc.disable()  # imports make many objects and no garbage
    from tileloom.levels.generator import LevelGenerator

    gc.freeze()
    gc.enable()
    options = to_request(given)
    generator = LevelGenerator.load(model, device, threads, cuda_graphs)
    generator = generator.with_palette(palette, options["layer"]) if palette else generator.suited_to(options["source"])
    if accept:
        from tileloom.cli.accept import by_command

        options["accept"] = by_command(accept)
    if watch:
        from tileloom.cli.terminal import watcher

        options["on_step"] = watcher(generator.tileset, start)
    maps = _noted(generator.stream(n, seed, start=start, **options), show_seed=seed is None and start == 0)
    outputs = outputs_of(model, [options["source"], options["like"], *palette], force)
    if output is not None:
        from tileloom.formats import read_source
        from tileloom.formats.writing import MapWriter

        source = read_source(options["source"], generator.tileset, options["layer"]) if options["source"] else None
        size = options.get("height", generator.profile.height), options.get("width", generator.profile.width)
        writer = MapWriter(output, source, start)
        writer.plan(outputs, generator.tileset, n, source.tiles.shape if source else size)
    if report:
        outputs.add_new(report)
        maps = _reported(maps, report)
    if output is None:
        _print(maps)
        return

    if n > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        maps = tqdm(maps, total=n, unit="map", delay=1)
    written = writer.write((result.painted for result in maps), generator.tileset)
    if len(written) > 1:
        click.echo(f"wrote {written[0]} to {written[-1]}", err=True)
    elif written != [writer.path]:
        click.echo(f"wrote {written[0]}", err=True)


def _noted(maps: Iterable["Map"], show_seed: bool) -> Iterable["Map"]:
    """The maps, with each different note printed once, and the seed that would repeat them."""
    said: set[str] = set()
    for index, result in enumerate(maps):
        if show_seed and index == 0 and sys.stderr.isatty():
            click.secho(f"seed {result.seed}", dim=True, err=True)
        for note in set(result.notes) - said:
            said.add(note)
            click.echo(f"note: {note}", err=True)
        yield result


def _reported(maps: Iterable["Map"], path: str) -> Iterator["Map"]:
    import json

    from tileloom.files import replacing

    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for result in maps:
            stairs = {"arrival": result.arrival, "exit": result.exit} if result.arrival else {}
            file.write(json.dumps({"seed": result.seed, **result.measurements, **stairs, "notes": result.notes}) + "\n")
            yield result


def _print(maps: Iterable["Map"]) -> None:
    from tileloom.cli.terminal import to_ansi

    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for index, result in enumerate(maps):
        text = to_ansi(result.tiles, result.tileset) if in_colour else f"{result}\n".encode()
        click.echo("\n" if index else "", nl=False)
        click.echo(text, nl=False)
