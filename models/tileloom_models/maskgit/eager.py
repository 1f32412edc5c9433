"""A PyTorch network behind the runtime's own sampler, for sample sheets and benchmarks."""

from typing import Any

import torch

from tileloom.engine.batching import Capacity
from tileloom.generate.profile import Profile
from tileloom.generate.unmasking import Feeds
from tileloom.maps import Array
from tileloom_models.checkpoints import Checkpoint, restore_generator
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.maskgit.network import MaskGIT


class EagerNetwork:
    def __init__(self, network: Any) -> None:
        """`network` is a MaskGIT in evaluation mode, compiled or not."""
        self.network = network
        self.place = next(network.parameters()).device
        self.device = self.place.type
        self.capacity = Capacity(1, 2**12 if self.device == "cpu" else 2**17)

    @torch.no_grad()
    def forward(self, feeds: Feeds) -> Array:
        return self.network({name: torch.tensor(rows, device=self.place) for name, rows in feeds.items()}).cpu().numpy()

    forward_alone = forward

    @torch.no_grad()
    def encode_style(self, tokens: Array, needed: bool = True) -> Array:
        return self.network.style(torch.tensor(tokens, device=self.place).long()).cpu().numpy()


def restore(checkpoint: Checkpoint) -> tuple[MaskGIT, Profile]:
    return restore_generator(checkpoint, MaskGIT, NetworkConfig)
