import json
import os
from contextlib import closing, suppress
from typing import Any

import click

from tileloom.cli.console import say
from tileloom.cli.planning import force_option, outputs_of
from tileloom.errors import RequestError
from tileloom.options import parse_names, parse_size


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"it must look like is_slippery=false, not {text!r}")
    with suppress(ValueError):
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    return name, value


@click.command("record")
@click.argument("environment")
@click.option("-o", "--output", metavar="NAME.npz", required=True, help="The episodes file to write.")
@click.option("-n", "--episodes", type=click.IntRange(1), default=200, show_default=True, help="How many episodes.")
@click.option("--steps", type=click.IntRange(1), default=50, show_default=True, help="The most steps in an episode.")
@click.option("--observations", is_flag=True, help="Record the observations, tile ids or pixels, not the rendering.")
@click.option(
    "--size",
    metavar="WxH",
    type=parse_size,
    help="Scale pictures to this, best with 8 pixels a game cell. Default: up to 128.",
)
@click.option(
    "--action-names",
    metavar="A,B,...",
    type=parse_names,
    help="Names for the actions, in order. The default is their numbers.",
)
@click.option(
    "--set", "settings", metavar="NAME=VALUE", type=_setting, multiple=True, help="An argument for the environment."
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@force_option
def command(
    environment: str,
    output: str,
    episodes: int,
    steps: int,
    observations: bool,
    size: tuple[int, int] | None,
    action_names: list[str] | None,
    settings: tuple[tuple[str, Any], ...],
    seed: int,
    force: bool,
) -> None:
    """Record random play of a Gymnasium ENVIRONMENT, such as FrozenLake-v1 or minigrid:MiniGrid-DoorKey-8x8-v0."""
    import gymnasium

    from tileloom.play.episodes import check_name
    from tileloom.play.recorder import record

    check_name(output)
    outputs_of(None, [], force).add_new(output)
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")  # pygame then needs no display
    arguments = dict(settings)
    if not observations:
        arguments["render_mode"] = "rgb_array"
    try:
        env = gymnasium.make(environment, **arguments)
    except Exception as error:  # an environment may raise anything at an argument that it does not like
        raise RequestError(f"Gymnasium cannot make {environment}: {error}") from None
    try:
        with closing(env):
            recorded = record(env, episodes, steps, seed=seed, size=size, action_names=action_names or ())
    except gymnasium.error.Error as error:
        raise RequestError(f"{environment} stopped: {error}") from None
    recorded.save(output)
    say(f"wrote {output}: {len(recorded)} episodes of {len(recorded.actions)} steps in all, with {recorded.form}")
