from typing import TYPE_CHECKING, Any

import click

from tileloom.cli.console import say
from tileloom.cli.options import device_option, model_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.cli.request_options import keywords_of, palette_option, request_options

if TYPE_CHECKING:
    from tileloom.generate.result import Map


@click.command("mota")
@click.argument("project")
@model_option()
@click.option("--after", metavar="FLOOR", help="The floor to follow. The default is the last with a loose up stair.")
@click.option("--prefix", default="MT", show_default=True, help="Of the new ids, which are numbered on.")
@click.option("--title", metavar="TEXT", help="Each floor's title; {n} is its number. The default is its id.")
@click.option("--dry-run", is_flag=True, help="Draw the floors, but leave the project as it is.")
@click.option("-o", "--output", metavar="FILE", help="Also write the floors to this file, such as a picture.")
@force_option
@palette_option
@request_options(without=("start", "chain", "raw"))
@device_option
def command(project: str, model: str, output: str | None, force: bool, device: str, **given: Any) -> None:
    """Add a chain of floors to a mota-js project.

    --palette also takes the ids of the project's floors; the default is all of them. Combat balance is not checked.
    """
    from tileloom.formats.writing import MapWriter
    from tileloom.generate.generator import Generator
    from tileloom.levels.mota import add_floors

    generator, options = Generator.load(model, device), keywords_of(given)
    n = options["n"] = 1 if options["n"] is None else options["n"]
    if output:
        outputs = outputs_of(model, [project, options["source"], options["like"], *options["palette"]], force)
        size = options["height"] or generator.profile.height, options["width"] or generator.profile.width
        writer = MapWriter(output)
        writer.plan(outputs, generator.tileset, n, size)

    def preview(maps: list["Map"]) -> None:
        if output:
            writer.write((level.painted for level in maps), maps[0].tileset)

    added = add_floors(generator, project, on_drawn=preview, **options)
    for floor_id, level in added.floors.items():
        stairs = (",".join(map(str, cell or ())) for cell in (level.arrival, level.exit))
        click.echo("{}  down {:7} up {:7} seed {}".format(floor_id, *stairs, level.seed))
    verb = "would add" if given["dry_run"] else "added"
    say(f"{verb} {n} {'floor' if n == 1 else 'floors'} after {added.after}; combat balance is not checked")
    for note in dict.fromkeys([*added.notes, *(note for level in added.floors.values() for note in level.notes)]):
        say(f"note: {note}", err=True)
