import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import click

from tileloom.cli.console import say
from tileloom.cli.learning import learn_option, learned_from
from tileloom.cli.options import device_option, just_one, model_option, threads_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.cli.request_options import keywords_of, palette_option, request_options
from tileloom.errors import counted
from tileloom.files import replacing
from tileloom.generate.request import Request
from tileloom.generate.result import Map
from tileloom.outputs import Outputs

REPORT_START = re.compile(rb'\{"seed": \d+, "counts": ')


@click.command("generate")
@model_option()
@learn_option
@click.option(
    "-o", "--output", metavar="FILE", multiple=True, callback=just_one, help="The extension picks the format."
)
@click.option("--report", metavar="FILE", help="Write each map's seed and measurements as JSON lines.")
@force_option
@click.option("--watch", is_flag=True, help="Show each step of the drawing, on standard error.")
@click.option("--show-routes", is_flag=True, help="Draw each path's route into the .png that -o names.")
@request_options()
@click.option("--accept", metavar="COMMAND", help="Your own test: it reads a map as text, and exits with 0 to keep it.")
@palette_option
@device_option
@threads_option
@click.option("--cuda-graphs", is_flag=True, help="Replay CUDA graphs. Not yet tried on a real GPU.")
def command(
    model: str,
    learn: tuple[str, ...],
    output: str | None,
    report: str | None,
    force: bool,
    watch: bool,
    show_routes: bool,
    accept: str | None,
    palette: tuple[str, ...],
    device: str,
    threads: int | None,
    cuda_graphs: bool,
    **given: Any,
) -> None:
    """Draw new maps, or redraw part of one."""
    from tileloom.generate.generator import Generator

    if show_routes and not (given["path"] and output and output.lower().endswith(".png")):
        raise click.UsageError("--show-routes needs a --path, and a picture to draw it in: -o NAME.png")
    keywords = keywords_of(given)
    generator = learned_from(learn, given["layer"]) if learn else Generator.load(model, device, threads, cuda_graphs)
    if palette:
        generator = generator.with_palette(palette, given["layer"])
    if accept:
        from tileloom.cli.accept import by_command

        keywords["accept"] = by_command(accept)
    job = generator.resolve(Request(**keywords))
    request, tileset = job.request, job.profile.tileset
    if watch:
        from tileloom.cli.terminal import watcher

        job.request = replace(request, on_step=watcher(tileset, request.start))

    # Every file is planned before anything is drawn.
    outputs = outputs_of(None if learn else model, [given["source"], given["like"], *palette, *learn], force)
    if output is not None:
        from tileloom.formats.writing import MapWriter

        writer = MapWriter(output, job.source, request.start)
        writer.plan(outputs, tileset, request.n, job.region.shape)
    maps = _noted(generator.draw(job), show_seed=request.seed is None and request.start == 0)
    if report:
        _plan_report(outputs, report)
        maps = _reported(maps, report)
    if output is None:
        _print(maps)
        return

    if request.n > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        maps = tqdm(maps, total=request.n, unit="map", delay=1)
    routes = []
    if show_routes:
        maps = list(maps)
        routes = [result.routes for result in maps]
    written = writer.write((result.painted for result in maps), tileset, routes)
    if len(written) > 1:
        say(f"wrote {written[0]} to {written[-1]}", err=True)
    elif written != [writer.path] or learn:  # or the report on the maps would be the last word
        say(f"wrote {written[0]}", err=True)


def _noted(maps: Iterable[Map], show_seed: bool) -> Iterable[Map]:
    """The maps, with the seed that would repeat them, each different note once, and what a redraw has changed."""
    said: set[str] = set()
    changed: set[int] = set()
    for index, result in enumerate(maps):
        if show_seed and index == 0 and sys.stderr.isatty():
            click.secho(f"seed {result.seed}", dim=True, err=True)
        for note in result.notes:
            if note not in said:
                said.add(note)
                say(f"note: {note}", err=True)
        if result.changed is not None:
            changed.add(result.changed)
        yield result
    if changed:
        cells = counted(max(changed), "cell")
        if len(changed) > 1:
            cells = f"{min(changed)} to {cells}"
        kept = f", and had to keep {result.kept} in the region" if result.kept else ""
        say(f"note: changed {cells}{kept}", err=True)


def _plan_report(outputs: Outputs, path: str) -> None:
    """It may take the place of an earlier report, and of nothing else."""
    outputs.add(path)
    if os.path.exists(path):
        with open(path, "rb") as earlier:
            if not REPORT_START.match(earlier.read(100)):
                outputs.refuse_unless_forced(f"{path} already exists, and is not a report")


def _reported(maps: Iterable[Map], path: str) -> Iterator[Map]:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for result in maps:
            line = {"seed": result.seed, **result.measurements, "notes": result.notes}
            if result.arrival:
                line |= {"arrival": result.arrival, "exit": result.exit}
            if result.pushes is not None:
                line |= {"pushes": result.pushes}
            if result.routes:
                line |= {"routes": result.routes}
            if result.source:
                line |= {"changed": result.changed, "kept": result.kept}
            file.write(json.dumps(line) + "\n")
            yield result


def _print(maps: Iterable[Map]) -> None:
    from tileloom.cli.terminal import to_ansi

    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for index, result in enumerate(maps):
        text = to_ansi(result.tiles, result.tileset, result.source) if in_colour else f"{result}\n".encode()
        click.echo("\n" if index else "", nl=False)
        click.echo(text, nl=False)
