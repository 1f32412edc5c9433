"""How the player moves, from a preset's name or a file. The Video Game Level Corpus's jump files are one form."""

import tomllib
from pathlib import Path

from tileloom.errors import FileError, RequestError
from tileloom.files import PathLike, read_text
from tileloom.formats.contents import read_json, too_deep
from tileloom.maps.movement import PRESETS, Movement


def read_movement(name_or_path: PathLike) -> Movement:
    """A file has the keys of a movement, or has them under `movement`, as a tiles.toml does."""
    if str(name_or_path).lower() in PRESETS:
        return Movement.of(str(name_or_path))
    path = Path(name_or_path)
    if path.suffix.lower() not in (".json", ".toml"):
        choices = ", ".join(PRESETS)
        raise RequestError(f"unknown movement {str(name_or_path)!r}; choose from {choices}, or a .json or .toml file")
    try:
        data = read_json(path) if path.suffix.lower() == ".json" else tomllib.loads(read_text(path))
        if not isinstance(data, dict) or not data or ("tiles" in data and "movement" not in data):
            raise FileError(f"{path} holds no movement; give it `jumps`, or `jump_height` and `jump_reach`")
        return Movement.of(data.get("movement", data))
    except (ValueError, RequestError) as error:
        raise FileError(f"{path} is not a valid movement: {error}") from None
    except RecursionError:
        raise too_deep(path) from None
