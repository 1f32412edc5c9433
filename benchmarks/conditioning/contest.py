"""One contestant's run, from training to its raw results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from tileloom.errors import RequestError
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom_models.checkpoints import LAST, load_checkpoint
from tileloom_models.maskgit.priors import fit_profile
from tileloom_models.maskgit.task import split
from tileloom_models.training import Schedule, train

from .measurements import codebook_use, cost, losses, responses, style_effect
from .task import BudgetlessTask
from .ways import TRUNK, WAYS


@dataclass(frozen=True)
class Effort:
    """How much is measured."""

    maps_a_level: int
    styles: int
    loss_batches: int


def prepare_worker() -> None:
    torch.set_num_threads(1)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it builds a plan for each new shape, and crops have many


def compete(
    way: str, schedule: Schedule, effort: Effort, grids: Sequence[Grid], tileset: TileSet, folder: Path
) -> dict[str, Any]:
    """Trains in `folder`, or goes on with the run that is there, and measures the last averaged weights."""
    profile = fit_profile(grids, tileset, TRUNK)
    task = BudgetlessTask(grids, profile, TRUNK, schedule.seed, build=WAYS[way])
    history = train(task, folder, schedule, resume=(folder / LAST).exists())
    if history.step != schedule.steps:
        raise RequestError(
            f"{folder} ended at step {history.step}, not {schedule.steps}; use fewer steps or new --runs"
        )
    network = task.network.eval().requires_grad_(False)
    load_checkpoint(folder / LAST).load_into(network, "average.")
    summaries = task.profile_of(network).summaries
    assert summaries is not None
    return {
        "way": way,
        "seed": schedule.seed,
        "steps": history.step,
        **cost(network, profile),
        "loss": losses(network, task, effort.loss_batches),
        "responses": responses(network, profile, effort.maps_a_level),
        "style": style_effect(network, profile, split(grids)[1][: effort.styles])
        | codebook_use(summaries.styles, profile.style_codes),
    }
