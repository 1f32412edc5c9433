"""Checkpoints: safetensors files with the model's manifest in their metadata. No pickle is ever loaded."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tileloom.engine.manifest import Manifest, from_metadata, reading, to_metadata
from tileloom.errors import ModelError
from tileloom.files import PathLike, write_bytes
from tileloom.generate.profile import Profile

if TYPE_CHECKING:  # a dry run reads a manifest without PyTorch
    from torch import Tensor, nn

BEST, LAST = "best.safetensors", "last.safetensors"
MAX_SETTING = 1024  # of a network, unless its weights are that large too
MAX_REACH = 16
C = TypeVar("C")
N = TypeVar("N", bound="nn.Module")


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    manifest: Manifest
    tensors: dict[str, "Tensor"]

    def load_into(self, network: "nn.Module", prefix: str = "") -> None:
        try:
            network.load_state_dict(self.under(prefix))
        except RuntimeError:
            raise ModelError(
                f"the weights in {self.path} do not fit this network; use its own preset and tiles"
            ) from None

    def under(self, prefix: str) -> dict[str, "Tensor"]:
        return {name.removeprefix(prefix): tensor for name, tensor in self.tensors.items() if name.startswith(prefix)}


def save_checkpoint(path: PathLike, tensors: Mapping[str, "Tensor"], manifest: Manifest) -> None:
    from safetensors.torch import save

    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_bytes(path, save(on_cpu, to_metadata(manifest, path)))


def load_checkpoint(source: PathLike, kind: str | None = None) -> Checkpoint:
    """`source` is a checkpoint file, or a run's folder for its best one."""
    with _opened(source, "pt") as (path, file):
        manifest = from_metadata(file.metadata() or {}, path, kind)
        checkpoint = Checkpoint(path, manifest, {name: file.get_tensor(name).clone() for name in file.keys()})  # noqa: SIM118
    if manifest["kind"] in ("generator", "world"):
        with reading(path):
            _check_network(checkpoint)
    return checkpoint


def restore_generator(
    checkpoint: Checkpoint, network_type: Callable[[C, Profile], N], config_type: type[C]
) -> tuple[N, Profile]:
    """Its network, in evaluation mode."""
    with reading(checkpoint.path):
        profile = Profile.from_manifest(checkpoint.manifest)
        network = network_type(config_type(**checkpoint.manifest["network"]), profile)
    checkpoint.load_into(network)
    return network.eval(), profile


def read_manifest(source: PathLike, kind: str | None = None) -> Checkpoint:
    """The same without the weights."""
    with _opened(source, "numpy") as (path, file):
        return Checkpoint(path, from_metadata(file.metadata() or {}, path, kind), {})


@contextmanager
def _opened(source: PathLike, framework: str) -> Iterator[tuple[Path, Any]]:
    from safetensors import SafetensorError, safe_open

    path = Path(source) / BEST if os.path.isdir(source) else Path(source)
    if not os.path.isfile(path):
        raise ModelError(f"there is no checkpoint {path}; give the folder that `tileloom train -o` wrote")
    try:
        with safe_open(path, framework) as file:
            yield path, file
    except (SafetensorError, OSError):
        raise ModelError(f"{path} is not a whole safetensors checkpoint; if it was cut short, copy it again") from None


def _check_network(checkpoint: Checkpoint) -> None:
    """The network is built before its weights are tried, so an absurd setting would take all the memory first."""
    longest = max((size for tensor in checkpoint.tensors.values() for size in tensor.shape), default=0)
    limits = {"reach": MAX_REACH, "heads": longest, "dropout": 1}
    limits |= dict.fromkeys(("layers", "coarse_layers"), len(checkpoint.tensors))
    network = checkpoint.manifest["network"]
    for name, value in network.items():
        if name == "modulation":
            continue
        is_number = type(value) is int or (name == "dropout" and type(value) is float)
        least = 0 if name in ("kernel", "dropout", "reach", "style_slots", "style_codes") else 1
        if not is_number or not least <= value <= limits.get(name, max(longest, MAX_SETTING)):
            raise ValueError(f"the network's {name} cannot be {value!r}")
    if "heads" in network and network["width"] % network["heads"]:
        raise ValueError("the network's heads do not divide its width")
