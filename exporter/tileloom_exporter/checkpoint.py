"""Exporting whatever kind of model a checkpoint holds."""

from importlib import import_module

from tileloom.engine.manifest import is_layered
from tileloom.errors import ModelError, RequestError
from tileloom.files import PathLike
from tileloom.generate.request import Request
from tileloom_models.checkpoints import load_checkpoint

KINDS = ("generator", "world")  # each has a module here with `from_checkpoint`


def export_checkpoint(source: PathLike, output: PathLike, half: bool = False, **sampling: float) -> float:
    """Export a checkpoint file, or the best one in a run's folder. Returns the largest difference from PyTorch.

    `sampling` sets a generator's default `steps`, `temperature` and `guidance`.
    """
    checkpoint = load_checkpoint(source)
    kind = checkpoint.manifest["kind"]
    if kind not in KINDS:
        raise ModelError(f"{checkpoint.path} holds a {kind}, not a model; export the run's folder")
    if sampling:
        if kind != "generator":
            raise RequestError(f"only a generator has a default for {' or '.join(sampling)}; leave it out")
        Request.of(**sampling)  # checks names and ranges
        checkpoint.manifest["sampling"] |= sampling
    module = "layered" if is_layered(checkpoint.manifest) else kind
    return import_module(f"tileloom_exporter.{module}").from_checkpoint(checkpoint, output, half)
