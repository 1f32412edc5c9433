"""A PyTorch world model behind the runtime's decoding loop."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from tileloom.engine.manifest import reading
from tileloom.maps import Array
from tileloom.play.game import Game
from tileloom.play.network import cache_names
from tileloom_models.checkpoints import Checkpoint
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.network import WorldNetwork


def restore(checkpoint: Checkpoint) -> WorldNetwork:
    with reading(checkpoint.path):
        network = WorldNetwork(WorldConfig(**checkpoint.manifest["network"]), Game.from_manifest(checkpoint.manifest))
    checkpoint.load_into(network)
    return network.eval()


class EagerNetwork:
    def __init__(self, network: WorldNetwork) -> None:
        config = network.config
        self.network, self.context, self.device = network, config.context, str(network.head.weight.device)
        empty = np.zeros((1, config.heads, 0, config.width // config.heads), np.float32)
        self.empty_cache = dict.fromkeys(cache_names(config.layers), empty)

    @torch.inference_mode()
    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        return [out.cpu().numpy() for out in self.network({name: self._tensor(a) for name, a in feeds.items()})]

    @torch.inference_mode()
    def encode(self, pixels: Array) -> Array:
        assert self.network.tokenizer
        return self.network.tokenizer.encode(self._tensor(pixels)).cpu().numpy()

    @torch.inference_mode()
    def decode(self, tokens: Array) -> Array:
        assert self.network.tokenizer
        return self.network.tokenizer.decode(self._tensor(tokens)).cpu().numpy()

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)
