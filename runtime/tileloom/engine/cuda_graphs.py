"""Replaying CUDA graphs, each of which needs a session of fixed shapes, and buffers that stay on the device."""

from collections import OrderedDict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from tileloom.engine.devices import session_options
from tileloom.engine.gpus import open_cuda
from tileloom.maps import Array

MAX_SHAPES = 12


class Replay:
    """For one set of input shapes."""

    def __init__(self, session: onnxruntime.InferenceSession, feeds: Mapping[str, Array]) -> None:
        self.session = session
        self.binding = session.io_binding()
        self.inputs = {name: onnxruntime.OrtValue.ortvalue_from_numpy(a, "cuda") for name, a in feeds.items()}
        for name, value in self.inputs.items():
            self.binding.bind_ortvalue_input(name, value)
        for output in session.get_outputs():
            self.binding.bind_output(output.name, "cuda")  # allocated by the first run, and kept

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        for name, array in feeds.items():
            self.inputs[name].update_inplace(array)
        self.session.run_with_iobinding(self.binding)
        return self.binding.copy_outputs_to_cpu()


class CudaGraphs:
    """Replays for the shapes used last."""

    def __init__(self, session: onnxruntime.InferenceSession, graph: bytes) -> None:
        self.inputs, self.graph = {spec.name: spec.shape for spec in session.get_inputs()}, graph
        self.replays: OrderedDict[tuple[tuple[int, ...], ...], Replay] = OrderedDict()
        self.thread = ThreadPoolExecutor(1)  # a CUDA graph belongs to one thread

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        return self.thread.submit(self._run, {name: np.ascontiguousarray(a) for name, a in feeds.items()}).result()

    def _run(self, feeds: Mapping[str, Array]) -> list[Array]:
        shapes = tuple(array.shape for array in feeds.values())
        if shapes not in self.replays:
            if len(self.replays) == MAX_SHAPES:
                self.replays.popitem(last=False)
            self.replays[shapes] = Replay(self._session_for(feeds), feeds)
        self.replays.move_to_end(shapes)
        return self.replays[shapes].run(feeds)

    def _session_for(self, feeds: Mapping[str, Array]) -> onnxruntime.InferenceSession:
        options = session_options(1)
        sizes = {
            axis: size
            for name, axes in self.inputs.items()
            for axis, size in zip(axes, feeds[name].shape, strict=True)
            if isinstance(axis, str)
        }
        for axis, size in sizes.items():
            options.add_free_dimension_override_by_name(axis, size)
        return open_cuda(self.graph, options, enable_cuda_graph=1)
