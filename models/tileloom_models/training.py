"""The one training loop. A Task says what is learned; this says how, for how long, and what is kept."""

import json
import math
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from tileloom import __version__
from tileloom.engine.manifest import Manifest, reading
from tileloom.errors import FileError, ModelError, RequestError
from tileloom.files import PathLike
from tileloom.maps import Array
from tileloom.outputs import Outputs
from tileloom_models.checkpoints import BEST, LAST, Checkpoint, load_checkpoint, read_manifest, save_checkpoint
from tileloom_models.history import History
from tileloom_models.processes import Team, join_team
from tileloom_models.run_folder import plan_run

Batch = dict[str, Array]
FINE_TUNING_RATE = 1e-3
WARM_UP = 0.03
AVERAGED_PART = 20  # the weights are averaged over about the last twentieth of the steps
VALIDATIONS = 16
MAX_UNSAVED_SECONDS = 120
PREVIEW_SECONDS = 60
CHORE_SHARE = 0.05  # validations are spaced to take about this share of a timed run at most, and so are previews


@dataclass(frozen=True)
class Schedule:
    """A run lasts `steps` if they are given, and else `minutes`. Both count from the start of a resumed run."""

    minutes: float = 10.0
    steps: int | None = None
    batch: int = 32
    rate: float = 3e-3
    weight_decay: float = 0.1
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        for name in ("minutes", "steps", "batch", "rate"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise RequestError(f"{name} must be above 0, not {value}")

    def progress(self, history: History) -> float:
        return history.step / self.steps if self.steps else history.seconds / (60 * self.minutes)

    def rate_at(self, progress: float) -> float:
        """Warm up, hold, and fall to nearly zero over the last 60%."""
        return self.rate * max(0.01, min(progress / WARM_UP, 1, (1 - progress) / 0.6))


class Task(ABC):
    """A network with its data and its loss."""

    network: nn.Module
    fingerprint: str  # of the data and the network's shape: a run resumes only with the same one

    @abstractmethod
    def batch(self, size: int, rng: np.random.Generator) -> Batch: ...

    @abstractmethod
    def validation_batches(self) -> list[Batch]: ...

    @abstractmethod
    def loss(self, network: Any, batch: dict[str, Tensor]) -> Tensor: ...

    @abstractmethod
    def manifest(self, network: Any) -> Manifest:
        """All that is needed to rebuild, export and run `network`."""

    @abstractmethod
    def preview(self, network: Any, folder: Path) -> None:
        """Write a picture of what `network` does by now."""


def train(task: Task, folder: PathLike, schedule: Schedule, resume: bool = False, force: bool = False) -> History:
    """Train until the schedule ends or the network overfits. `folder` gets the best and the last checkpoint.

    With `force`, the run's pictures replace any that were in the folder before it.
    """
    folder = Path(folder)
    plan_run(Outputs(force=force), folder, resume)
    with join_team(schedule.device) as team:
        run = Run(task, folder, schedule, team)
        if resume:
            run.restore()
        return run.finish()


def _timed(work: Callable[..., None], *arguments: float) -> float:
    started = time.monotonic()
    work(*arguments)
    return time.monotonic() - started


def _outline(manifest: Manifest) -> str:
    """What a model's manifest says of its data and its network, in a form that every version shares."""
    tiles = (manifest.get("tileset") or {}).get("tiles", ())
    settings = [manifest.get(key) for key in ("kind", "network", "width", "height", "window", "conditions", "actions")]
    return json.dumps([[tile["name"] for tile in tiles], settings], sort_keys=True)


class Objective(nn.Module):
    """The loss as a module's forward pass, which is what DistributedDataParallel needs."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.network, self.loss = task.network, task.loss

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        return self.loss(self.network, batch)


class Run:
    def __init__(self, task: Task, folder: Path, schedule: Schedule, team: Team) -> None:
        self.task, self.folder, self.schedule, self.team = task, folder, schedule, team
        self.network = task.network.to(team.device)
        self.objective = team.parallel(Objective(task)).train()
        self.averager = AveragedModel(self.network, multi_avg_fn=self._follow).eval().requires_grad_(False)
        self.average = self.averager.module
        self.weights = list(self.network.parameters())
        groups = [
            {"params": [weight for weight in self.weights if weight.ndim > 1], "weight_decay": schedule.weight_decay},
            {"params": [weight for weight in self.weights if weight.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.validation = [self._on_device(batch) for batch in task.validation_batches()]
        self.history = History()

    def finish(self) -> History:
        history, schedule, team = self.history, self.schedule, self.team
        rng = np.random.default_rng([schedule.seed, team.rank, history.step])
        torch.manual_seed(int(rng.integers(2**31)))
        started = time.monotonic() - history.seconds
        saved_at, validate_after, preview_after = history.seconds, 0.0, history.seconds + PREVIEW_SECONDS
        saved_progress = progress = team.leaders(schedule.progress(history))
        losses = []
        shape = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        interval = 0.5 if sys.stderr.isatty() else 30
        with tqdm(
            total=1, initial=min(progress, 1), bar_format=shape, disable=not team.leads, mininterval=interval
        ) as bar:
            while progress < 1:
                losses.append(self.step(self.task.batch(schedule.batch, rng), schedule.rate_at(progress)))
                history.seconds = team.leaders(time.monotonic() - started)
                progress = min(schedule.progress(history), 1)
                bar.update(progress - bar.n)
                due = progress >= saved_progress + 1 / VALIDATIONS and history.seconds >= validate_after
                if not due and progress < 1 and history.seconds < saved_at + MAX_UNSAVED_SECONDS:
                    continue
                if team.leads:
                    cost = _timed(self._validate_and_save, torch.stack(losses).mean().item())
                    validate_after = 0.0 if schedule.steps else history.seconds + cost / CHORE_SHARE
                    bar.set_postfix_str("step {}, loss {:.3f}, validation {:.3f}".format(*history.losses[-1]))
                    if history.seconds >= preview_after and progress < 1:
                        preview_after = history.seconds + max(PREVIEW_SECONDS, _timed(self._preview) / CHORE_SHARE)
                validate_after = team.leaders(validate_after)
                losses, saved_at, saved_progress = [], history.seconds, progress
                if team.leaders(history.overfitting):
                    break
        if team.leads:
            load_checkpoint(self.folder).load_into(self.average)
            self._preview()
        return history

    def restore(self) -> None:
        last = load_checkpoint(self.folder / LAST, "training state")
        with reading(last.path):
            if not self._is_same_task(last):
                raise ModelError(f"{self.folder} was trained on other data or settings; resume it with the same ones")
            self.history = History(**last.manifest["history"])
            best_may_be_unsaved = self.history.latest_is_best
        last.load_into(self.network, "network.")
        last.load_into(self.average, "average.")
        self.averager.n_averaged.fill_(self.history.step)
        state = {index: last.under(f"optimiser.{index}.") for index in range(len(self.weights))}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": {i: s for i, s in state.items() if s}})
        if best_may_be_unsaved and self.team.leads:
            self._save_best()

    def step(self, batch: Batch, rate: float) -> Tensor:
        for group in self.optimiser.param_groups:
            group["lr"] = rate
        with torch.autocast("cuda", torch.bfloat16, enabled=self.team.device.type == "cuda"):
            loss = self.objective(self._on_device(batch))
        self.optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimiser.step()
        self.history.step += 1
        self.averager.update_parameters(self.network)
        return loss.detach()

    def _follow(self, averaged: Any, weights: Any, count: Tensor | int) -> None:
        share = min(1, AVERAGED_PART / self.history.step)
        get_ema_multi_avg_fn(1 - share)(averaged, weights, count)

    @torch.no_grad()
    def _validate_and_save(self, training_loss: float) -> None:
        loss = torch.stack([self.task.loss(self.average, batch) for batch in self.validation]).mean().item()
        if not math.isfinite(loss):
            raise RequestError(f"training diverged at step {self.history.step}; start again with a lower --rate")
        self.history.losses.append((self.history.step, training_loss, loss))
        # The state goes first, since `restore` can make the best checkpoint from it, and not the other way round.
        try:
            self._save_state()
            if self.history.latest_is_best:
                self._save_best()
        except FileError as error:
            how = "go on with --resume" if (self.folder / LAST).exists() else "start again"
            raise FileError(f"{error}; put that right, then {how}") from None

    def _save_state(self) -> None:
        parts = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        parts |= {f"optimiser.{index}": state for index, state in self.optimiser.state_dict()["state"].items()}
        tensors = {f"{part}.{name}": tensor for part, state in parts.items() for name, tensor in state.items()}
        manifest = {
            "kind": "training state",
            "version": __version__,
            "fingerprint": self.task.fingerprint,
            "history": asdict(self.history),
        }
        save_checkpoint(self.folder / LAST, tensors, manifest)

    @torch.no_grad()
    def _save_best(self) -> None:
        training = asdict(self.schedule) | {"step": self.history.step, "validation_loss": self.history.best}
        manifest = self.task.manifest(self.average) | {"training": training}
        save_checkpoint(self.folder / BEST, self.average.state_dict(), manifest)

    def _is_same_task(self, last: Checkpoint) -> bool:
        if last.manifest.get("version") == __version__:
            return last.manifest["fingerprint"] == self.task.fingerprint
        # A fingerprint also covers how the code holds the settings, so another version's cannot be compared.
        return _outline(read_manifest(self.folder).manifest) == _outline(self.task.manifest(self.average))

    def _preview(self) -> None:
        self.history.plot(self.folder / "loss.png")
        self.task.preview(self.average, self.folder)

    def _on_device(self, batch: Batch) -> dict[str, Tensor]:
        return {
            name: torch.from_numpy(np.ascontiguousarray(array)).to(self.team.device, non_blocking=True)
            for name, array in batch.items()
        }
