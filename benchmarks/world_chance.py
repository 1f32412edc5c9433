"""Are sampled outcomes as frequent as the game's own? The game is Gymnasium's slippery FrozenLake, on random lakes.

python benchmarks/world_chance.py record lake.npz
tileloom train lake.npz -o runs/lake && tileloom export runs/lake -o lake.onnx
python benchmarks/world_chance.py measure lake.onnx
"""

import json
from collections import Counter
from typing import Any

import click
import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import FrozenLakeEnv, generate_random_map

from tileloom.maps import Grid
from tileloom.play.recorder import record
from tileloom.play.world import WorldModel

SIDE, SUCCESS = 6, 0.6  # the skater slips to each side one time in five
ACTIONS = ("left", "down", "right", "up")
GROUND = {b"S": 0, b"F": 0, b"H": 1, b"G": 2}  # the skater on each of them is 3 more


class Lakes(gymnasium.Env):
    """A new lake each episode, seen as tiles, with the skater on a random patch of ice."""

    action_space = gymnasium.spaces.Discrete(len(ACTIONS))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Grid, dict]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**31))
        self.lake = FrozenLakeEnv(desc=generate_random_map(SIDE, 0.85, seed), success_rate=SUCCESS)
        self.lake.reset(seed=seed)
        self.ground = np.vectorize(GROUND.get)(self.lake.desc).astype(np.uint8)
        self.lake.s = int(self.np_random.choice(np.flatnonzero(self.ground == 0)))
        return self.frame(self.lake.s), {}

    def step(self, action: int) -> tuple[Any, ...]:
        state, *rest = self.lake.step(action)
        return self.frame(state), *rest

    def frame(self, state: int) -> Grid:
        frame = self.ground.copy()
        frame.flat[state] += 3
        return frame

    def chances(self, action: int) -> Counter[bytes]:
        """The game's own table: the chance of each next frame."""
        chances: Counter[bytes] = Counter()
        for chance, state, *_ in self.lake.P[self.lake.s][action]:
            chances[self.frame(state).tobytes()] += chance
        return chances


def measure(world: WorldModel, situations: int, samples: int) -> dict[str, float]:
    """On unseen lakes, some steps into an episode: how far each outcome's frequency is from its chance."""
    lakes, rng = Lakes(), np.random.default_rng(0)
    errors, impossible = [], 0
    while len(errors) < situations:
        frames = [lakes.reset(seed=int(rng.integers(10**6, 10**9)))[0]]
        *earlier, action = rng.integers(len(ACTIONS), size=rng.integers(1, 6)).tolist()
        outcomes = [lakes.step(move) for move in earlier]
        if any(terminated for _, _, terminated, *_ in outcomes):
            continue
        frames += [frame for frame, *_ in outcomes]
        seen: Counter[bytes] = Counter()
        for sample in range(samples):
            world.reset(frames[0], seed=len(errors) * samples + sample, temperature=1)
            for move, frame in zip(earlier, frames[1:], strict=True):
                world.step(move)
                world.correct(frame)
            seen[world.step(action).astype(np.uint8).tobytes()] += 1
        chances = lakes.chances(action)
        errors.append(max(abs(seen[frame] / samples - chances[frame]) for frame in {*seen, *chances}))
        impossible += sum(count for frame, count in seen.items() if frame not in chances)
    return {
        "largest error": max(errors),
        "mean of each situation's largest error": float(np.mean(errors)),
        "impossible frames": impossible / (situations * samples),
    }


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("record")
@click.argument("output")
@click.option("--episodes", default=30_000)
def record_command(output: str, episodes: int) -> None:
    record(Lakes(), episodes, 30, action_names=ACTIONS).save(output)


@main.command("measure")
@click.argument("model")
@click.option("--situations", default=40)
@click.option("--samples", default=2000)
def measure_command(model: str, situations: int, samples: int) -> None:
    click.echo(json.dumps(measure(WorldModel.load(model, "cpu"), situations, samples), indent=2))


if __name__ == "__main__":
    main()
