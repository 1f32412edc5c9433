"""The files that one command will write, each checked before the work starts."""

import os
from collections.abc import Iterable
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import PathLike, check_writable, same_file


class Outputs:
    """No two outputs are one file, each can be written, and none takes the place of an input, even with `force`."""

    def __init__(self, inputs: Iterable[PathLike] = (), force: bool = False) -> None:
        self.force = force
        self._inputs = [Path(path) for path in inputs]
        self._planned: set[str] = set()

    def add(self, path: PathLike) -> None:
        """A file that replaces an earlier one of its name, as the one that `-o` names does."""
        if os.path.exists(path) and any(same_file(path, other) for other in self._inputs):
            raise FileError(f"writing {path} would overwrite the input; choose another name for the output")
        self.add_in_place(path)

    def add_new(self, path: PathLike) -> None:
        """A file that must not be there yet."""
        self.add(path)
        if os.path.exists(path):
            self.refuse_unless_forced(f"{path} already exists, and may hold your work")

    def add_beside(self, path: PathLike, owner: PathLike) -> None:
        """A file that belongs to `owner`, and so is replaced only along with it."""
        if os.path.exists(owner):
            self.add(path)
        else:
            self.add_new(path)

    def add_in_place(self, path: PathLike) -> None:
        """An input that is written back with all else that it holds."""
        check_writable(path)
        place = os.path.normcase(os.path.realpath(path))
        if place in self._planned:
            raise FileError(f"two outputs would both be written to {path}; give each its own name")
        self._planned.add(place)

    def refuse_unless_forced(self, loss: str) -> None:
        if not self.force:
            raise FileError(f"{loss}; choose another name, or replace it with --force (force=True)")
