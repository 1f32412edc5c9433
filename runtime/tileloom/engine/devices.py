"""Opening an onnxruntime session on the device that was asked for, and knowing which one it really got."""

import os
import re
import threading
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from tileloom.engine.gpus import GPUS, Gpu
from tileloom.errors import DeviceError, unknown
from tileloom.maps import Array

DEVICES = ("auto", "cpu", "gpu", *GPUS)
CPU = "CPUExecutionProvider"
FATAL_ONLY = 4
BLANK_SIZE = 5
FAILURES = (RuntimeError, errors.Fail, errors.NotImplemented, errors.RuntimeException, errors.EPFail)
gpu_lock = threading.RLock()  # all WebGPU sessions write to one queue of commands


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(graph: bytes, device: str, threads: int) -> onnxruntime.InferenceSession:
    """`auto` opens on the CPU, where all work starts. A GPU that cannot be used raises a DeviceError."""
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    if device in ("auto", "cpu"):
        return onnxruntime.InferenceSession(graph, session_options(threads), providers=[CPU], enable_fallback=False)
    reasons = []
    for gpu in GPUS.values() if device == "gpu" else [GPUS[device]]:
        try:
            return _open_on_gpu(graph, gpu)
        except DeviceError as error:
            reasons.append(f"{gpu.title}: {error}")
    raise DeviceError(f"the GPU cannot be used. {'. '.join(reasons)}. Or use --device cpu")


def may_have_gpu() -> bool:
    """A quick look, which starts no GPU."""
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    for gpu in GPUS.values():
        with suppress(DeviceError, *FAILURES), gpu_lock:
            gpu.find()
            return True
    return False


def device_of(session: onnxruntime.InferenceSession) -> str:
    return next((name for name, gpu in GPUS.items() if gpu.provider in session.get_providers()), "cpu")


def session_options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.force_spinning_stop", "1")  # an idle editor stays idle
    return options


def blank_feeds(session: onnxruntime.InferenceSession, sizes: Mapping[str, int]) -> dict[str, Array]:
    """Zeros for every input. `sizes` names free axes, and the others are short."""
    feeds = {}
    for spec in session.get_inputs():
        kind = spec.type.removeprefix("tensor(").removesuffix(")")
        shape = [axis if isinstance(axis, int) else sizes.get(axis, BLANK_SIZE) for axis in spec.shape]
        feeds[spec.name] = np.zeros(shape, "float32" if kind == "float" else kind)
    return feeds


def reason_of(error: Exception) -> str:
    """onnxruntime's message on one line, without the place in its source."""
    reason = re.split(r"Status Message: |was false\. ", str(error))[-1]
    return " ".join(reason.split())[:200]


def _open_on_gpu(graph: bytes, gpu: Gpu) -> onnxruntime.InferenceSession:
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    try:
        with gpu_lock:
            session = gpu.open(graph, session_options(1))
            # onnxruntime runs on the CPU, without raising, when a provider's libraries do not load.
            if gpu.provider not in session.get_providers():
                raise DeviceError(f"its libraries did not load; {gpu.fix}")
            session.run(None, blank_feeds(session, {}))  # some libraries and kernels only load in the first pass
    except FAILURES as error:
        if "requires f16" in str(error):
            raise DeviceError("this GPU has no 16-bit floats; export the model without --half") from None
        raise DeviceError(f"it did not start ({reason_of(error)}); {gpu.fix}") from None
    return session
