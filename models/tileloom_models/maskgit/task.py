"""Teaching a MaskGIT to fill in the masked cells of a set of maps."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from tileloom.engine.manifest import Manifest, reading
from tileloom.errors import RequestError, RuleError
from tileloom.formats import write_maps
from tileloom.generate.generator import Generator
from tileloom.generate.profile import Profile, Summaries
from tileloom.maps import Grid
from tileloom.maps.measures import stacks
from tileloom.maps.tileset import TileSet
from tileloom_models.checkpoints import Checkpoint
from tileloom_models.maskgit.config import PRESETS, NetworkConfig
from tileloom_models.maskgit.eager import EagerNetwork
from tileloom_models.maskgit.examples import Examples
from tileloom_models.maskgit.network import MaskGIT
from tileloom_models.maskgit.priors import MAX_WINDOW, fit_profile, maps_to_record
from tileloom_models.training import Batch, Task

COMMITMENT = 0.02
MOSTLY_HIDDEN, TOO_EASY = 0.4, 0.45
VALIDATION_SHARE = 0.06
MAPS_FOR_VALIDATION = 8
PREVIEW_TRIES = 20
PREVIEW_CELLS = 12 * 13 * 13


def split(grids: Sequence[Grid]) -> tuple[list[Grid], list[Grid]]:
    """Training and validation maps, the same for every seed. Too few maps to spare any serve as both."""
    if len(grids) < MAPS_FOR_VALIDATION:
        return list(grids), list(grids)
    order = np.random.default_rng(0).permutation(len(grids))
    held_out = min(max(2, round(VALIDATION_SHARE * len(grids))), 1000)
    return [grids[i] for i in order[held_out:]], [grids[i] for i in order[:held_out]]


class MapTask(Task):
    network: MaskGIT

    def __init__(
        self,
        grids: Sequence[Grid],
        profile: Profile,
        config: NetworkConfig,
        seed: int = 0,
        build: Callable[[NetworkConfig, Profile], MaskGIT] = MaskGIT,
    ) -> None:
        self.profile = profile
        training, validation = split(grids)
        self.examples, self.held_out = Examples(training, profile), Examples(validation, profile)
        self.recorded = maps_to_record(training, profile.tileset)
        torch.manual_seed(seed)
        self.network = build(config, profile)
        self.fingerprint = hashlib.sha256(self.examples.cells.tobytes() + repr((config, profile)).encode()).hexdigest()

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        return self.examples.batch(size, rng)

    def validation_batches(self) -> list[Batch]:
        rng = np.random.default_rng(0)
        return [self.held_out.batch(32, rng) for _ in range(96 if torch.cuda.is_available() else 10)]

    def loss(self, network: MaskGIT, batch: dict[str, Tensor]) -> Tensor:
        """Cross-entropy on the masked cells, as a mean over the examples. Training adds the commitment loss."""
        z, _, commitment = network.style.quantiser(network.style.vectors(batch["style.source"]))
        logits = network.predict(batch, z * batch["style.shown"][:, None, None])
        losses = F.cross_entropy(logits.flatten(0, 2).float(), batch["targets"].flatten(), reduction="none")
        masked = (batch["tokens"] == len(self.profile.tileset)).flatten(1)
        each, weight = (losses.view_as(masked) * masked).sum(1) / masked.sum(1), batch["weight"]
        # A mostly hidden map that is far easier than the others is being learned by heart. A window may be just empty.
        if network.training and max(self.profile.width, self.profile.height) <= self.profile.window:
            weight = weight * ((masked.float().mean(1) < MOSTLY_HIDDEN) | (each > TOO_EASY * each.mean()))
        loss = (each * weight).sum() / weight.sum()
        return loss + COMMITMENT * commitment if network.training else loss

    def manifest(self, network: MaskGIT) -> Manifest:
        return self.profile_of(network).to_manifest() | {"network": asdict(network.config)}

    def profile_of(self, network: MaskGIT) -> Profile:
        """The profile, with summaries in the style codes of `network`."""
        styles = np.zeros((len(self.recorded), self.profile.style_slots), np.int64)
        for places, stack in stacks(self.recorded):
            styles[places] = EagerNetwork(network).encode_style(stack)
        return replace(self.profile, summaries=Summaries.of(self.recorded, styles, self.profile))

    def preview(self, network: MaskGIT, folder: Path) -> None:
        generator = Generator(self.profile_of(network), EagerNetwork(network))
        width, height = min(self.profile.width, 48), min(self.profile.height, 48)
        n = max(1, PREVIEW_CELLS // (width * height))
        try:
            maps = generator.generate(n, 0, tries=PREVIEW_TRIES, width=width, height=height)
        except RuleError:  # an untrained network may paint itself into a corner, and that must not end the run
            maps = generator.generate(n, 0, raw=True, width=width, height=height)
        write_maps(folder / "samples.png", [sample.tiles for sample in maps], self.profile.tileset)


def task_for_maps(
    grids: Sequence[Grid], tileset: TileSet, preset: str, window: int | None, seed: int, start: Checkpoint | None
) -> MapTask:
    """A new network of the preset's size; or, to fine-tune, the one in `start`."""
    config, earlier = PRESETS[preset], None
    if start:
        with reading(start.path):
            config, earlier = NetworkConfig(**start.manifest["network"]), Profile.from_manifest(start.manifest)
        if earlier.tileset.names != tileset.names:
            raise RequestError(f"fine-tuning needs the checkpoint's tiles in order: {', '.join(earlier.tileset.names)}")
    profile = fit_profile(grids, tileset, config, window or MAX_WINDOW)
    if earlier:  # the weights have an embedding for each of its conditions and levels
        profile = replace(profile, conditions=earlier.conditions, period=earlier.period)
    task = MapTask(grids, profile, config, seed)
    if start:
        start.load_into(task.network)
    return task
