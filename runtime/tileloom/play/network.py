"""What the decoding loop needs of a network, and the exported model that provides it."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from tileloom.engine.model import Model
from tileloom.maps import Array


def cache_names(layers: int) -> list[str]:
    return [f"{part}.{layer}" for layer in range(layers) for part in ("keys", "values")]


class Network(Protocol):
    device: str
    context: int  # how many frames the window holds
    empty_cache: dict[str, Array]  # by input name, each [1, heads, 0, head width]

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        """The logits at `positions`, then the cache with those positions added."""

    def encode(self, pixels: Array) -> Array:
        """uint8 [batch, height, width, 3] -> tokens [batch, tokens]"""

    def decode(self, tokens: Array) -> Array:
        """Tokens [batch, tokens] -> colours from 0 to 1, [batch, height, width, 3]"""


class OnnxNetwork:
    def __init__(self, model: Model) -> None:
        self.model, self.device, self.run = model, model.device, model.run
        self.context = int(model.inputs["frames"][1])
        self.empty_cache = {
            name: np.zeros((1, int(model.inputs[name][1]), 0, int(model.inputs[name][3])), np.float32)
            for name in cache_names(sum(name.startswith("keys.") for name in model.inputs))
        }

    def encode(self, pixels: Array) -> Array:
        return self.model.part("encoder").run({"pixels": pixels})[0]

    def decode(self, tokens: Array) -> Array:
        return self.model.part("decoder").run({"tokens": tokens})[0]
