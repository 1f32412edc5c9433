"""Recorded play, and the one .npz layout that holds it. docs/reference/world-models.md describes the layout."""

import math
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError

import numpy as np

from tileloom.errors import FileError, RequestError
from tileloom.files import PathLike, replacing
from tileloom.maps import Array
from tileloom.maps.tileset import MAX_TILES

SUFFIX = ".npz"
ARRAYS = ("frames", "actions", "lengths", "action_names")
MAX_BYTES = 2 * 2**30  # of all the arrays together, unpacked
MAX_ACTIONS = 256
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, TokenError, RuntimeError)


@dataclass(frozen=True, eq=False)
class Episodes:
    """Episodes end to end. An episode has one action fewer than it has frames."""

    frames: Array = field(repr=False)  # tile ids [frames, height, width], or uint8 RGB [frames, height, width, 3]
    actions: Array = field(repr=False)  # indices [steps], or continuous [steps, numbers]
    lengths: Array = field(repr=False)  # the frames in each episode
    action_names: tuple[str, ...] = ()  # of each index, or of each number in a continuous action

    def __post_init__(self) -> None:
        self._check_frames()
        self._check_lengths()
        self._check_actions()

    @classmethod
    def of(cls, plays: Sequence[tuple[Sequence[Array], Sequence]], action_names: Sequence[str] = ()) -> "Episodes":
        """From each episode's frames and actions."""
        try:
            frames = np.array([frame for frames, _ in plays for frame in frames])
            actions = np.array([action for _, actions in plays for action in actions])
        except ValueError:
            raise RequestError("every frame must have the same size, and so must every action") from None
        for number, (seen, done) in enumerate(plays):
            if len(seen) != len(done) + 1:
                raise RequestError(f"episode {number} has {len(seen)} frames, so it needs {len(seen) - 1} actions")
        return cls(frames, actions, np.array([len(frames) for frames, _ in plays]), tuple(action_names))

    @property
    def pixels(self) -> bool:
        return self.frames.ndim == 4

    @property
    def continuous(self) -> bool:
        return self.actions.ndim == 2

    @property
    def names(self) -> tuple[str, ...]:
        """The actions' names; their numbers, if they were given none."""
        count = self.actions.shape[1] if self.continuous else int(self.actions.max()) + 1
        return self.action_names or tuple(map(str, range(count)))

    @property
    def form(self) -> str:
        """What episodes of one game have in common, in words."""
        height, width = self.frames.shape[1:3]
        actions = f"continuous actions of size {self.actions.shape[1]}" if self.continuous else "discrete actions"
        named = f" ({', '.join(self.action_names)})" if self.action_names else ""
        return f"frames of {width}x{height} {'pixels' if self.pixels else 'tiles'} and {actions}{named}"

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        """Each episode's frames and actions."""
        start = 0
        for index, length in enumerate(self.lengths.tolist()):
            yield self.frames[start : start + length], self.actions[start - index : start - index + length - 1]
            start += length

    def save(self, path: PathLike) -> None:
        check_name(path)
        names = np.array(self.action_names, str)
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(
                file, frames=self.frames, actions=self.actions, lengths=self.lengths, action_names=names
            )

    def _check_frames(self) -> None:
        frames = self.frames
        tiles = frames.ndim == 3 and frames.dtype.kind in "iu"
        if not frames.size or not (tiles or (frames.shape[3:] == (3,) and frames.dtype == np.uint8)):
            raise RequestError(
                "frames must be integer tile ids [frames, height, width] or uint8 pixels [frames, height, width, 3],"
                f" not {_kind(frames)}"
            )
        if tiles and not 0 <= frames.min() <= frames.max() < MAX_TILES:
            raise RequestError(f"tile ids must be 0 to {MAX_TILES - 1}, not {frames.min()} to {frames.max()}")

    def _check_lengths(self) -> None:
        lengths, frames = self.lengths, len(self.frames)
        if lengths.ndim != 1 or lengths.dtype.kind not in "iu":
            raise RequestError(f"lengths must be integers [episodes], not {_kind(lengths)}")
        if lengths.sum() != frames or lengths.max() > frames:
            raise RequestError(f"lengths must add up to the {frames} frames, not to {lengths.sum()}")
        if lengths.min() < 2:
            raise RequestError(f"every episode needs 2 frames or more, and episode {lengths.argmin()} has fewer")

    def _check_actions(self) -> None:
        actions, names, steps = self.actions, self.action_names, len(self.frames) - len(self)
        if (actions.ndim, actions.dtype.kind) not in ((1, "i"), (1, "u"), (2, "f")) or not actions.size:
            raise RequestError(f"actions must be integers [steps] or floats [steps, numbers], not {_kind(actions)}")
        if len(actions) != steps:
            raise RequestError(f"there must be an action between each two frames, {steps} in all, not {len(actions)}")
        if len(set(names)) < len(names) or not all(name and name == name.strip() and "," not in name for name in names):
            raise RequestError("action names must differ, and have no comma and no space at either end")
        if len(names) > MAX_ACTIONS or math.prod(actions.shape[1:]) > MAX_ACTIONS:
            raise RequestError(f"there can be at most {MAX_ACTIONS} actions, or numbers in an action")
        if not self.continuous:
            end = len(names) or MAX_ACTIONS
            if not 0 <= actions.min() <= actions.max() < end:
                raise RequestError(f"actions must be 0 to {end - 1}, not {actions.min()} to {actions.max()}")
        elif not (np.abs(actions) < 1e15).all():
            raise RequestError("continuous actions must be finite")
        elif len(names) not in (0, actions.shape[1]):
            raise RequestError(f"there are {len(names)} action names for the {actions.shape[1]} numbers of an action")


def check_name(path: PathLike) -> None:
    if Path(path).suffix.lower() != SUFFIX:
        raise FileError(f"{path} must end in {SUFFIX}")


def episode_files(paths: Sequence[PathLike]) -> list[Path]:
    """The .npz files among the paths and under those that are folders."""
    found = (file for path in map(Path, paths) for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [file for file in found if file.suffix.lower() == SUFFIX]


def read_episodes(paths: Sequence[PathLike]) -> Episodes:
    """All the episodes in files and folders. They must be of one game."""
    for path in paths:
        if not episode_files([path]):
            raise FileError(f"{path} holds no {SUFFIX} episodes; make some with `tileloom record`")
    files, parts, room = episode_files(paths), [], MAX_BYTES
    for file in files:
        parts.append(part := _read(file, room))
        room -= part.frames.nbytes + part.actions.nbytes + part.lengths.nbytes
        if part.form != parts[0].form:
            raise FileError(f"{file} has {part.form}, but {files[0]} has {parts[0].form}; use one game's episodes")
    if len(parts) == 1:
        return parts[0]
    frames, actions, lengths = (np.concatenate([getattr(part, name) for part in parts]) for name in ARRAYS[:3])
    return Episodes(frames, actions, lengths, parts[0].action_names)


def _read(path: Path, room: int) -> Episodes:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {name: f"{name}.npy" for name in ARRAYS if f"{name}.npy" in archive.namelist()}
            if sum(_unpacked_bytes(archive, member) for member in members.values()) > room:
                raise FileError(f"with {path}, the episodes pass the limit of {MAX_BYTES >> 30} GB unpacked; use fewer")
            arrays = {name: np.lib.format.read_array(archive.open(member)) for name, member in members.items()}
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from None
    except UNREADABLE:
        raise FileError(f"{path} is not a whole .npz file of plain arrays; write it with numpy.savez") from None
    try:
        for name in ARRAYS[:2]:
            if name not in arrays:
                raise RequestError(f"it has no array named {name}")
        frames, names = arrays["frames"], arrays.get("action_names", np.array([], str))
        if names.ndim != 1 or names.dtype.kind != "U":
            raise RequestError(f"action_names must be a list of strings, not {_kind(names)}")
        lengths = arrays.get("lengths", np.array(frames.shape[:1]))
        return Episodes(frames, arrays["actions"], lengths, tuple(names[: MAX_ACTIONS + 1].tolist()))
    except RequestError as error:
        raise FileError(f"{path} holds malformed episodes: {error}") from None


def _unpacked_bytes(archive: zipfile.ZipFile, member: str) -> int:
    """From the array's header, since that is what numpy allocates by."""
    with archive.open(member) as file:
        first = np.lib.format.read_magic(file) == (1, 0)
        shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(file)
    return abs(math.prod(shape)) * dtype.itemsize


def _kind(array: Array) -> str:
    return f"{array.dtype} {list(array.shape)}"
