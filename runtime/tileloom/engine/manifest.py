"""The JSON that a model file or a checkpoint carries in its metadata."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tileloom.errors import ModelError, RequestError
from tileloom.files import PathLike
from tileloom.maps.stacks import change_paths, relative_path, resolved_path

FORMAT_VERSION = 2  # that of layered models
ONE_LAYER_FORMAT = 1  # the others keep it, so that older versions of Tileloom still open them
KEY = "tileloom"
BUNDLED = Path(__file__).parents[1] / "bundled"
PARTS = ("style", "encoder", "decoder")  # the graphs that may lie beside a model
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, RequestError)
Manifest = dict[str, Any]  # "format" and "kind", then whatever that kind of model needs


def is_layered(manifest: Manifest) -> bool:
    tileset = manifest.get("tileset")
    return isinstance(tileset, dict) and "stacks" in tileset


def to_metadata(manifest: Manifest, path: PathLike) -> dict[str, str]:
    """For the file `path`. It names the game's tilesets from its own folder, so that the two can move together."""
    version = ONE_LAYER_FORMAT
    if is_layered(manifest):
        version, folder = FORMAT_VERSION, _real_folder(path)
        manifest = _with_paths(manifest, lambda file: relative_path(file, folder))
    return {KEY: json.dumps({**manifest, "format": version}, separators=(",", ":"))}


def from_metadata(metadata: Mapping[str, str], path: PathLike, kind: str | None = None) -> Manifest:
    if KEY not in metadata:
        raise ModelError(f"{path} was not made by Tileloom: it has no manifest; see `tileloom export --help`")
    with reading(path):
        manifest = json.loads(metadata[KEY])
        if manifest["format"] > FORMAT_VERSION:
            raise ModelError(
                f"{path} has format {manifest['format']}, and this Tileloom reads up to {FORMAT_VERSION};"
                " upgrade Tileloom"
            )
        parts = manifest.get("parts", [])
        if not isinstance(manifest["kind"], str) or not isinstance(parts, list):
            raise TypeError("its kind must be text, and its parts a list")
        if manifest["kind"] != (kind or manifest["kind"]):
            raise ModelError(f"{path} is a {manifest['kind']} model; this needs a {kind} model")
        if is_layered(manifest):
            folder = _real_folder(path)
            manifest = _with_paths(manifest, lambda file: resolved_path(file, folder))
    return manifest


def _real_folder(path: PathLike) -> Path:
    return Path(os.path.realpath(path)).parent


def _with_paths(manifest: Manifest, change: Callable[[str], str]) -> Manifest:
    stacks = manifest["tileset"]["stacks"]
    changed = {key: change_paths(stacks[key], change) for key in ("tilesets", "project")}
    return manifest | {"tileset": manifest["tileset"] | {"stacks": stacks | changed}}


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Report a manifest that lacks a field, or has one of the wrong type, as damaged."""
    try:
        yield
    except DAMAGE as error:
        raise ModelError(f"the manifest of {path} is damaged ({error!r:.200}); make the file again") from None


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.onnx") if "." not in path.stem)


def find_model(model: PathLike) -> Path:
    """The file for a bundled name or a path."""
    if model in bundled_names():
        return BUNDLED / f"{model}.onnx"
    path = Path(model)
    if os.path.isdir(path) or path.suffix == ".safetensors":
        raise ModelError(f"{path} is not an exported model; make one with `tileloom export {path} -o NAME.onnx`")
    if not os.path.isfile(path):
        raise ModelError(f"there is no model {path}; give an .onnx file or one of {', '.join(bundled_names())}")
    return path


def part_path(model: Path, part: str) -> Path:
    """Where the sibling graph `part` of a model file lies."""
    return model.with_name(f"{model.stem}.{part}.onnx")
