"""A program of the user's as the `accept` test."""

import os
import shlex
import subprocess
from collections.abc import Callable

from tileloom.errors import RequestError
from tileloom.generate.result import Map


def by_command(command: str) -> Callable[[Map], bool]:
    """The command runs without a shell, once a map. What it prints is dropped, since maps may be going to stdout."""

    def accept(result: Map) -> bool:
        try:
            words = command if os.name == "nt" else shlex.split(command)
            return subprocess.run(words, input=f"{result}\n".encode(), stdout=subprocess.DEVNULL).returncode == 0
        except (OSError, ValueError, IndexError) as error:
            raise RequestError(f"--accept cannot run {command!r}: {error}") from None

    return accept
