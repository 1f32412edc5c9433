"""An exported model, open on a device."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path

from onnxruntime import InferenceSession
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from tileloom.engine.devices import FAILURES, cores, device_of, gpu_lock, open_session, reason_of
from tileloom.engine.manifest import find_model, from_metadata, is_layered, part_path
from tileloom.errors import DeviceError, ModelError, RequestError
from tileloom.files import PathLike, read_bytes
from tileloom.maps import Array

UNREADABLE = (
    ort_errors.Fail,
    ort_errors.InvalidArgument,
    ort_errors.InvalidGraph,
    ort_errors.InvalidProtobuf,
    ort_errors.NoModel,
    ort_errors.NotImplemented,
)


class Model:
    """A graph with its manifest. `run` may be called from several threads at once."""

    def __init__(
        self,
        model: PathLike,
        kind: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        cuda_graphs: bool = False,
    ) -> None:
        """`threads` is how many cores one `run` may use; the default is all of them."""
        if threads is not None and threads < 1:
            raise RequestError(f"threads must be 1 or more, not {threads}")
        self.path: Path = find_model(model)
        self.graph = read_bytes(self.path)
        try:
            session = open_session(self.graph, device, threads or cores())
        except UNREADABLE:
            raise ModelError(
                f"{self.path} is not an ONNX model that onnxruntime can load; if it was cut short, copy it again"
            ) from None
        self.manifest = from_metadata(session.get_modelmeta().custom_metadata_map, self.path, kind)
        self.inputs: dict[str, list[int | str]] = {spec.name: spec.shape for spec in session.get_inputs()}
        self.outputs: dict[str, list[int | str]] = {spec.name: spec.shape for spec in session.get_outputs()}
        self._parts: dict[str, Model] = {}
        self._cuda_graphs = cuda_graphs and not is_layered(self.manifest)  # whose shapes never repeat
        self._start(session)

    def _start(self, session: InferenceSession) -> None:
        self._session, self._replays = session, None
        self.device = device_of(session)
        self.provider: str = session.get_providers()[0]
        if self._cuda_graphs and self.device == "cuda":
            from tileloom.engine.cuda_graphs import CudaGraphs

            self._replays = CudaGraphs(session, self.graph)

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        """The graph's outputs, in order. Feeds that the graph has no input for are left out."""
        try:
            feeds = {name: feeds[name] for name in self.inputs}
            return self._session.run(None, feeds) if self.device == "cpu" else self._run_on_gpu(feeds)
        except (KeyError, ort_errors.InvalidArgument, ort_errors.Fail, ort_errors.RuntimeException) as error:
            raise ModelError(
                f"{self.path} failed to run ({reason_of(error)}); if its manifest was changed, export it again"
            ) from None

    def _run_on_gpu(self, feeds: Mapping[str, Array]) -> list[Array]:
        try:
            with gpu_lock:
                return self._replays.run(feeds) if self._replays else self._session.run(None, feeds)
        except FAILURES as error:
            raise DeviceError(f"the GPU failed ({reason_of(error)}); use --device cpu") from None

    def on(self, device: str) -> "Model":
        """A twin on that device, which uses one thread for a pass. The file is not read again."""
        twin = copy.copy(self)
        twin._start(open_session(self.graph, device, 1))
        return twin

    def has_part(self, name: str) -> bool:
        return name in self.manifest.get("parts", ()) and os.path.isfile(part_path(self.path, name))

    def part(self, name: str) -> "Model":
        """The sibling graph NAME.PART.onnx, on the CPU."""
        if name not in self._parts:
            path = part_path(self.path, name)
            if not self.has_part(name):
                raise ModelError(f"this needs {path}, which is exported with the model; keep the two together")
            part = Model(path, f"{name} part", "cpu", threads=1)
            if part.manifest.get("weights") != self.manifest.get("weights"):
                raise ModelError(f"{path} was exported from other weights than {self.path}; export them again")
            self._parts[name] = part
        return self._parts[name]
