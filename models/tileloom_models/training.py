"""The one training loop. A Task says what is learned; this says how, for how long, and what is kept."""

import copy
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
from tqdm import tqdm

from tileloom.engine.manifest import Manifest, reading
from tileloom.errors import FileError, ModelError, RequestError
from tileloom.files import PathLike
from tileloom.maps import Array
from tileloom_models.checkpoints import BEST, LAST, load_checkpoint, save_checkpoint
from tileloom_models.history import History
from tileloom_models.processes import Team, join_team

Batch = dict[str, Array]
WARM_UP = 0.03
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


def check_folder(folder: Path, resume: bool) -> None:
    """A run never starts on top of another."""
    if resume and not (folder / LAST).is_file():
        raise FileError(f"{folder} has no run to resume; leave out --resume to start one")
    if not resume and ((folder / BEST).exists() or (folder / LAST).exists()):
        raise FileError(f"{folder} already holds a run; add --resume to go on with it, or choose another folder")


def train(task: Task, folder: PathLike, schedule: Schedule, resume: bool = False) -> History:
    """Train until the schedule ends or the network overfits. `folder` gets the best and the last checkpoint."""
    folder = Path(folder)
    check_folder(folder, resume)
    with join_team(schedule.device) as team:
        run = Run(task, folder, schedule, team)
        if resume:
            run.restore()
        return run.finish()


def _timed(work: Callable[..., None], *arguments: float) -> float:
    started = time.monotonic()
    work(*arguments)
    return time.monotonic() - started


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
        self.average = copy.deepcopy(self.network).eval().requires_grad_(False)
        self.weights = list(self.network.parameters())
        self.averaged: list[Tensor] = list(self.average.parameters())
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
            if last.manifest["fingerprint"] != self.task.fingerprint:
                raise ModelError(f"{self.folder} was trained on other data or settings; resume it with the same ones")
            self.history = History(**last.manifest["history"])
        last.load_into(self.network, "network.")
        last.load_into(self.average, "average.")
        state = {index: last.under(f"optimiser.{index}.") for index in range(len(self.weights))}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": {i: s for i, s in state.items() if s}})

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
        with torch.no_grad():  # a moving average over about the last twentieth of the steps
            torch._foreach_lerp_(self.averaged, list(self.weights), min(1, 20 / self.history.step))
        return loss.detach()

    @torch.no_grad()
    def _validate_and_save(self, training_loss: float) -> None:
        for averaged, buffer in zip(self.average.buffers(), self.network.buffers(), strict=True):
            averaged.copy_(buffer)
        loss = torch.stack([self.task.loss(self.average, batch) for batch in self.validation]).mean().item()
        if not math.isfinite(loss):
            raise RequestError(f"training diverged at step {self.history.step}; start again with a lower --rate")
        if loss < self.history.best:
            training = asdict(self.schedule) | {"step": self.history.step, "validation_loss": loss}
            manifest = self.task.manifest(self.average) | {"training": training}
            save_checkpoint(self.folder / BEST, self.average.state_dict(), manifest)
        self.history.losses.append((self.history.step, training_loss, loss))
        parts = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        parts |= {f"optimiser.{index}": state for index, state in self.optimiser.state_dict()["state"].items()}
        tensors = {f"{part}.{name}": tensor for part, state in parts.items() for name, tensor in state.items()}
        state = {"kind": "training state", "fingerprint": self.task.fingerprint, "history": asdict(self.history)}
        save_checkpoint(self.folder / LAST, tensors, state)

    def _preview(self) -> None:
        self.history.plot(self.folder / "loss.png")
        self.task.preview(self.average, self.folder)

    def _on_device(self, batch: Batch) -> dict[str, Tensor]:
        return {
            name: torch.from_numpy(np.ascontiguousarray(array)).to(self.team.device, non_blocking=True)
            for name, array in batch.items()
        }
