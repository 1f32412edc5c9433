"""Tracing a module to ONNX, comparing the two, and writing a model's files."""

import hashlib
import logging
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tileloom.engine.devices import open_session
from tileloom.engine.manifest import Manifest, part_path, to_metadata
from tileloom.errors import FileError, ModelError
from tileloom.files import PathLike, replacing
from tileloom_exporter.integers import narrow_integers

OPSET, IR_VERSION = 20, 10
TOLERANCE, HALF_TOLERANCE = 1e-4, 0.1
Inputs = dict[str, Tensor]


def trace(
    module: nn.Module, example: Inputs, axes: Mapping[str, Mapping[int, str]], outputs: Sequence[str]
) -> onnx.ModelProto:
    """The graph of `module(example)`, with the example's keys as its inputs' names.

    `axes` names each input's free axes. Their sizes in the example must be above 1, or they freeze.
    """
    shapes = {name: dict(axes.get(name, {})) for name in example}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                module,
                (example, {}),  # a last dict would be taken for keywords
                input_names=list(example),
                output_names=list(outputs),
                dynamic_shapes=(shapes,),
                opset_version=OPSET,
                external_data=False,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().splitlines()[0]
        raise ModelError(f"PyTorch cannot export this module: {cause}") from error
    assert program is not None
    graph = program.model_proto
    narrow_integers(graph, OPSET)
    graph.ir_version = IR_VERSION
    _strip(graph)
    return graph


def to_half(graph: onnx.ModelProto) -> onnx.ModelProto:
    """The graph with 16-bit weights and arithmetic. Its inputs and outputs keep their types."""
    from onnxruntime.transformers.float16 import DEFAULT_OP_BLOCK_LIST, convert_float_to_float16
    from onnxruntime.transformers.onnx_model import OnnxModel

    kept = [*DEFAULT_OP_BLOCK_LIST, "ScatterElements"]  # onnxruntime cannot sum with it in 16 bits
    model = OnnxModel(convert_float_to_float16(graph, keep_io_types=True, op_block_list=kept))
    model.topological_sort(is_deterministic=True)
    _strip(model.model)
    return model.model


@torch.no_grad()
def compare(graph: onnx.ModelProto, module: nn.Module, cases: Iterable[Inputs], tolerance: float = TOLERANCE) -> float:
    """The largest difference between the graph's outputs and the module's. Past `tolerance`, it is an error."""
    session = open_session(graph.SerializeToString(), "cpu", threads=1)
    largest = 0.0
    for case in cases:
        expected = module(case)
        shape = "x".join(map(str, next(iter(case.values())).shape))
        try:
            actual = session.run(None, {spec.name: case[spec.name].numpy() for spec in session.get_inputs()})
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"the exported graph fails at size {shape}: {str(error).splitlines()[0]}") from None
        for ours, theirs in zip(actual, [expected] if isinstance(expected, Tensor) else expected, strict=True):
            difference = np.abs(ours - theirs.numpy()).max(initial=0) if ours.shape == theirs.shape else np.inf
            if not difference <= tolerance:
                raise ModelError(
                    f"the exported graph differs from PyTorch by {difference:.2g} at size {shape}, where {tolerance:g}"
                    " is allowed, so nothing was written; look for randomness, or for Python branches on tensors"
                )
            largest = max(largest, float(difference))
    return largest


def write_model(
    output: PathLike, graph: onnx.ModelProto, manifest: Manifest, parts: Mapping[str, onnx.ModelProto] | None = None
) -> None:
    """Write the model and its sibling graphs. None takes its place until all are written."""
    path, parts = Path(output), parts or {}
    if path.suffix.lower() != ".onnx":
        raise FileError(f"{path} must end in .onnx")
    weights = hashlib.sha256(b"".join(tensor.raw_data for tensor in graph.graph.initializer)).hexdigest()[:16]
    files = {path: (graph, manifest | {"parts": list(parts)})}
    files |= {part_path(path, name): (part, {"kind": f"{name} part"}) for name, part in parts.items()}
    with ExitStack() as stack:
        for target, (model, metadata) in files.items():
            onnx.helper.set_model_props(model, to_metadata(metadata | {"weights": weights}, target))
            stack.enter_context(replacing(target)).write_bytes(model.SerializeToString())


def _strip(model: onnx.ModelProto) -> None:
    """Drop the tracer's notes: they hold stack traces with the paths of the exporting machine."""
    graph = model.graph
    del graph.value_info[:]
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del item.metadata_props[:]
        item.ClearField("doc_string")
