"""A run of play from the command line: its first frame, its actions, and the file that its frames go to."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tileloom.errors import FileError, RequestError, unknown
from tileloom.files import read_bytes
from tileloom.formats import read_source, write_maps
from tileloom.formats.writing import MapWriter
from tileloom.maps import Array
from tileloom.outputs import Outputs
from tileloom.play.episodes import SUFFIX, read_episodes
from tileloom.play.film import write_gif
from tileloom.play.game import Game


def read_level(path: str, game: Game) -> Array:
    if Path(path).suffix.lower() == SUFFIX:
        return read_episodes([path]).frames[0]
    if game.tileset:
        return read_source(path, game.tileset).tiles
    try:
        with Image.open(io.BytesIO(read_bytes(path))) as picture:
            game.checked_frame(np.broadcast_to(0, (picture.height, picture.width, 3)))  # before it is unpacked
            return np.asarray(picture.convert("RGB"))
    except (OSError, Image.DecompressionBombError):
        raise FileError(f"{path} is not a picture of {game.width}x{game.height} pixels, or .npz episodes") from None


def parse_actions(text: str, game: Game) -> list[Any]:
    """Names with commas, or a run of first letters. Continuous actions are numbers with commas, spaces between."""
    if game.continuous:
        return [game.action_vector(step.split(",")) for step in re.sub(r"\s*,\s*", ",", text).split()]
    by_letter: dict[str, list[str]] = {}
    for name in game.actions:
        by_letter.setdefault(name[0].lower(), []).append(name)
    actions = []
    for part in map(str.strip, text.split(",")):
        for word in [part] if part in game.actions else part.split():
            if word in game.actions:
                actions.append(word)
                continue
            for letter in word.lower():
                if letter not in by_letter:
                    raise unknown("action", word if len(word) < 12 else letter, game.actions)
                if len(by_letter[letter]) > 1:
                    raise RequestError(f"{letter!r} could be {' or '.join(by_letter[letter])}; give names with commas")
                actions += by_letter[letter]
    return actions


def plan_frames(outputs: Outputs, path: str, count: int, game: Game) -> None:
    suffixes = (".txt", ".gif", ".png") if game.tileset else (".gif",)
    if Path(path).suffix.lower() not in suffixes:
        raise FileError(f"cannot write these frames to {path}; end the name in {' or '.join(suffixes)}")
    if game.tileset and Path(path).suffix.lower() != ".gif":
        MapWriter(path).plan(outputs, game.tileset, count, game.frame_shape)
    else:
        outputs.add(path)


def write_frames(path: str, frames: Sequence[Array], game: Game) -> None:
    if game.tileset and Path(path).suffix.lower() != ".gif":
        write_maps(path, frames, game.tileset, force=True)  # `plan_frames` has allowed it
    else:
        write_gif(path, [frames], game.tileset)
