"""Opening an onnxruntime session on the device that was asked for, and knowing which one it really got."""

import ctypes
import io
import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from tileloom.errors import DeviceError, unknown

DEVICES = ("auto", "cpu", "cuda")
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
FATAL_ONLY = 4
TRIAL_SIZE = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(graph: bytes, device: str, threads: int) -> onnxruntime.InferenceSession:
    """`cuda` raises a DeviceError where `auto` would use the CPU."""
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    if device != "cpu":
        try:
            return open_cuda_session(graph)
        except DeviceError:
            if device == "cuda":
                raise
    return onnxruntime.InferenceSession(graph, _options(threads), providers=[CPU], enable_fallback=False)


def open_cuda_session(
    graph: bytes, axes: Mapping[str, int] | None = None, **provider_options: Any
) -> onnxruntime.InferenceSession:
    """`axes` fixes free axes by name."""
    _prepare_cuda()
    options = _options(1)
    for axis, size in (axes or {}).items():
        options.add_free_dimension_override_by_name(axis, size)
    fix = "install Tileloom's `cuda` extra and an NVIDIA driver for CUDA 13, or use --device cpu"
    providers = [(CUDA, {"use_tf32": 0, "cudnn_conv_algo_search": "HEURISTIC", **provider_options})]
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=False)
        # The GPU wheel runs on the CPU, without raising, when its CUDA libraries do not load.
        if CUDA not in session.get_providers():
            raise DeviceError(f"CUDA's libraries did not load; {fix}")
        if axes is None:  # cuDNN loads, and a card too old for the kernels shows, only in the first pass
            session.run(None, {spec.name: _zeros(spec) for spec in session.get_inputs()})
    except (RuntimeError, errors.Fail, errors.NotImplemented, errors.RuntimeException, errors.EPFail) as error:
        reason = str(error).strip().splitlines()[0].rpartition("Status Message: ")[2][:200]
        raise DeviceError(f"CUDA did not start ({reason}); {fix}") from None
    return session


def wheel_clash() -> str | None:
    """What to do, if several onnxruntime wheels are installed over each other."""
    from importlib.metadata import packages_distributions

    wheels = sorted(set(packages_distributions().get("onnxruntime", [])))
    if len(wheels) < 2:
        return None
    return (
        f"{' and '.join(wheels)} are installed over each other;"
        f" run `pip uninstall -y {' '.join(wheels)}`, then install just one of them"
    )


def _zeros(spec: onnxruntime.NodeArg) -> np.ndarray:
    kind = spec.type.removeprefix("tensor(").removesuffix(")")
    shape = [size if isinstance(size, int) else TRIAL_SIZE for size in spec.shape]
    return np.zeros(shape, "float32" if kind == "float" else kind)


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.force_spinning_stop", "1")  # an idle editor stays idle
    return options


@cache
def _prepare_cuda() -> None:
    if CUDA not in onnxruntime.get_available_providers():
        fix = wheel_clash() or "replace it with onnxruntime-gpu, or use --device cpu"
        raise DeviceError(f"this onnxruntime was built without CUDA; {fix}")
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise DeviceError("no NVIDIA driver was found; install one for CUDA 13, or use --device cpu") from None
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    with redirect_stdout(io.StringIO()), suppress(OSError):  # it prints its failures, and stdout may be a protocol
        onnxruntime.preload_dlls()
