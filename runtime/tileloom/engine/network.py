"""What the unmasking loop needs of a network, and the exported model that provides it."""

from functools import cached_property
from typing import Protocol

import numpy as np

from tileloom.engine.batching import Capacity, Feeds
from tileloom.engine.devices import cores
from tileloom.engine.model import Model
from tileloom.files import PathLike
from tileloom.maps import Array

CPU_CELLS = 700  # more than this a pass falls out of the cache
GPU_CELLS = 2**16
THREADS_A_PASS = 4  # its matrices are too small for more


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
    """On the CPU, a lone pass is split over the cores, while a batch runs one pass a core, which is faster."""

    def __init__(self, model: PathLike, device: str, threads: int | None, cuda_graphs: bool) -> None:
        self.threads = cores() if threads is None else threads
        self.model = Model(model, "generator", device, min(self.threads, THREADS_A_PASS), cuda_graphs)
        self.device = self.model.device
        self.capacity = Capacity(1, GPU_CELLS) if self.device == "cuda" else Capacity(self.threads, CPU_CELLS)

    def forward(self, feeds: Feeds) -> Array:
        if self.device == "cpu":
            return self._single_threaded.run(feeds)[0]
        # Maps leave a batch one by one. Padding to a power of two keeps the shapes, and so the buffers, few.
        rows = len(feeds["tokens"])
        padded = np.arange(1 << (rows - 1).bit_length()) % rows
        return self.model.run({name: values[padded] for name, values in feeds.items()})[0][:rows]

    def forward_alone(self, feeds: Feeds) -> Array:
        return self.model.run(feeds)[0]

    def encode_style(self, tokens: Array, needed: bool) -> Array | None:
        if "style" not in self.model.inputs or not (needed or self.model.has_part("style")):
            return None
        return self.model.part("style").run({"tokens": tokens})[0]

    @cached_property
    def _single_threaded(self) -> Model:
        return self.model if self.threads == 1 else self.model.on_one_thread()
