"""The Tiled extension: where it goes, and its example project."""

import os
import sys
from pathlib import Path

EXTENSION = Path(__file__).with_name("extension")


def extensions_folder() -> Path:
    """Where Tiled looks for this user's extensions."""
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Tiled/extensions")
    if sys.platform == "darwin":
        return Path.home() / "Library/Preferences/Tiled/extensions"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "tiled/extensions")
