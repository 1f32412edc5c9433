"""What a map's file says about the game that it belongs to."""

from pathlib import Path

from tileloom.files import PathLike


def maps_of_its_game(path: PathLike) -> list[Path]:
    """The files and folders to learn a palette from, where the format's maps cannot be redrawn without one."""
    file = Path(path)
    if file.suffix.lower() == ".js" and file.is_file():  # a mota-js floor
        return [file.resolve(), file.resolve().parent]
    return []
