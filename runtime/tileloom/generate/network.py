"""What the unmasking loop needs of a network, and the exported model that provides it."""

from functools import cached_property
from typing import Protocol

from tileloom.engine.devices import cores
from tileloom.engine.model import Model
from tileloom.files import PathLike
from tileloom.generate.batching import Capacity
from tileloom.generate.profile import KIND
from tileloom.generate.unmasking import Feeds
from tileloom.maps import Array

CPU_CELLS = 700  # more than this a pass falls out of the cache
GPU_CELLS = 2**16


class Network(Protocol):
    device: str
    capacity: Capacity

    def forward(self, feeds: Feeds) -> Array:
        """Logits [batch, height, width, tiles]. `capacity.workers` threads call this at once."""

    def forward_alone(self, feeds: Feeds) -> Array:
        """The same, when no other pass is running."""

    def encode_style(self, tokens: Array, needed: bool) -> Array | None:
        """Codes [batch, style slots]. Without an encoder, None; or an error, if they are `needed`."""


class OnnxNetwork:
    def __init__(self, model: PathLike, device: str, threads: int | None, cuda_graphs: bool) -> None:
        self.threads = cores() if threads is None else threads
        self.model = Model(model, KIND, device, min(self.threads, 1), cuda_graphs)
        self.device = self.model.device
        self.capacity = Capacity(1, GPU_CELLS) if self.device == "cuda" else Capacity(self.threads, CPU_CELLS)

    def forward(self, feeds: Feeds) -> Array:
        return self.model.run(feeds)[0]

    def forward_alone(self, feeds: Feeds) -> Array:
        return self._wide.run(feeds)[0]

    def encode_style(self, tokens: Array, needed: bool) -> Array | None:
        if "style" not in self.model.inputs or not (needed or self.model.has_part("style")):
            return None
        return self.model.part("style").run({"tokens": tokens})[0]

    @cached_property
    def _wide(self) -> Model:
        if self.device == "cuda" or self.threads == 1:
            return self.model
        return Model(self.model.path, KIND, "cpu", self.threads)
