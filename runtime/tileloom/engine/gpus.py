"""The two ways to a GPU: CUDA for NVIDIA's, and WebGPU for any, over Vulkan, Direct3D or Metal."""

import ctypes
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import onnxruntime
from onnxruntime import InferenceSession, SessionOptions

from tileloom.errors import DeviceError

CUDA, WEBGPU = "CUDAExecutionProvider", "WebGpuExecutionProvider"


@dataclass(frozen=True)
class Gpu:
    title: str
    provider: str
    find: Callable[[], object]  # quickly raises a DeviceError if there is none
    open: Callable[[bytes, SessionOptions], InferenceSession]
    fix: str  # if it is found, and then does not start


def find_cuda() -> None:
    if CUDA not in onnxruntime.get_available_providers():
        raise DeviceError(wheel_clash() or "this onnxruntime was built without it")
    _need_library("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1", "no NVIDIA driver was found")


def open_cuda(graph: bytes, options: SessionOptions, **provider_options: Any) -> InferenceSession:
    find_cuda()
    _load_cuda_libraries()
    providers = [(CUDA, {"use_tf32": 0, "cudnn_conv_algo_search": "HEURISTIC", **provider_options})]
    return InferenceSession(graph, options, providers=providers, enable_fallback=False)


def find_webgpu() -> "onnxruntime.OrtEpDevice":
    """The provider offers a software adapter only if ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER is 1."""
    _register_webgpu()
    devices = [device for device in onnxruntime.get_ep_devices() if device.ep_name == WEBGPU]
    if not devices:
        raise DeviceError("no graphics card was found")
    if sys.platform == "linux":
        _need_library("libvulkan.so.1", "it needs Vulkan; install libvulkan1 and your card's Vulkan driver")
    return devices[0]


def open_webgpu(graph: bytes, options: SessionOptions) -> InferenceSession:
    # It picks the fastest adapter itself. Its enableInt64 stays off: that sends shapes to the GPU, and waits for them.
    options.add_provider_for_devices([find_webgpu()], {})
    return InferenceSession(graph, options, enable_fallback=False)


GPUS = {  # the best first
    "cuda": Gpu("CUDA", CUDA, find_cuda, open_cuda, "install Tileloom's `cuda` extra and an NVIDIA driver for CUDA 13"),
    "webgpu": Gpu("WebGPU", WEBGPU, find_webgpu, open_webgpu, "update the graphics driver"),
}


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


def _need_library(name: str, if_missing: str) -> None:
    try:
        ctypes.CDLL(name)
    except OSError:
        raise DeviceError(if_missing) from None


@cache
def _load_cuda_libraries() -> None:
    with redirect_stdout(io.StringIO()), suppress(OSError):  # it prints its failures, and stdout may be a protocol
        onnxruntime.preload_dlls()


@cache
def _register_webgpu() -> None:
    try:
        import onnxruntime_ep_webgpu
    except ImportError:
        raise DeviceError("onnxruntime-ep-webgpu is not installed; a Mac needs Apple silicon and macOS 14") from None
    onnxruntime.register_execution_provider_library("tileloom-webgpu", onnxruntime_ep_webgpu.get_library_path())
