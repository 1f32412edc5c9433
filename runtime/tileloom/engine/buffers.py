"""Running a CUDA session on inputs and outputs that stay allocated on the device."""

from collections import OrderedDict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from tileloom.engine.devices import open_cuda_session
from tileloom.maps import Array

MAX_SHAPES = 12


class Binding:
    """Device buffers for one set of input shapes."""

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


class DeviceBuffers:
    """Bindings for the shapes used last. With `graphs`, each has a session of its own that replays a CUDA graph."""

    def __init__(self, session: onnxruntime.InferenceSession, graph: bytes, graphs: bool) -> None:
        self.session, self.graph, self.graphs = session, graph, graphs
        self.bindings: OrderedDict[tuple[tuple[int, ...], ...], Binding] = OrderedDict()
        self.thread = ThreadPoolExecutor(1)  # buffers serve one pass at a time, and a CUDA graph one thread

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        return self.thread.submit(self._run, {name: np.ascontiguousarray(a) for name, a in feeds.items()}).result()

    def _run(self, feeds: Mapping[str, Array]) -> list[Array]:
        shapes = tuple(array.shape for array in feeds.values())
        if shapes not in self.bindings:
            if len(self.bindings) == MAX_SHAPES:
                self.bindings.popitem(last=False)
            self.bindings[shapes] = Binding(self._session_for(feeds), feeds)
        self.bindings.move_to_end(shapes)
        return self.bindings[shapes].run(feeds)

    def _session_for(self, feeds: Mapping[str, Array]) -> onnxruntime.InferenceSession:
        if not self.graphs:
            return self.session
        axes = {
            axis: size
            for spec in self.session.get_inputs()
            for axis, size in zip(spec.shape, feeds[spec.name].shape, strict=True)
            if isinstance(axis, str)
        }
        return open_cuda_session(self.graph, axes, enable_cuda_graph=1)
