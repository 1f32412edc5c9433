"""From recorded episodes to the clips that a world model learns from."""

import hashlib
from collections.abc import Sequence

import numpy as np

from tileloom.datasets.inference import infer_tileset
from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet
from tileloom.play.episodes import Episodes, episode_files
from tileloom.play.game import Game

CODES = 256
PART_BYTES = 2**22
PATCH, MAX_PATCHES = 8, 256  # patches double in size until a frame has no more than this many


def are_episodes(paths: Sequence[PathLike]) -> bool:
    """Whether the files and folders hold recorded play, as opposed to maps."""
    return bool(episode_files(paths))


def game_of(episodes: Episodes, tileset: TileSet | None) -> Game:
    height, width = episodes.frames.shape[1:3]
    if episodes.pixels:
        if tileset:
            raise RequestError("these episodes have pixel frames, which need no tile set; leave out --tiles")
        patch = PATCH
        while -(-height // patch) * -(-width // patch) > MAX_PATCHES:
            patch *= 2
        return Game(width, height, CODES, episodes.names, episodes.continuous, patch=patch)
    tiles = int(episodes.frames.max()) + 1
    tileset = tileset or infer_tileset({TileInfo("number", number=tile): 1 for tile in range(max(tiles, 2))}, {})
    if tiles > len(tileset):
        raise RequestError(f"the episodes use the tile id {tiles - 1}, and the tile set ends at {len(tileset) - 1}")
    return Game(width, height, len(tileset), episodes.names, episodes.continuous, tileset)


def check_fit(episodes: Episodes, game: Game) -> None:
    """Refuse episodes whose frames or actions are not those of the model's game."""
    game.checked_frame(episodes.frames.max(0))
    named = episodes.action_names or episodes.continuous
    fits = len(episodes.names) == len(game.actions) if named else len(episodes.names) <= len(game.actions)
    if not fits or episodes.continuous != game.continuous or episodes.action_names not in ((), game.actions):
        ours, theirs = (f"{'continuous' if g.continuous else 'discrete'} actions" for g in (game, episodes))
        raise RequestError(
            f"the model has the {ours} {', '.join(game.actions)}, but the episodes have the {theirs}"
            f" {', '.join(episodes.names)}; use episodes of its own game"
        )


def in_parts(rows: Array, row_bytes: int) -> list[Array]:
    """Runs of rows that stand for a few megabytes of frames each."""
    return np.array_split(rows, min(len(rows), 1 + len(rows) * row_bytes // PART_BYTES))


def fingerprint(arrays: Sequence[Array], *settings: object) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


class Clips:
    """Runs of `context` frames from the chosen episodes. A clip may start at any step."""

    def __init__(self, episodes: Episodes, chosen: Array, context: int, game: Game) -> None:
        self.episodes, self.chosen, self.context = episodes, chosen, context
        lengths = episodes.lengths.astype(np.int64)
        self.ends = np.cumsum(lengths)
        self.steps_so_far = np.cumsum(lengths[chosen] - 1)
        self.one_hot = np.eye(len(game.actions), dtype=np.float32)

    def batch(self, tokens: Array, size: int, rng: np.random.Generator) -> dict[str, Array]:
        """`real` [batch, context] is False for the frames after an episode's end."""
        step = rng.integers(self.steps_so_far[-1], size=(size, 1))
        place = self.steps_so_far.searchsorted(step, "right")
        episode = self.chosen[place]
        last = self.ends[episode] - 1
        frames = last - (self.steps_so_far[place] - step) + np.arange(self.context)
        actions = self.episodes.actions[np.minimum(frames[:, :-1], last - 1) - episode]
        return {
            "frames": tokens[np.minimum(frames, last)].astype(np.int64),
            "actions": actions.astype(np.float32) if self.episodes.continuous else self.one_hot[actions],
            "real": frames <= last,
        }
