"""Checkpoints: safetensors files with the model's manifest in their metadata. No pickle is ever loaded."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from tileloom.engine.manifest import Manifest, from_metadata, to_metadata
from tileloom.errors import ModelError
from tileloom.files import PathLike, write_bytes

BEST, LAST = "best.safetensors", "last.safetensors"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    manifest: Manifest
    tensors: dict[str, Tensor]

    def load_into(self, network: nn.Module, prefix: str = "") -> None:
        try:
            network.load_state_dict(self.under(prefix))
        except RuntimeError:
            raise ModelError(
                f"the weights in {self.path} do not fit this network; use its own preset and tiles"
            ) from None

    def under(self, prefix: str) -> dict[str, Tensor]:
        return {name.removeprefix(prefix): tensor for name, tensor in self.tensors.items() if name.startswith(prefix)}


def save_checkpoint(path: PathLike, tensors: Mapping[str, Tensor], manifest: Manifest) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_bytes(path, save(on_cpu, to_metadata(manifest)))


def load_checkpoint(source: PathLike, kind: str | None = None) -> Checkpoint:
    """`source` is a checkpoint file, or a run's folder for its best one."""
    path = Path(source) / BEST if Path(source).is_dir() else Path(source)
    if not path.is_file():
        raise ModelError(f"there is no checkpoint {path}; give the folder that `tileloom train -o` wrote")
    try:
        with safe_open(path, "pt") as file:
            manifest = from_metadata(file.metadata() or {}, path, kind)
            return Checkpoint(path, manifest, {name: file.get_tensor(name).clone() for name in file.keys()})  # noqa: SIM118
    except (SafetensorError, OSError):
        raise ModelError(f"{path} is not a whole safetensors checkpoint; if it was cut short, copy it again") from None
