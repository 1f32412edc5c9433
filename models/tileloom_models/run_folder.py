"""A training run's folder: what it holds, who writes in it, and when a run may start there."""

import os
from pathlib import Path

from tileloom.errors import FileError
from tileloom.outputs import Outputs
from tileloom_models.checkpoints import BEST, LAST

PREVIEWS = ("loss.png", "samples.png", "samples.gif")


def is_leader() -> bool:
    """Of the processes under `torchrun`, only the leader reports and writes."""
    return os.environ.get("RANK", "0") == "0"


def check_folder(folder: Path, resume: bool) -> None:
    """A run never starts on top of another."""
    has_best, has_last = os.path.exists(folder / BEST), os.path.exists(folder / LAST)
    if has_best and not has_last:
        raise FileError(
            f"{folder} holds a model, but no {LAST} to resume from; to go on from the model, give --init {folder}"
            f" and another folder, or delete {BEST} to start again"
        )
    if resume and not has_last:
        raise FileError(f"{folder} has no run to resume; leave out --resume to start one")
    if has_last and not resume:
        raise FileError(f"{folder} already holds a run; add --resume to go on with it, or choose another folder")


def plan_run(outputs: Outputs, folder: Path, resume: bool) -> None:
    """Add the run's files to `outputs`. A picture that is there before the run starts is the user's."""
    check_folder(folder, resume)
    if not is_leader():
        return
    for name in (BEST, LAST, *PREVIEWS):
        if resume:
            outputs.add(folder / name)
        else:
            outputs.add_new(folder / name)
