import sys

import click

from tileloom.cli.options import device_option, model_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.errors import RequestError


@click.command("play")
@click.argument("level")
@model_option("sokoban-world")
@click.option("--actions", help="Play these and stop: first letters (uurdl), or names with commas (up,up,right).")
@click.option("-o", "--output", metavar="FILE", help="Write the frames: .txt, .gif, or a .png sheet.")
@click.option(
    "--temperature",
    type=click.FloatRange(0),
    default=0.0,
    help="0 takes the likeliest outcome; 1 samples as in the game.",
)
@click.option("--seed", type=click.IntRange(0), help="Repeats the same sampled outcomes.")
@force_option
@device_option
def command(
    level: str,
    model: str,
    actions: str | None,
    output: str | None,
    temperature: float,
    seed: int | None,
    force: bool,
    device: str,
) -> None:
    """Play a level through a world model. LEVEL is a map, a picture, or .npz episodes for their first frame."""
    from tileloom.cli.terminal import to_ansi
    from tileloom.maps.glyphs import to_text
    from tileloom.play.keyboard import play_by_keys
    from tileloom.play.script import parse_actions, plan_frames, read_level, write_frames
    from tileloom.play.world import WorldModel

    world = WorldModel.load(model, device)
    moves = [] if actions is None else parse_actions(actions, world.game)
    if output:
        plan_frames(outputs_of(model, [level], force), output, len(moves) + 1, world.game)
    frames = [world.reset(read_level(level, world.game), seed, temperature)]
    if actions is None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise RequestError("playing by keys needs a terminal; give the moves with --actions")
        frames = play_by_keys(world, frames[0], to_ansi)
    elif output or world.tileset:
        frames += map(world.step, moves)
    else:
        raise RequestError("pixel frames cannot be printed as text; add -o NAME.gif")

    if output:
        write_frames(output, frames, world.game)
    elif actions is not None and world.tileset:
        click.echo("\n".join(to_text(frame, world.tileset) for frame in frames).encode(), nl=False)
