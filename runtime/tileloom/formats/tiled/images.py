"""The image files of tilesets. One that is missing or unreadable is no error, since a map can do without it."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ["PNG", "JPEG", "BMP", "GIF", "WEBP"]
MAX_IMAGE_PIXELS = 8192**2

Version = tuple[int, int]  # when a file was changed, and its size

_kept: dict[tuple[str, Version], "Image"] = {}  # from the one that was used longest ago


def load_image(path: Path) -> "Image | None":
    version = file_version(path)
    return _load_image(path, version) if version else None


def image_size(path: Path) -> tuple[int, int] | None:
    from PIL import Image

    if not file_version(path):
        return None
    try:
        with Image.open(path, formats=FORMATS) as image:
            return image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def image_digest(path: Path) -> str:
    version = file_version(path)
    return _digest(path, version) if version else ""


def file_version(path: Path) -> Version | None:
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
    except OSError:
        return None


def _load_image(path: Path, version: Version) -> "Image | None":
    """A game's maps share dozens of images, so the last ones are kept, up to a number of pixels."""
    key = os.path.realpath(path), version
    image = _kept.pop(key, None) or _decoded(path)
    if image:
        _kept[key] = image
    while sum(kept.width * kept.height for kept in _kept.values()) > MAX_IMAGE_PIXELS:
        del _kept[next(iter(_kept))]
    return image


def _decoded(path: Path) -> "Image | None":
    from PIL import Image

    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MAX_IMAGE_PIXELS:
                return None
            image.load()
            return image if image.mode == "RGBA" else image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


@lru_cache(4096)
def _digest(path: Path, version: Version) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
