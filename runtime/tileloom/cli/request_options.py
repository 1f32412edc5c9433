"""The options that say what to draw, for every command that draws maps."""

import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from tileloom.cli.options import parse_area, parse_counts, parse_levels, parse_names, parse_size, parse_tiles_in
from tileloom.errors import RequestError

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
LEVEL_OPTIONS = (
    click.option(
        "--palette", metavar="FILE", multiple=True, help="A tiles.toml, or maps to learn the game's tiles from."
    ),
    click.option("--keys/--no-keys", default=None, help="Place a key for each door. On where locks are stated."),
    click.option(
        "--arrival", metavar="X,Y", callback=lambda _, __, text: _parse_cell(text), help="The player's start."
    ),
    click.option("--tries", type=int, help="How many maps may be turned down for each one kept.  [default: 50]"),
)
Command = Callable[..., None]


def request_options(command: Command) -> Command:
    return reduce(lambda inner, option: option(inner), reversed(OPTIONS), command)


def level_options(command: Command) -> Command:
    """For the commands that draw with a `LevelGenerator`."""
    return reduce(lambda inner, option: option(inner), reversed(LEVEL_OPTIONS), command)


def _parse_cell(text: str | None) -> tuple[int, ...] | None:
    if text is not None and not re.fullmatch(r"\s*\d{1,9}\s*,\s*\d{1,9}\s*", text):
        raise RequestError(f"--arrival must look like 3,5 (x,y), not {text!r}")
    return None if text is None else tuple(map(int, text.split(",")))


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
