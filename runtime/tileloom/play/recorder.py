"""Recording play from a Gymnasium environment."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from PIL import Image

from tileloom.errors import RequestError
from tileloom.maps import Array
from tileloom.play.episodes import MAX_BYTES, Episodes

LONGEST_SIDE = 128  # of a picture, unless a size is asked for


def record(
    env: gymnasium.Env,
    episodes: int = 200,
    steps: int = 50,
    *,
    seed: int = 0,
    policy: Callable[[Any], Any] | None = None,
    size: tuple[int, int] | None = None,
    action_names: Sequence[str] = (),
) -> Episodes:
    """Play episodes of up to `steps` steps. `policy` turns an observation into an action; without one, play is random.

    The frames are the environment's pictures if its render mode is `rgb_array`, and otherwise its observations,
    which must then be grids of tile ids or RGB pictures. Pictures are scaled to `size`, a width and a height.
    """
    if min(episodes, steps, *(size or ())) < 1 or seed < 0:
        raise RequestError("episodes, steps and the size must be 1 or more, and the seed 0 or more")
    space = env.action_space
    if not space.is_np_flattenable:
        raise RequestError(f"actions must have a fixed size, and those of {space} do not")
    count = gymnasium.spaces.flatdim(space)
    if len(action_names) not in (0, count):
        raise RequestError(f"this environment needs {count} action names, not {len(action_names)}")
    if size and 3 * size[0] * size[1] * 2 * episodes > MAX_BYTES:
        raise _too_large()

    space.seed(seed)
    plays, room = [], MAX_BYTES
    for episode in range(episodes):
        observation, _ = env.reset(seed=None if episode else seed)
        frames, actions = [_frame(env, observation, size)], []
        if frames[0].nbytes * 2 * (episodes - episode) > room:
            raise _too_large()
        for _ in range(steps):
            action = policy(observation) if policy else space.sample()
            observation, _, terminated, truncated, _ = env.step(action)
            frames.append(_frame(env, observation, size))
            actions.append(_stored(space, action))
            if frames[0].nbytes * len(frames) > room:
                raise _too_large()
            if terminated or truncated:
                break
        plays.append((frames, actions))
        room -= frames[0].nbytes * len(frames)
    return Episodes.of(plays, action_names or [str(index) for index in range(count)])


def _frame(env: gymnasium.Env, observation: Any, size: tuple[int, int] | None) -> Array:
    frame = np.array(env.render() if env.render_mode == "rgb_array" else observation)
    if frame.ndim == 2 and frame.dtype.kind in "iu":
        if size not in (None, frame.shape[::-1]):
            raise RequestError("a grid of tiles cannot be scaled; leave out the size")
        return frame
    if frame.shape[2:] != (3,) or frame.dtype != np.uint8:
        raise RequestError("the observations are neither grids of tile ids nor RGB pictures; record its rendering")
    picture = Image.fromarray(frame)
    if size is None:
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX, reducing_gap=None)
    return np.asarray(picture.resize(size or picture.size, Image.Resampling.BOX))


def _stored(space: gymnasium.Space, action: Any) -> int | Array:
    if isinstance(space, gymnasium.spaces.Discrete):
        return int(action - space.start)
    return np.array(gymnasium.spaces.flatten(space, action), np.float32)


def _too_large() -> RequestError:
    return RequestError(f"this recording passes the limit of {MAX_BYTES >> 30} GB; record fewer or smaller frames")
