"""Options that several commands share, and the small notations that they are written in."""

import re
from collections.abc import Callable
from typing import Any

import click

from tileloom.errors import RequestError

device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    help="auto picks CUDA if it works; cuda never falls back.",
)


def model_option(default: str = "tower") -> Callable[[Any], Any]:
    return click.option("--model", default=default, show_default=True, help="A bundled name or an exported .onnx file.")


def just_one(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """For an option with `multiple`: click would otherwise keep the last value and drop the others."""
    if len(values) > 1:
        raise RequestError(f"give {option.opts[0]} once; for another file, repeat the command with the same --seed")
    return values[0] if values else None


def parse_size(text: str) -> dict[str, int]:
    found = _match(r"(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})", text, "--size", "21x15 (width x height)")
    return {"width": int(found[1]), "height": int(found[2])}


def parse_area(text: str, option: str) -> tuple[int, ...]:
    found = _match(",".join([r"\s*(-?\d{1,9})\s*"] * 4), text, option, "3,3,7,5 (x,y,width,height)")
    return tuple(map(int, found.groups()))


def parse_levels(texts: tuple[str, ...]) -> dict[str, str]:
    found = [_match(r"(.+)=(.+)", text, "--set", "monster=high") for text in texts]
    return _once("--set", [(match[1].strip(), match[2].strip().lower()) for match in found])


def parse_counts(texts: tuple[str, ...]) -> dict[str, Any]:
    counts = []
    for text in texts:
        pattern, example = r"(.+)=(?:(\d{1,9})|(\d{1,9})?\.\.(\d{1,9})?)", "door=4, door=4..6, door=4.. or door=..6"
        name, *numbers = _match(pattern, text, "--count", example).groups()
        exact, least, most = (number and int(number) for number in numbers)
        counts.append((name.strip(), (least, most) if exact is None else exact))
    return _once("--count", counts)


def parse_tiles_in(text: str, option: str) -> tuple[list[str], tuple[int, ...] | None]:
    names, area = _match(r"(.+?)(?:@(.+))?", text, option, "door,monster or walkable@3,3,7,5").groups()
    return parse_names(names), parse_area(area, option) if area else None


def parse_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _match(pattern: str, text: str, option: str, example: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text.strip()):
        return found
    raise RequestError(f"{option} must look like {example}, not {text!r}")


def _once(option: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    for name, value in pairs:
        if values[name] != value:
            raise RequestError(f"{option} gives {name} two different values; choose one")
    return values
