"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from tileloom.errors import RequestError

device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "gpu", "cuda", "webgpu"]),
    default="auto",
    help="gpu is cuda, or else webgpu, and never the CPU. auto takes a GPU for long jobs, if it proves faster.",
)
threads_option = click.option("--threads", type=click.IntRange(1), help="How many cores to use. The default is all.")


def model_option(default: str = "tower") -> Callable[[Any], Any]:
    return click.option("--model", default=default, show_default=True, help="A bundled name or an exported .onnx file.")


def just_one(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """For an option with `multiple`: click would otherwise keep the last value and drop the others."""
    if len(values) > 1:
        raise RequestError(f"give {option.opts[0]} once; for another file, repeat the command with the same --seed")
    return values[0] if values else None
