"""What the commands that write files share: `--force`, and knowing their inputs."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.outputs import Outputs

force_option = click.option(
    "--force", is_flag=True, help="Replace files that are in the way. Inputs and read-only files are still kept."
)


def outputs_of(model: PathLike | None, inputs: Iterable[PathLike | None], force: bool = False) -> Outputs:
    """For a command that reads `model`, and the maps or folders of maps in `inputs`. A None is passed over."""
    files = [] if model is None else _model_files(model)
    for path in inputs:
        if path is not None:
            files += _map_files(Path(path))
    return Outputs(files, force)


def add_model(outputs: Outputs, model: PathLike) -> None:
    """A model to export, with the graphs that may go beside it."""
    from tileloom.engine.manifest import PARTS, part_path

    path = Path(model)
    if path.suffix.lower() != ".onnx":
        raise RequestError(f"a model needs a name that ends in .onnx, not {path}")
    outputs.add(path)
    for part in PARTS:
        outputs.add_beside(part_path(path, part), path)


def _model_files(model: PathLike) -> list[Path]:
    from tileloom.engine.manifest import PARTS, find_model, part_path

    path = find_model(model)
    return [path, path.with_suffix(".palette.toml"), *(part_path(path, part) for part in PARTS)]


def _map_files(path: Path) -> list[Path]:
    if os.path.isdir(path):
        from tileloom.formats.reading import find_files

        return list(find_files([path]))
    if "#" in path.name and not os.path.exists(path):
        return [path.parent / path.name.rpartition("#")[0]]
    return [path]
