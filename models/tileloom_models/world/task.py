"""Teaching a world model to predict the next frame of recorded play."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tileloom.engine.manifest import Manifest
from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet
from tileloom.play.episodes import Episodes, read_episodes
from tileloom.play.film import write_gif
from tileloom.play.world import WorldModel
from tileloom_models.checkpoints import LAST, Checkpoint
from tileloom_models.run_folder import check_folder
from tileloom_models.training import Batch, Schedule, Task, train
from tileloom_models.world.config import PIXELS, TILES, WorldConfig
from tileloom_models.world.eager import EagerNetwork, restore
from tileloom_models.world.episodes import Clips, check_fit, fingerprint, game_of, in_parts
from tileloom_models.world.network import WorldNetwork
from tileloom_models.world.tokenizer_task import TokenizerTask

VALIDATION_SHARE = 0.05
EPISODES_FOR_VALIDATION = 8
VALIDATION_TOKENS = 2**17
TOKENIZER_SHARE = 0.1  # of the minutes
PREVIEW_STEPS = 24


def task_for(
    paths: Sequence[PathLike],
    tileset: TileSet | None,
    folder: PathLike,
    schedule: Schedule,
    resume: bool = False,
    start: Checkpoint | None = None,
    config: WorldConfig | None = None,
) -> "WorldTask":
    """The task for the episodes in files and folders, with the weights of `start` if that is given.

    For new pixel frames this first trains `folder`/tokenizer. The task's `schedule` is what is left after that.
    """
    check_folder(Path(folder), resume)
    episodes = read_episodes(paths)
    if start:
        network = restore(start)
        check_fit(episodes, network.game)
        if tileset and tileset.names != (network.game.tileset and network.game.tileset.names):
            raise RequestError("fine-tuning keeps the checkpoint's tiles; leave out --tiles")
        return WorldTask(episodes, network.train(), schedule)

    game, tokenizer = game_of(episodes, tileset), None
    if episodes.pixels:
        first, inner = TokenizerTask(episodes.frames, game, schedule.seed), Path(folder) / "tokenizer"
        if not resume:  # once the world model has started, its codes must stay as they are
            train(first, inner, replace(schedule, minutes=TOKENIZER_SHARE * schedule.minutes), (inner / LAST).exists())
        tokenizer = first.result(inner)
        game, schedule = tokenizer.game, replace(schedule, minutes=(1 - TOKENIZER_SHARE) * schedule.minutes)
    torch.manual_seed(schedule.seed)
    network = WorldNetwork(config or (PIXELS if episodes.pixels else TILES), game)
    if tokenizer:
        network.tokenizer = tokenizer.requires_grad_(False)
    if game.continuous:
        network.embedder.standardise(torch.from_numpy(episodes.actions.astype(np.float64)))
    return WorldTask(episodes, network, schedule)


class WorldTask(Task):
    network: WorldNetwork

    def __init__(self, episodes: Episodes, network: WorldNetwork, schedule: Schedule) -> None:
        self.episodes, self.network, self.game, self.schedule = episodes, network, network.game, schedule
        order = np.random.default_rng(0).permutation(len(episodes))
        spare = max(1, round(VALIDATION_SHARE * len(order))) if len(order) >= EPISODES_FOR_VALIDATION else 0
        self.clips = Clips(episodes, order[spare:], network.config.context, self.game)
        self.held_out = Clips(episodes, order[: spare or None], network.config.context, self.game)
        self.shown = next(islice(episodes, order[0], None))
        self.fingerprint = fingerprint([episodes.frames, episodes.actions, episodes.lengths], network.config, self.game)

    @cached_property
    def tokens(self) -> Array:
        """[frames, tokens]. Pixels are encoded on first use, when the network is on its device."""
        frames = self.episodes.frames
        if self.game.tileset:
            return frames.reshape(len(frames), -1)
        encode = EagerNetwork(self.network).encode
        return np.concatenate([encode(part).astype(np.int16) for part in in_parts(frames, frames[0].nbytes)])

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        return self.clips.batch(self.tokens, size, rng)

    def validation_batches(self) -> list[Batch]:
        rng = np.random.default_rng(0)
        tokens = VALIDATION_TOKENS * (8 if torch.cuda.is_available() else 1)
        batches = np.clip(tokens // (32 * self.network.config.context * self.game.tokens), 1, 64)
        return [self.held_out.batch(self.tokens, 32, rng) for _ in range(batches)]

    def loss(self, network: WorldNetwork, batch: dict[str, Tensor]) -> Tensor:
        """Next-token cross-entropy. Validation leaves out a clip's first frame, which play never has to predict."""
        losses = network.token_losses(batch["frames"], batch["actions"])
        counted = batch["real"].repeat_interleave(self.game.tokens, 1)[:, 1:].float()
        if not network.training:
            counted[:, : self.game.tokens - 1] = 0
        return (losses * counted).sum() / counted.sum()

    def manifest(self, network: WorldNetwork) -> Manifest:
        return self.game.to_manifest() | {"network": asdict(network.config)}

    def preview(self, network: WorldNetwork, folder: Path) -> None:
        frames, actions = self.shown
        world = WorldModel(self.game, EagerNetwork(network))
        played = [world.reset(frames[0]), *map(world.step, actions[:PREVIEW_STEPS])]
        write_gif(folder / "samples.gif", [frames[: len(played)], played], self.game.tileset)
