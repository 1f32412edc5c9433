"""What a world model knows of its game, and the checks on the frames and actions that it is given."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tileloom.engine.manifest import Manifest
from tileloom.errors import RequestError, printable, unknown
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet

KIND = "world"
MAX_TOKENS = 1024  # a frame


@dataclass(frozen=True)
class Game:
    width: int  # of a frame, in tiles or in pixels
    height: int
    vocabulary: int
    actions: tuple[str, ...]  # if they are continuous, the names of an action's numbers
    continuous: bool = False
    tileset: TileSet | None = None  # None for pixel frames
    patch: int = 1  # a token stands for a square with this side

    def __post_init__(self) -> None:
        if min(self.width, self.height, self.vocabulary, self.patch) < 1:
            raise RequestError("a game's width, height, vocabulary and patch must each be 1 or more")
        if self.tileset and (self.vocabulary, self.patch) != (len(self.tileset), 1):
            raise RequestError("a game of tiles has one token for each cell, and one value of it for each tile")
        if not self.actions or not all(
            isinstance(name, str) and name and printable(name) == name for name in self.actions
        ):
            raise RequestError("a game needs actions, each named by text without control characters")
        if not 0 < self.tokens <= MAX_TOKENS:
            raise RequestError(f"a frame can have at most {MAX_TOKENS} cells, not {self.width}x{self.height}; crop it")

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of a frame's tokens."""
        return -(-self.height // self.patch), -(-self.width // self.patch)

    @property
    def tokens(self) -> int:
        return self.grid[0] * self.grid[1]

    @property
    def frame_shape(self) -> tuple[int, ...]:
        return (self.height, self.width) if self.tileset else (self.height, self.width, 3)

    def checked_frame(self, frame: Any) -> Array:
        wanted = f"{self.width}x{self.height} {'tiles' if self.tileset else 'RGB pixels'}"
        try:
            array = np.asarray(frame)
        except ValueError:
            raise RequestError(f"the frame's rows differ in length; this model plays frames of {wanted}") from None
        if array.shape != self.frame_shape:
            alike = array.ndim == len(self.frame_shape) and array.shape[2:] == self.frame_shape[2:]
            given = f"{array.shape[1]}x{array.shape[0]}" if alike else f"an array of shape {array.shape}"
            raise RequestError(f"this model plays frames of {wanted}, not {given}")
        end = self.vocabulary if self.tileset else 256
        if array.dtype.kind not in "iu" or not 0 <= array.min() <= array.max() < end:
            undrawn = ", with no cell left to draw" if self.tileset else ""
            raise RequestError(f"a frame of {wanted} holds integers from 0 to {end - 1}{undrawn}")
        return array.astype(np.int64 if self.tileset else np.uint8)

    def action_vector(self, action: Any) -> Array:
        """What the graph takes for a name, an index or a continuous action."""
        count = len(self.actions)
        if self.continuous:
            try:
                vector = np.asarray(action, np.float64).reshape(count)
            except (TypeError, ValueError, OverflowError):
                vector = np.array(np.nan)
            if not (np.abs(vector) < 1e15).all():
                raise RequestError(f"an action of this model is a vector of {count} finite numbers, not {action!r:.60}")
            return vector.astype(np.float32)
        if isinstance(action, str) and action in self.actions:
            action = self.actions.index(action)
        if isinstance(action, bool) or not isinstance(action, int | np.integer) or not 0 <= action < count:
            raise unknown("action", action, self.actions)
        return (np.arange(count) == action).astype(np.float32)

    def to_manifest(self) -> Manifest:
        tileset = self.tileset.to_dict() if self.tileset else None
        return {"kind": KIND, **asdict(self), "tileset": tileset}

    @classmethod
    def from_manifest(cls, manifest: Manifest) -> "Game":
        width, height, vocabulary, patch = (int(manifest[key]) for key in ("width", "height", "vocabulary", "patch"))
        tileset = TileSet.from_dict(manifest["tileset"]) if manifest["tileset"] else None
        return cls(width, height, vocabulary, tuple(manifest["actions"]), manifest["continuous"], tileset, patch)
