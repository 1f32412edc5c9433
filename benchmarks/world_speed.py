"""The time of a `sokoban-world` frame under three ways of decoding, and its memory over a long game."""

import json
import random
import runpy
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import psutil
import torch

from tileloom.maps import Array
from tileloom.play.world import WorldModel
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.world.eager import EagerNetwork, restore

HOME = Path(__file__).parents[1] / "models" / "pretrained" / "sokoban-world"
LEVEL = "##########|#   #    #|# $   $. #|#  ##    #|# .   #  #|#   @ $  #|## $   . #|#   ##   #|# .      #|##########"


class Uncached(EagerNetwork):
    """The training pass, with PyTorch's fused causal attention, over the whole sequence so far."""

    @torch.inference_mode()
    def run(self, feeds: Mapping[str, Array]) -> list[Array]:
        frames, actions = (torch.from_numpy(feeds[name]) for name in ("frames", "actions"))
        return [self.network.predict(frames, actions, len(feeds["positions"])).numpy(), *self.empty_cache.values()]


def recorded_game(steps: int) -> tuple[list[Array], list[int]]:
    """The recorder's play, with its pushes and blocked moves."""
    recorder = runpy.run_path(str(HOME / "record.py"))
    glyphs = [tile.glyph for tile in recorder["TILESET"].tiles]
    level = np.array([[glyphs.index(glyph) for glyph in row] for row in LEVEL.split("|")])
    return recorder["play"](level, steps, random.Random(0))


def seconds_a_frame(
    model: str = "sokoban-world", checkpoint: Path = HOME / "checkpoint.safetensors", steps: int = 48, repeats: int = 3
) -> dict[str, float]:
    """On one thread, over the same steps, cache rebuilds included. Each contender's best of `repeats` counts."""
    torch.set_num_threads(1)
    world = WorldModel.load(model, "cpu")
    contenders = {
        "drafted": world,
        "cached token by token": WorldModel(world.game, world.network, "cached"),
        "uncached eager PyTorch": WorldModel(world.game, Uncached(restore(load_checkpoint(checkpoint))), "plain"),
    }
    frames, actions = recorded_game(steps)
    best = dict.fromkeys(contenders, np.inf)
    for _ in range(repeats):
        for name, player in contenders.items():
            player.reset(frames[0])
            started = time.perf_counter()
            played = [player.step(action) for action in actions]
            best[name] = min(best[name], (time.perf_counter() - started) / steps)
            if not np.array_equal(played, frames[1:]):
                raise RuntimeError(f"{name} decoding did not play the true game")
    return best


def megabytes_by_step(model: str = "sokoban-world", steps: int = 10_000) -> dict[int, float]:
    """The process's resident memory along one unbroken game."""
    world, (frames, actions) = WorldModel.load(model, "cpu"), recorded_game(steps)
    world.reset(frames[0])
    memory = {}
    for step, action in enumerate(actions, 1):
        world.step(action)
        if step % (steps // 10) == 0:
            memory[step] = round(psutil.Process().memory_info().rss / 2**20, 1)
    return memory


if __name__ == "__main__":
    seconds = seconds_a_frame()
    ratios = {name: value / seconds["drafted"] for name, value in seconds.items()}
    print(json.dumps({"seconds a frame": seconds, "times drafted": ratios, "MB": megabytes_by_step()}, indent=2))
