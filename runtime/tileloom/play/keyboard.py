"""Playing in a terminal, a key a step."""

import re
from collections.abc import Callable

import click

from tileloom.errors import RequestError
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet
from tileloom.play.world import WorldModel

KEY = re.compile(r"\x1b[\[O][0-9;]*.|[\x00\xe0].|.", re.DOTALL)
# Each direction's letter, and its arrow in the two modes of a Unix terminal and on Windows.
DIRECTIONS = {
    "up": ("w", "\x1b[A", "\x1bOA", "\xe0H"),
    "down": ("s", "\x1b[B", "\x1bOB", "\xe0P"),
    "left": ("a", "\x1b[D", "\x1bOD", "\xe0K"),
    "right": ("d", "\x1b[C", "\x1bOC", "\xe0M"),
}
DIRECTIONS["forward"] = DIRECTIONS["up"]
NUMBERS = "1234567890"
COLUMNS = 96


def play_by_keys(world: WorldModel, first: Array, draw_tiles: Callable[[Grid, TileSet], str]) -> list[Array]:
    """Play until the player quits, and return the frames. `world` has just been reset to `first`."""
    if world.game.continuous:
        raise RequestError("keys cannot give continuous actions; give them with --actions")
    numbered = dict(zip(NUMBERS, world.actions, strict=False))
    arrows = {key: name for name in world.actions for key in DIRECTIONS.get(name.lower(), ())}
    hints = ["arrows or wasd move"] * bool(arrows)
    hints += [f"{key} {name}" for key, name in numbered.items() if name not in arrows.values()]
    legend = ", ".join([*hints, "z undoes", "r restarts", "q quits"])
    frames = [first]
    actions: list[str] = []
    while True:
        picture = draw_tiles(frames[-1], world.tileset) if world.tileset else _half_blocks(frames[-1])
        click.echo(f"\x1b[H\x1b[J{picture}step {len(actions)}; {legend}")
        try:
            keys = KEY.findall(click.getchar())
        except (EOFError, KeyboardInterrupt):
            return frames
        for key in keys or ["q"]:
            if key in ("q", "\x1b"):
                return frames
            if action := arrows.get(key) or numbered.get(key):
                actions.append(action)
                frames.append(world.step(action))
            elif key in ("z", "r"):
                # Playing again from the start restores the model's memory and its luck too.
                actions = actions[:-1] if key == "z" else []
                frames = [world.reset(first, world.seed, world.temperature), *map(world.step, actions)]


def _half_blocks(pixels: Array) -> str:
    """Two pixels a character, one above the other."""
    stride = -(-pixels.shape[1] // COLUMNS)
    rows = [[tuple(pixel) for pixel in row] for row in pixels[::stride, ::stride].tolist()]
    return "".join(
        "".join(click.style("\u2580", fg=above, bg=below) for above, below in zip(*pair, strict=True)) + "\n"
        for pair in zip(rows[::2], rows[1::2], strict=False)
    )
