"""What the tiles of a layered model are. Each is a stack: a cell's tiles on all layers."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps import Array

MAX_STACKS = 32_768
LOOK_SIDE = 4
LOOK_FEATURES = LOOK_SIDE * LOOK_SIDE * 3  # a stack's picture as 4x4 pixels of RGB
NO_PICTURE = -1
OPAQUE = b"\xff"
Setup = dict[str, Any]  # see formats/layered.py
Folder = str | os.PathLike[str]
FILE = "file:"  # starts each path in a Setup


class Picture(NamedTuple):
    digest: str  # the same for two that look the same
    pixels: Array  # RGBA [height, width, 4]. A tile with no art has a picture of its own, with no pixels.
    corner: tuple[int, int]  # x and y of its top left, from that of its cell
    covers: bool  # it is opaque, and fills its cell exactly
    fits: bool  # it fills its cell exactly, so one that covers hides it


class Part(NamedTuple):
    """One of the editor's tiles."""

    tileset: int  # a place in `Stacks.tilesets`
    number: str
    flips: str
    names: tuple[str, ...]  # that counts and bans may call it by
    picture: int  # a place in `Stacks.pictures`, the same for parts that look the same; NO_PICTURE if it is clear


class Placed(NamedTuple):
    part: int  # a place in `Stacks.parts`
    layer: str  # the name of the layer that it was on
    above: bool
    visible: bool = True  # False on a layer that is never shown, such as one for collision
    opacity: float = 1.0


@dataclass(frozen=True)
class Project:
    """What the maps of one game share."""

    editor: str = "tiled"  # the package in `tileloom.formats` that reads and writes them
    cell_size: tuple[int, int] = (16, 16)  # width and height in pixels
    isometric: bool = False
    blank: Setup = field(default_factory=dict)  # what a new map is made from
    layer_order: tuple[str, ...] = ()  # the names of all layers, in lower case, from the bottom up
    chosen_layers: tuple[str, ...] = ()  # as `--layer` gave them; with none, all layers are read


@dataclass(frozen=True, eq=False)
class Stacks:
    """Cells that look and act the same are one stack, which is written as its commonest form."""

    stacks: tuple[tuple[Placed, ...], ...]  # by tile id, each from the bottom up
    shown: tuple[tuple[int, ...], ...]  # by tile id: the pictures that can be seen of it, from the bottom up
    parts: tuple[Part, ...]
    tilesets: tuple[Setup, ...]
    looks: Array  # [stacks, LOOK_FEATURES], bytes
    pictures: tuple[Picture, ...] = ()
    project: Project = field(default_factory=Project)
    # By tile id, a code for the collision that tiles' own shapes give the cell. Cells that differ in it are different
    # stacks, so that each has that collision, and a cell under a large tile is drawn only beside that tile.
    overhangs: Mapping[int, int] = field(default_factory=dict)

    def named(self, name: str) -> Array:
        """For each stack, whether one of its parts has the name."""
        chosen = np.zeros(len(self.stacks), bool)
        chosen[self._by_name.get(name.casefold(), [])] = True
        return chosen

    def unknown_name(self, name: str) -> RequestError:
        """The error for a name that no part has."""
        named = [part.names for part in self.parts if part.names]
        example = f", as in {named[0][0]}" if named else ""
        others = list(dict.fromkeys(other for _, *rest in named for other in rest))[:12]
        or_other = f", or give a class or terrain, such as {', '.join(others)}" if others else ""
        return RequestError(f"unknown tile {name!r}; write TILESET:NUMBER{example}{or_other}")

    def relative_to(self, folder: Folder) -> "Stacks":
        """As a file in `folder` stores them: with no absolute path."""
        return self.with_paths(lambda path: relative_path(path, folder))

    def resolved_from(self, folder: Folder) -> "Stacks":
        """Undoes `relative_to`, for a file that was read from `folder`."""
        return self.with_paths(lambda path: resolved_path(path, folder))

    def with_paths(self, change: Callable[[str], str]) -> "Stacks":
        tilesets = tuple(change_paths(setup, change) for setup in self.tilesets)
        project = replace(self.project, blank=change_paths(self.project.blank, change))
        return replace(self, tilesets=tilesets, project=project)

    @cached_property
    def part_ids(self) -> dict[tuple[int, str, str], int]:
        return {(part.tileset, part.number, part.flips): index for index, part in enumerate(self.parts)}

    @cached_property
    def picture_ids(self) -> dict[str, int]:
        return {picture.digest: index for index, picture in enumerate(self.pictures)}

    @cached_property
    def tileset_ids(self) -> dict[str, int]:
        return {setup_key(setup): index for index, setup in enumerate(self.tilesets)}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, stack in enumerate(self.stacks):
            for name in {name.casefold() for placed in stack for name in self.parts[placed.part].names}:
                found.setdefault(name, []).append(index)
        return found


class Redrawn(NamedTuple):
    """A layered map to write. Its collision is that of its stacks in the `drawn` cells, and the source's elsewhere."""

    tiles: Array
    drawn: Array  # [height, width]


def setup_key(setup: Setup) -> str:
    return json.dumps(setup, sort_keys=True)


def relative_path(path: str, folder: Folder) -> str:
    if not os.path.isabs(path):
        return path
    try:
        return Path(os.path.relpath(path, os.path.realpath(folder))).as_posix()
    except ValueError:  # on another drive
        return Path(path).name


def resolved_path(path: str, folder: Folder) -> str:
    return Path(os.path.realpath(Path(folder, path))).as_posix()


def change_paths(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a Setup, or of a value in one."""
    if isinstance(value, dict):
        return {key: change_paths(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [change_paths(item, change) for item in value]
    if isinstance(value, str) and value.startswith(FILE):
        return FILE + change(value.removeprefix(FILE))
    return value


def paths_in(setup: Setup) -> list[str]:
    found = []

    def note(path: str) -> str:
        found.append(path)
        return path

    change_paths(setup, note)
    return found


def picture_of(digest: str, pixels: Array, corner: tuple[int, int], cell_size: tuple[int, int]) -> Picture:
    fits = pixels.shape[1::-1] == cell_size and corner == (0, 0)
    return Picture(digest, pixels, corner, fits and not pixels[..., 3].tobytes().strip(OPAQUE), fits)
