import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from tileloom.errors import RequestError
from tileloom.play.episodes import read_episodes
from tileloom.play.recorder import record


class Counter(gymnasium.Env):
    """Shows its step count in a grid that it reuses, and ends after three steps."""

    def __init__(self, action_space):
        self.action_space, self.grid = action_space, np.zeros((2, 3), int)

    def reset(self, *, seed=None, options=None):
        self.grid[:] = 0
        return self.grid, {}

    def step(self, action):
        self.grid += 1
        return self.grid, 0.0, self.grid[0, 0] == 3, False, {}


@pytest.mark.parametrize(
    ("space", "shape"),
    [
        (spaces.Discrete(3, start=-1), (6,)),
        (spaces.Box(-1, 1, (2, 2)), (6, 4)),
        (spaces.Dict(move=spaces.Discrete(3), fire=spaces.MultiBinary(2)), (6, 5)),
    ],
)
def test_any_action_space_is_recorded_until_each_episode_ends(space, shape):
    episodes = record(Counter(space), 2, 10, seed=3)
    assert episodes.frames[:, 0, 0].tolist() == [0, 1, 2, 3] * 2
    assert episodes.actions.shape == shape
    assert np.array_equal(episodes.actions, record(Counter(space), 2, 10, seed=3).actions)


def test_a_policy_chooses_the_actions():
    episodes = record(Counter(spaces.Discrete(4)), 1, 2, policy=lambda grid: grid[0, 0] + 1, action_names="abcd")
    assert (episodes.actions.tolist(), episodes.names) == ([1, 2], tuple("abcd"))


def test_what_cannot_be_recorded_is_refused():
    with pytest.raises(RequestError, match="neither grids of tile ids nor RGB"):
        record(gymnasium.make("CartPole-v1"))
    with pytest.raises(RequestError, match="needs 2 action names, not 1"):
        record(Counter(spaces.Discrete(2)), action_names=["one"])
    with pytest.raises(RequestError, match="limit of 2 GB"):
        record(Counter(spaces.Discrete(2)), 10**9)


def test_the_command_records_minigrid_with_its_own_renderer_and_keeps_an_earlier_recording(cli, tmp_path):
    name = "minigrid:MiniGrid-DoorKey-5x5-v0"
    arguments = "record", name, "-n", 2, "--steps", 4, "--set", "tile_size=8", "--seed", 7, "-o", "play.npz"
    assert "2 episodes of 8 steps" in cli(*arguments).stdout
    frames, actions = next(iter(read_episodes([tmp_path])))
    env = gymnasium.make(name, render_mode="rgb_array", tile_size=8)
    env.reset(seed=7)
    assert np.array_equal(frames[0], env.render())
    for action, frame in zip(actions, frames[1:], strict=True):
        env.step(action)
        assert np.array_equal(frame, env.render())
    assert "already exists" in cli(*arguments).stderr


def test_an_unknown_environment_gets_one_line(cli):
    result = cli("record", "NoSuchGame-v0", "-o", "play.npz")
    assert result.returncode == 1
    assert result.stderr.startswith("error: Gymnasium cannot make NoSuchGame-v0") and result.stderr.count("\n") == 1
