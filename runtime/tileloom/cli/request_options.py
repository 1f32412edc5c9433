"""The options that say what to draw, for every command that draws maps."""

from collections.abc import Callable
from typing import Any

import click

from tileloom.cli.options import parse_area, parse_counts, parse_levels, parse_names, parse_size, parse_tiles_in

OPTIONS = (
    click.option("--size", metavar="WxH", help="Width x height, from 5x5 to 512x512."),
    click.option("--set", "levels", metavar="NAME=LEVEL", multiple=True, help="A condition; see `tileloom info`."),
    click.option("--like", metavar="MAP", help="Take the style and the densities from this map."),
    click.option("--from", "source", metavar="MAP", help="The map to redraw. Its ? cells are always drawn."),
    click.option("--layer", help="Which layer of an editor's file."),
    click.option("--region", metavar="X,Y,W,H", help="The rectangle to redraw."),
    click.option("--keep", metavar="TILES", multiple=True, help="Keep these tiles just where they are."),
    click.option("--vary", metavar="SHARE", type=float, help="Redraw this share of the map, such as 0.3."),
    click.option("--unlock", is_flag=True, help="Also redraw cells under objects, events and other layers."),
    click.option("--count", "counts", metavar="TILE=N[..M]", multiple=True, help="A count over the whole map."),
    click.option("--allow", metavar="TILES[@X,Y,W,H]", multiple=True, help="Only these; also `walkable` or `solid`."),
    click.option("--ban", metavar="TILES[@X,Y,W,H]", multiple=True, help="None of these."),
    click.option("--symmetry", metavar="FORM", help="left-right, top-bottom, both or rotate."),
    click.option("--outer-wall", is_flag=True, help="Only walls and entrances on the border."),
    click.option("--connected/--no-connected", default=None, help="Every walkable cell can be reached."),
    click.option("--no-neighbours", is_flag=True, help="Ignore the tile set's allowed neighbours."),
    click.option("--entrance-distance", type=int, help="The shortest walk allowed between two entrances."),
    click.option("--steps", type=int, help="Fewer are faster, and more look better."),
    click.option("--temperature", type=float, help="Lower is tidier, and higher more varied."),
    click.option("--guidance", type=float, help="How hard to push towards rooms and branches levels."),
    click.option("--raw", is_flag=True, help="No rules, budget or guidance: what the labels do alone."),
)


def request_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def to_request(given: dict[str, Any]) -> dict[str, Any]:
    """The values of OPTIONS as keywords of `Generator.generate`."""
    options = dict(given)
    size, region = options.pop("size"), options.pop("region")
    options |= {
        "conditions": parse_levels(options.pop("levels") + ("outer-wall=yes",) * options.pop("outer_wall")),
        "counts": parse_counts(options["counts"]),
        "region": None if region is None else parse_area(region, "--region"),
        "keep": [name for text in options["keep"] for name in parse_names(text)],
        "allow": [parse_tiles_in(text, "--allow") for text in options["allow"]],
        "ban": [parse_tiles_in(text, "--ban") for text in options["ban"]],
        "neighbours": not options.pop("no_neighbours"),
    }
    return options | ({} if size is None else parse_size(size))
