"""Teaching the tokenizer to redraw the patches of a game's frames."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tileloom.engine.manifest import Manifest
from tileloom.maps import Array
from tileloom.play.film import write_gif
from tileloom.play.game import Game
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.training import Batch, Task
from tileloom_models.world.episodes import fingerprint, in_parts
from tileloom_models.world.tokenizer import Tokenizer

KIND = "frame tokenizer"
COMMITMENT = 0.002
PATCHES = 16  # for each example of the schedule's batch
MAX_PATCH_BYTES = 2**27


class TokenizerTask(Task):
    """Learns from the distinct patches, so that a small sprite counts nearly as much as the floor."""

    network: Tokenizer

    def __init__(self, frames: Array, game: Game, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self.game, self.network, self.shown = game, Tokenizer(game), frames[:24]
        counts: Counter[bytes] = Counter()
        for chosen in in_parts(np.random.default_rng(0).permutation(len(frames)), frames[0].nbytes):
            patches = self.network.patches(torch.from_numpy(frames[chosen])).contiguous().numpy()
            counts.update(patches.view(f"V{patches.shape[1]}").ravel().tolist())
            if len(counts) * patches.shape[1] > MAX_PATCH_BYTES:
                break
        self.patches = np.frombuffer(bytearray().join(counts), np.uint8).reshape(len(counts), -1)
        self.cumulative = np.cumsum(np.array(list(counts.values())) ** 0.25)
        self.fingerprint = fingerprint([self.patches], game)

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        return {"patches": self.patches[self.cumulative.searchsorted(rng.random(size * PATCHES) * self.cumulative[-1])]}

    def validation_batches(self) -> list[Batch]:
        return [self.batch(256, np.random.default_rng(0))]

    def loss(self, network: Tokenizer, batch: dict[str, Tensor]) -> Tensor:
        error, commitment = network(batch["patches"])
        return error + COMMITMENT * commitment if network.training else error

    def manifest(self, network: Tokenizer) -> Manifest:
        return self.game.to_manifest() | {"kind": KIND}

    @torch.no_grad()
    def preview(self, network: Tokenizer, folder: Path) -> None:
        pixels = torch.from_numpy(self.shown).to(network.quantiser.codebook.device)
        redrawn = (network.decode(network.encode(pixels)).clamp(0, 1) * 255).round().byte().cpu().numpy()
        write_gif(folder / "samples.gif", [self.shown, redrawn], None)

    def result(self, folder: Path) -> Tokenizer:
        """The best tokenizer of the run in `folder`, on the CPU, without the codes that it has no use for."""
        whole = Tokenizer(self.game)
        load_checkpoint(folder, KIND).load_into(whole)
        state = whole.state_for(torch.from_numpy(self.patches))
        tokenizer = Tokenizer(replace(self.game, vocabulary=state["quantiser.codebook"].shape[1]))
        tokenizer.load_state_dict(state)
        return tokenizer.eval()
