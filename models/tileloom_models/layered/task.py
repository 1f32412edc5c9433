"""Teaching the network for layered maps to fill in masked cells."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from tileloom.engine.manifest import Manifest
from tileloom.errors import RequestError, RuleError
from tileloom.formats import write_maps
from tileloom.generate.generator import Generator
from tileloom.generate.priors import is_side_view
from tileloom.generate.profile import Profile, Sampling
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom_models.checkpoints import Checkpoint, restore_generator
from tileloom_models.layered.config import PRESETS, LayeredConfig
from tileloom_models.layered.examples import IGNORED, Examples
from tileloom_models.layered.network import LayeredMaskGIT
from tileloom_models.maskgit.eager import EagerNetwork
from tileloom_models.training import Batch, Task

WINDOW = 20  # the side of a training crop
MAX_USUAL_SIDE = 64  # of a new map whose size is not given
SAMPLING = Sampling(steps=12, temperature=0.7, gap=2)
PREVIEWS, PREVIEW_SIDE = 4, 32
RULED_OUT = -1e4


def task_for_stacks(
    grids: Sequence[Grid], tileset: TileSet, preset: str, window: int | None, seed: int, start: Checkpoint | None
) -> "LayeredTask":
    """A new network of the preset's size; or, to fine-tune, the one in `start`, whose stacks `tileset` begins with."""
    if preset not in PRESETS:
        raise RequestError(f"layered maps have no {preset} preset; choose {' or '.join(PRESETS)}")
    height, width = Counter(grid.shape for grid in grids).most_common(1)[0][0]
    size = min(width, MAX_USUAL_SIDE), min(height, MAX_USUAL_SIDE)
    side_view = is_side_view(grids, tileset)
    profile = Profile(tileset, *size, window or WINDOW, side_view=side_view, examples=tuple(grids), sampling=SAMPLING)
    if start is None:
        return LayeredTask(profile, PRESETS[preset], seed)
    earlier, _ = restore(start)
    task = LayeredTask(profile, earlier.config, seed)
    vocabulary = task.network.vocabulary.continuing(earlier.vocabulary)
    task.network.load_state_dict(earlier.state_dict() | {f"vocabulary.{name}": t for name, t in vocabulary.items()})
    return task


def restore(checkpoint: Checkpoint) -> tuple[LayeredMaskGIT, Profile]:
    return restore_generator(checkpoint, LayeredMaskGIT, LayeredConfig)


class LayeredTask(Task):
    network: LayeredMaskGIT

    def __init__(self, profile: Profile, config: LayeredConfig, seed: int = 0) -> None:
        self.profile = profile
        self.examples = Examples(profile)
        torch.manual_seed(seed)
        self.network = LayeredMaskGIT(config, profile)
        digest = hashlib.sha256(repr((config, profile.window, [grid.shape for grid in profile.examples])).encode())
        for array in (*profile.examples, self.examples.looks):
            digest.update(array.tobytes())
        self.fingerprint = digest.hexdigest()

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        return self.examples.batch(size, rng)

    def validation_batches(self) -> list[Batch]:
        return self.examples.validation_batches()

    def loss(self, network: LayeredMaskGIT, batch: dict[str, Tensor]) -> Tensor:
        """Cross-entropy among the stacks that fit a cell's drawn neighbours.

        The sampler places no others, so the network need not spend itself on learning which pairs there are.
        """
        possible = batch["fits"] & (batch["mix"] > 0)[:, None]
        logits = torch.where(possible, network(batch).float(), RULED_OUT)
        total = F.cross_entropy(logits.flatten(0, 1), batch["targets"].flatten(), ignore_index=IGNORED, reduction="sum")
        return total / batch["divisor"][0]

    def manifest(self, network: LayeredMaskGIT) -> Manifest:
        return self.profile.to_manifest() | {"network": asdict(network.config)}

    def preview(self, network: LayeredMaskGIT, folder: Path) -> None:
        generator = Generator(self.profile, EagerNetwork(network))
        width, height = min(self.profile.width, PREVIEW_SIDE), min(self.profile.height, PREVIEW_SIDE)
        try:
            maps = generator.generate(PREVIEWS, 0, width=width, height=height)
        except RuleError:  # the maps' own pairs may allow nothing of this size, and that must not end the run
            return
        write_maps(folder / "samples.png", [sample.tiles for sample in maps], self.profile.tileset)
