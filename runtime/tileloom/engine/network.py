"""What the unmasking loop needs of a network, and the exported model that provides it."""

import copy
from functools import cached_property
from typing import Protocol

import numpy as np

from tileloom.engine.batching import Capacity, Feeds
from tileloom.engine.devices import cores
from tileloom.engine.model import Model
from tileloom.errors import DeviceError
from tileloom.files import PathLike
from tileloom.maps import Array

CPU_CELLS = 700  # more than this a pass falls out of the cache
GPU_CELLS = 2**16
THREADS_A_PASS = 4  # its matrices are too small for more
LONG_WORK = 2**21  # cells times steps for each core: several times as long as the race for a GPU may last


class Network(Protocol):
    @property
    def device(self) -> str: ...

    @property
    def capacity(self) -> Capacity: ...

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
        self._may_move = device == "auto"

    @property
    def device(self) -> str:
        return self.model.device

    @property
    def capacity(self) -> Capacity:
        return Capacity(self.threads, CPU_CELLS) if self.device == "cpu" else Capacity(1, GPU_CELLS)

    def for_work(self, cells: int) -> "OnnxNetwork":
        """The network for a batch that asks about so many cells in all its steps. Only `auto` has a choice."""
        if self._may_move and cells >= LONG_WORK * self.threads:
            return self._fastest
        return self

    def forward(self, feeds: Feeds) -> Array:
        if self.device == "cpu":
            return self._single_threaded.run(feeds)[0]
        # Maps leave a batch one by one. Padding to a power of two keeps the shapes, and so the GPU's plans, few.
        rows, full = len(feeds["tokens"]), GPU_CELLS // feeds["tokens"][0].size
        padded = np.arange(min(1 << (rows - 1).bit_length(), max(rows, full))) % rows
        try:
            return self.model.run({name: values[padded] for name, values in feeds.items()})[0][:rows]
        except DeviceError:
            if not self._may_move:
                raise
            return self._single_threaded.run(feeds)[0]

    def forward_alone(self, feeds: Feeds) -> Array:
        return self.model.run(feeds)[0]

    def encode_style(self, tokens: Array, needed: bool) -> Array | None:
        if "style" not in self.model.inputs or not (needed or self.model.has_part("style")):
            return None
        return self.model.part("style").run({"tokens": tokens})[0]

    @cached_property
    def _single_threaded(self) -> Model:
        return self.model if self.threads == 1 and self.device == "cpu" else self.model.on("cpu")

    @cached_property
    def _fastest(self) -> "OnnxNetwork":
        from tileloom.engine.race import faster_gpu

        device = faster_gpu(self.model.graph, self.threads)
        if device is None:
            return self
        twin = copy.copy(self)
        try:
            twin.model = self.model.on(device)
        except DeviceError:
            return self
        return twin
