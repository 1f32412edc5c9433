"""`--learn`, for the commands that can draw with no model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tileloom.cli.console import say
from tileloom.errors import RequestError

if TYPE_CHECKING:
    from tileloom.datasets.loading import DataSet
    from tileloom.generate.generator import Generator

learn_option = click.option(
    "--learn", metavar="MAPS", multiple=True, help="Draw like these maps or folders, with no model and no training."
)


def learned_from(paths: Sequence[str], layers: Sequence[str] | None) -> "Generator":
    from tileloom.generate.generator import Generator

    if click.get_current_context().get_parameter_source("model") is click.core.ParameterSource.COMMANDLINE:
        raise RequestError("--learn takes the place of a model; leave out --model")
    return Generator.of_maps(maps_to_learn(paths, layers))


def maps_to_learn(paths: Sequence[str], layers: Sequence[str] | None) -> "DataSet":
    """It says on standard error what was read."""
    from tileloom.datasets.loading import load_dataset
    from tileloom.datasets.report import summary

    data = load_dataset(paths, layer=layers)
    for line in summary(data):
        say(line, err=True)
    return data
