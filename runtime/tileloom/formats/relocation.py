"""Keeping an editor's relative paths right when its file is saved in another folder."""

import os
import re
from pathlib import Path

# A URL, a Windows drive or share, or one of Qt's built-in files.
NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|:/|[/\\]")


def relocated(reference: str, origin: Path, target: Path) -> str:
    """`reference`, which is relative to the file `origin`, as seen from the file `target`."""
    old, new = (os.path.realpath(path.parent) for path in (origin, target))
    if old == new or not reference or NOT_RELATIVE.match(reference):
        return reference
    try:
        return Path(os.path.relpath(Path(old, reference), new)).as_posix()
    except ValueError:  # another drive
        return Path(old, reference).as_posix()
