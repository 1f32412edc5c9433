"""Are sampled outcomes as frequent as the game's own? The game is Gymnasium's slippery FrozenLake, on random lakes.

python benchmarks/world_chance.py record lake.npz
python benchmarks/world_chance.py train lake.npz runs/lake
tileloom train lake.npz -o runs/tuned --init runs/lake --batch 256 --steps 4000 --rate 0.002 --export lake.onnx
python benchmarks/world_chance.py measure lake.onnx
"""

import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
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
        # With one seed for both, the holes would give away the slips, and a model would learn to read them.
        layout, luck = self.np_random.integers(2**31, size=2).tolist()
        self.lake = FrozenLakeEnv(desc=generate_random_map(SIDE, 0.85, layout), success_rate=SUCCESS)
        self.lake.reset(seed=luck)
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


def situation(model: str, samples: int, number: int) -> tuple[float, int]:
    """Some steps into an unseen lake: the largest gap between frequency and chance, and the impossible frames."""
    world, lakes, rng = WorldModel.load(model, "cpu"), Lakes(), np.random.default_rng(number)
    ended = True
    while ended:
        first, _ = lakes.reset(seed=int(rng.integers(10**6, 10**9)))
        *earlier, action = rng.integers(len(ACTIONS), size=rng.integers(1, 6)).tolist()
        outcomes = [lakes.step(move) for move in earlier]
        ended = any(terminated for _, _, terminated, *_ in outcomes)
    seen: Counter[bytes] = Counter()
    for sample in range(samples):
        world.reset(first, seed=number * samples + sample, temperature=1)
        for move, (frame, *_) in zip(earlier, outcomes, strict=True):
            world.step(move)
            world.correct(frame)
        seen[world.step(action).astype(np.uint8).tobytes()] += 1
    chances = lakes.chances(action)
    error = max(abs(seen[frame] / samples - chances[frame]) for frame in {*seen, *chances})
    return error, sum(count for frame, count in seen.items() if frame not in chances)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("record")
@click.argument("output")
@click.option("--episodes", default=30_000)
def record_command(output: str, episodes: int) -> None:
    record(Lakes(), episodes, 30, action_names=ACTIONS).save(output)


@main.command("train")
@click.argument("episodes")
@click.argument("folder")
@click.option("--steps", default=5000)
def train_command(episodes: str, folder: str, steps: int) -> None:
    """As `tileloom train`, with a smaller network: true chances take many examples, and little depth."""
    from tileloom_models.training import Schedule, train
    from tileloom_models.world.config import WorldConfig
    from tileloom_models.world.task import task_for

    config = WorldConfig(width=32, heads=1, feed_forward=64, layers=2, context=2, neighbour_width=6)
    schedule = Schedule(steps=steps, batch=128)
    train(task_for([episodes], None, folder, schedule, config=config), folder, schedule)


@main.command("measure")
@click.argument("model")
@click.option("--situations", default=40)
@click.option("--samples", default=2000)
def measure_command(model: str, situations: int, samples: int) -> None:
    with ProcessPoolExecutor() as pool:
        errors, impossible = zip(*pool.map(partial(situation, model, samples), range(situations)), strict=True)
    figures = {
        "largest error": max(errors),
        "mean of each situation's largest error": np.mean(errors),
        "impossible frames": sum(impossible) / (situations * samples),
    }
    click.echo(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
