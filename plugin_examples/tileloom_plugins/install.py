"""Copying an editor's plugin to where the editor looks for it, without losing a file that the user changed."""

import hashlib
import json
import os
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from tileloom import __version__
from tileloom.errors import FileError
from tileloom.files import read_bytes, write_bytes, write_text

# What belongs to one machine stays out of version control. The plugins read the interpreter from the receipt, as
# JSON, so that no path is ever pasted into code.
RECEIPT = "local/installed.json"
IGNORE = {".gitignore": b"/local/\n"}


def files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): read_bytes(path) for path in paths}


def install(source: Path, target: Path, python: str | None = None, force: bool = False) -> list[Path]:
    """Copy the plugin in `source` to `target`. With `force`, changed files are set aside, and their copies returned."""
    python = os.path.abspath(python or sys.executable)  # not resolved: a virtual environment's python is a link
    if not os.path.isfile(python):
        raise FileError(f"there is no interpreter at {python}; give the path of a Python that has Tileloom installed")
    files, before = files_in(source) | IGNORE, _installed_digests(target)
    present = {name: _digest(read_bytes(target / name)) for name in {*files, *before} if (target / name).exists()}
    digests = {name: _digest(data) for name, data in files.items()}
    changed = sorted(name for name, digest in present.items() if digest not in (digests.get(name), before.get(name)))
    if changed and not force:
        raise FileError(
            f"{target / changed[0]} differs from the file that was installed; "
            "add --force to replace it and keep yours as a .bak file"
        )
    backups = [_back_up(target / name) for name in changed]
    write_files(target, {name: data for name, data in files.items() if present.get(name) != digests[name]})
    for name in present.keys() - files.keys():  # an older version's scripts would still be loaded
        (target / name).unlink()
    write_text(target / RECEIPT, json.dumps({"python": python, "version": __version__, "files": digests}, indent=2))
    return backups


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_bytes(folder / name, data)


def _installed_digests(target: Path) -> dict[str, str]:
    """Without a readable receipt, every file that differs counts as the user's."""
    try:
        digests = json.loads(read_bytes(target / RECEIPT))["files"]
        return {name: digests[name] for name in files_in(target) if name in digests}
    except (FileError, ValueError, LookupError, TypeError):
        return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends on checkout


def _back_up(path: Path) -> Path:
    names = (path.with_name(f"{path.name}{f'.{number}' * bool(number)}.bak") for number in count())
    backup = next(name for name in names if not name.exists())
    write_bytes(backup, read_bytes(path))
    return backup
