"""The image files of tilesets. One that is missing or unreadable is no error, since a map can do without it."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ["PNG", "JPEG", "BMP", "GIF", "WEBP"]
MAX_IMAGE_PIXELS = 8192**2

Version = tuple[int, int]  # when a file was changed, and its size


def load_image(path: Path) -> "Image | None":
    version = _version(path)
    return _load_image(path, version) if version else None


def image_size(path: Path) -> tuple[int, int] | None:
    from PIL import Image

    if not _version(path):
        return None
    try:
        with Image.open(path, formats=FORMATS) as image:
            return image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def image_digest(path: Path) -> str:
    version = _version(path)
    return _digest(path, version) if version else ""


def _version(path: Path) -> Version | None:
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
    except OSError:
        return None


@lru_cache(4)
def _load_image(path: Path, version: Version) -> "Image | None":
    from PIL import Image

    try:
        with Image.open(path, formats=FORMATS) as image:
            return image.convert("RGBA") if image.width * image.height <= MAX_IMAGE_PIXELS else None
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


@lru_cache(4096)
def _digest(path: Path, version: Version) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
