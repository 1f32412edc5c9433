"""Finding a model's tilesets again, by their art, when the model or the game has moved."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tileloom.errors import FileError
from tileloom.formats.layered import EditorTile, LayeredMap
from tileloom.formats.stacks.looks import look_of
from tileloom.maps.stacks import NO_PICTURE, Part, Setup, Stacks, paths_in
from tileloom.maps.tileset import TileSet

SAMPLE = 16  # tiles that must look the same for two tilesets to be one


def missing_file(setup: Setup) -> str | None:
    return next((path for path in paths_in(setup) if not os.path.exists(path)), None)


def check_present(setup: Setup) -> None:
    if path := missing_file(setup):
        raise FileError(
            f"the maps need {path}, which is missing; put it back, or give one of the game's maps with --like"
        )


def with_tilesets_found(tileset: TileSet, found: LayeredMap) -> TileSet:
    """A missing tileset gives way to the map's with the same art. Other missing files are sought along that move."""
    stacks = tileset.stacks
    if stacks is None:
        return tileset
    tilesets = list(stacks.tilesets)
    moves: dict[Path, Path] = {}
    for index, setup in enumerate(stacks.tilesets):
        if any(not os.path.exists(path) for path in _paths(stacks)[index]):
            twin = twin_in(found, stacks, index)
            if twin is not None:
                tilesets[index] = found.content.tilesets[twin]
                moves.update(map(_move, paths_in(setup), paths_in(tilesets[index])))
    if not moves:
        return tileset

    def follow(path: str) -> str:
        moved = (new / Path(path).relative_to(old) for old, new in moves.items() if Path(path).is_relative_to(old))
        return path if os.path.exists(path) else next((file.as_posix() for file in moved if file.exists()), path)

    stacks = replace(stacks, tilesets=tuple(tilesets)).with_paths(follow)
    if missing_file(stacks.project.blank):
        stacks = replace(stacks, project=replace(stacks.project, blank=found.blank()))
    return replace(tileset, stacks=stacks)


def twin_in(found: LayeredMap, stacks: Stacks, tileset: int) -> int | None:
    """The place among the map's tilesets of one that has the same art under the same numbers."""
    parts = [part for part in stacks.parts if part.tileset == tileset and part.picture != NO_PICTURE]
    sample = parts[:: 1 + len(parts) // SAMPLE]
    for place in range(len(found.content.tilesets)):
        if sample and all(looks_like(found, place, stacks, part) for part in sample):
            return place
    return None


def looks_like(found: LayeredMap, tileset: int, stacks: Stacks, part: Part) -> bool:
    """Whether the tile with the part's number, in one of the map's tilesets, has the part's art."""
    tile = EditorTile(tileset, part.number, part.flips)
    with suppress(FileError):  # it may have no such tile
        picture = look_of(tile, found.facts(tile), found.cell_size)
        return picture is not None and stacks.picture_ids.get(picture.digest) == part.picture
    return False


@lru_cache(1)
def _paths(stacks: Stacks) -> list[list[str]]:
    return [paths_in(setup) for setup in stacks.tilesets]


def _move(before: str, after: str) -> tuple[Path, Path]:
    """The outermost folder that has moved, and where it is now."""
    old, new = Path(before).parent, Path(after).parent
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new
