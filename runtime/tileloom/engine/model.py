"""An exported model, open on a device."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path

from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from tileloom.engine.devices import CUDA, cores, open_session
from tileloom.engine.manifest import find_model, from_metadata, is_layered, part_path
from tileloom.errors import ModelError, RequestError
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
        self._graph = graph = read_bytes(self.path)
        try:
            self._session = open_session(graph, device, threads or cores())
        except UNREADABLE:
            raise ModelError(
                f"{self.path} is not an ONNX model that onnxruntime can load; if it was cut short, copy it again"
            ) from None
        self.manifest = from_metadata(self._session.get_modelmeta().custom_metadata_map, self.path, kind)
        self.provider: str = self._session.get_providers()[0]
        self.device = "cuda" if self.provider == CUDA else "cpu"
        self.inputs: dict[str, list[int | str]] = {spec.name: spec.shape for spec in self._session.get_inputs()}
        self.outputs: dict[str, list[int | str]] = {spec.name: spec.shape for spec in self._session.get_outputs()}
        self._parts: dict[str, Model] = {}
        self._buffers = None
        if self.device == "cuda" and not is_layered(self.manifest):  # whose inputs have a new shape in every pass
            from tileloom.engine.buffers import DeviceBuffers

            self._buffers = DeviceBuffers(self._session, graph, cuda_graphs)

    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        """The graph's outputs, in order. Feeds that the graph has no input for are left out."""
        try:
            feeds = {name: feeds[name] for name in self.inputs}
            return self._buffers.run(feeds) if self._buffers else self._session.run(None, feeds)
        except (KeyError, ort_errors.InvalidArgument, ort_errors.Fail, ort_errors.RuntimeException) as error:
            reason = str(error).rpartition("Status Message: ")[2]
            raise ModelError(
                f"{self.path} failed to run ({reason:.200}); if its manifest was changed, export it again"
            ) from None

    def on_one_thread(self) -> "Model":
        """A twin on the CPU whose passes each stay on the calling thread. The file is not read again."""
        twin = copy.copy(self)
        twin._session = open_session(self._graph, "cpu", 1)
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
