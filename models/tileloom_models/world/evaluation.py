"""How well a world model predicts recorded play, beside two baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tileloom.files import PathLike
from tileloom.maps import Array
from tileloom.play.episodes import Episodes, read_episodes
from tileloom.play.world import WorldModel
from tileloom_models.world.episodes import check_fit

ROLLOUT = 50


def evaluate_world(model: PathLike, paths: Sequence[PathLike], device: str = "auto") -> dict[str, float]:
    return score(WorldModel.load(model, device), read_episodes(paths))


def score(world: WorldModel, episodes: Episodes) -> dict[str, float]:
    """Shares from 0 to 1, with greedy decoding. A pixel frame is exact if its tokens are those of the true one."""
    check_fit(episodes, world.game)
    changed = np.concatenate([np.diff(_tokens(world, frames), axis=0).any(1) for frames, _ in episodes])
    hits = {"": exact_steps(world, episodes), "_copying_the_last_frame": ~changed}
    hits["_with_shuffled_actions"] = exact_steps(world, shuffled(episodes))
    figures: dict[str, float] = {"episodes": len(episodes), "steps": len(changed)}
    figures |= {f"exact_next_frames{name}": float(exact.mean()) for name, exact in hits.items()}
    if changed.any():
        figures["exact_changed_frames"] = float(hits[""][changed].mean())
    # Greedy play follows the recording until its first wrong frame, so these are the rollouts that never leave it.
    starts = np.cumsum(episodes.lengths - 1)[:-1]
    figures["mean_rollout_steps"] = float(np.minimum(episodes.lengths - 1, ROLLOUT).mean())
    for name, exact in hits.items():
        figures[f"exact_rollouts{name}"] = float(np.mean([run[:ROLLOUT].all() for run in np.split(exact, starts)]))
    if episodes.pixels:
        errors = [np.abs(world.reset(frames[-1]) - frames[-1].astype(int)).mean() for frames, _ in episodes]
        figures["tokenizer_error_of_255"] = float(np.mean(errors))
    return figures


def exact_steps(world: WorldModel, episodes: Episodes) -> Array:
    """For each step, whether the model gets the next frame right from the true frames before it."""
    return np.array([hit for frames, actions in episodes for hit in _exact(world, frames, actions)])


def shuffled(episodes: Episodes) -> Episodes:
    """The same frames with the actions in a random order. A model that ignores actions scores the same on these."""
    return replace(episodes, actions=np.random.default_rng(0).permutation(episodes.actions))


def _exact(world: WorldModel, frames: Array, actions: Array) -> Iterator[bool]:
    world.reset(frames[0])
    for action, truth in zip(actions, frames[1:], strict=True):
        world.step(action)
        yield not world.correct(truth)


def _tokens(world: WorldModel, frames: Array) -> Array:
    return np.array([world.tokens(frame) for frame in frames])
