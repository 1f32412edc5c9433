"""The options that say what to draw, made from the fields of `Request` for every command that draws maps."""

from collections.abc import Callable, Collection
from typing import Any

import click

from tileloom.generate.request import OPTIONS, Option
from tileloom.options import parse_size

Command = Callable[..., None]

palette_option = click.option(
    "--palette", metavar="FILE", multiple=True, help="A tiles.toml, or maps to learn the game's tiles from."
)


def request_options(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """The command gets a keyword for each, and `size`. `keywords_of` makes a request's keywords of them."""
    size = click.option("--size", metavar="WxH", type=parse_size, help="Width x height, from 5x5 to 512x512.")
    offered = {name: option for name, option in OPTIONS.items() if option.kind.parse and name not in without}

    def decorate(command: Command) -> Command:
        for name in reversed(OPTIONS):
            if name in offered:
                command = _click_option(name, offered[name])(command)
            elif name == "width":
                command = size(command)
        return command

    return decorate


def keywords_of(given: dict[str, Any]) -> dict[str, Any]:
    keywords = dict(given)
    keywords["width"], keywords["height"] = keywords.pop("size") or (None, None)
    return keywords


def _click_option(name: str, option: Option) -> Callable[[Command], Command]:
    kind, word = option.kind, name.replace("_", "-")
    flag = option.flag or f"--{word}"
    if kind.parse is bool and option.default is None:  # the model decides unless it is turned on or off
        return click.option(f"{flag}/--no-{word}", name, default=None, help=option.help)
    if kind.parse is bool:
        return click.option(flag, name, is_flag=True, help=option.help)
    text = f"{option.help}  [default: {option.default}]" if option.default else option.help
    join = _join if kind.repeats else None
    return click.option(flag, name, type=kind.parse, metavar=kind.form, multiple=kind.repeats, callback=join, help=text)


def _join(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    """The lists, or the dicts, of a repeated option as one."""
    if not values:
        return None
    if isinstance(values[0], list):
        return [item for items in values for item in items]
    joined: dict[str, Any] = {}
    for entries in values:
        for name, value in entries.items():
            if joined.setdefault(name, value) != value:
                raise click.BadParameter(f"it gives {name} two different values; choose one")
    return joined
