"""Do decoded frames show MiniGrid's agent where it really is, facing the way it really does?

python benchmarks/world_minigrid.py record doorkey.npz
tileloom train doorkey.npz -o runs/doorkey && tileloom export runs/doorkey -o doorkey.onnx
python benchmarks/world_minigrid.py measure doorkey.onnx --gif doorkey.gif
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import click
import gymnasium
import numpy as np
from minigrid.core.actions import Actions
from minigrid.core.grid import Grid
from minigrid.core.world_object import Door, Goal, Key, Wall

from tileloom.maps import Array
from tileloom.play.film import write_gif
from tileloom.play.recorder import record
from tileloom.play.world import WorldModel

CELL, STEPS = 8, 40
RANDOM_SHARE = 0.45
UNSEEN = 10**6  # the first seed of the measured episodes
NAMES = [action.name for action in Actions]


class Player:
    """Heads for the key, the door and the goal, with many random moves between: chance alone never opens the door."""

    def __init__(self, seed: int) -> None:
        self.env = gymnasium.make("MiniGrid-DoorKey-8x8-v0", render_mode="rgb_array", tile_size=CELL)
        self.game, self.rng = self.env.unwrapped, np.random.default_rng(seed)

    def __call__(self, _: object = None) -> int:
        if self.rng.random() < RANDOM_SHARE:
            return int(self.rng.choice(len(NAMES), p=[0.2, 0.2, 0.35, 0.06, 0.06, 0.08, 0.05]))
        game = self.game
        things = {thing.type: (thing, divmod(at, game.width)[::-1]) for at, thing in enumerate(game.grid.grid) if thing}
        door, (door_x, _) = things["door"]
        through = door.is_open and game.agent_pos[0] >= door_x
        name = "key" if door.is_locked and "key" in things else "goal" if through else "door"
        way = np.subtract(things[name][1], game.agent_pos)
        ahead = game.grid.get(*game.front_pos)
        if ahead is things[name][0] and not ahead.can_overlap():
            return Actions.pickup if name == "key" else Actions.toggle
        if way @ game.dir_vec > 0 and (ahead is None or ahead.can_overlap()):
            return Actions.forward
        return Actions.right if way @ game.right_vec > 0 else Actions.left

    def pose(self) -> list[tuple[int, int, int]]:
        return [(*map(int, self.game.agent_pos), int(self.game.agent_dir))]


class Reader:
    """Finds agents in a picture, by matching each cell to the nearest that MiniGrid's renderer can draw."""

    def __init__(self) -> None:
        doors = Door("yellow", is_locked=True), Door("yellow"), Door("yellow", is_open=True)
        looks = list(product([None, Wall(), Goal(), Key("yellow"), *doors], [None, 0, 1, 2, 3], [False, True]))
        self.directions = [direction for _, direction, _ in looks]
        self.cells = np.array([Grid.render_tile(*look, tile_size=CELL).ravel() for look in looks], np.float32)

    def poses(self, frame: Array) -> list[tuple[int, int, int]]:
        rows, columns = len(frame) // CELL, frame.shape[1] // CELL
        cells = frame.reshape(rows, CELL, columns, -1).swapaxes(1, 2).reshape(rows * columns, 1, -1)
        nearest = [self.directions[look] for look in np.square(cells - self.cells).sum(-1).argmin(-1)]
        return [(at % columns, at // columns, way) for at, way in enumerate(nearest) if way is not None]


def episode(model: str, number: int) -> tuple[dict[str, list[bool]], Array]:
    """Which frames show one agent, in its true pose; and the truth and the model's free play, [2, frames, ...]."""
    player, reader, world = Player(UNSEEN + number), Reader(), WorldModel.load(model, "cpu")
    player.env.reset(seed=UNSEEN + number)
    frame, free, right = player.env.render(), world.fork(), defaultdict(list)
    world.reset(frame)
    film = [(frame, free.reset(frame))]
    for _ in range(STEPS):
        before, action = player.pose(), int(player())
        ended = player.env.step(action)[2]
        film.append((frame := player.env.render(), free.step(action)))
        hit = reader.poses(world.step(action)) == player.pose()
        world.correct(frame)
        right["next frames"].append(hit)
        if before != player.pose():
            right["next frames where the agent moved or turned"].append(hit)
        right["frames of free play from the first frame"].append(reader.poses(film[-1][1]) == player.pose())
        right["copying the last frame"].append(before == player.pose())
        right["the true frames, as a check of the reader"].append(reader.poses(frame) == player.pose())
        if ended:
            break
    return right, np.array(film).swapaxes(0, 1)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("record")
@click.argument("output")
@click.option("--episodes", default=1500)
def record_command(output: str, episodes: int) -> None:
    player = Player(0)
    record(player.env, episodes, STEPS, policy=player, action_names=NAMES).save(output)


@main.command("measure")
@click.argument("model")
@click.option("--episodes", default=100)
@click.option("--gif", help="Write the first three episodes: the truth, and free play to the right of it.")
def measure_command(model: str, episodes: int, gif: str | None) -> None:
    with ProcessPoolExecutor() as pool:
        results, films = zip(*pool.map(partial(episode, model), range(episodes)), strict=True)
    for name in max(results, key=len):
        hits = [hit for right in results for hit in right[name]]
        click.echo(f"{name}: {np.mean(hits):.2%} of {len(hits):,}")
    if gif:
        write_gif(gif, list(np.concatenate(films[:3], axis=1)), None)


if __name__ == "__main__":
    main()
