"""How exactly a world model plays Sokoban, by kind of step, beside copying the last frame and shuffled actions."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
import numpy as np

from tileloom.maps import Array
from tileloom.play.episodes import Episodes, read_episodes
from tileloom.play.world import WorldModel
from tileloom_models.world.evaluation import exact_steps, shuffled


def exact_rollouts(world: WorldModel, episodes: Episodes) -> Array:
    """For each episode, whether free play from its first frame matches it throughout."""
    exact = []
    for frames, actions in episodes:
        world.reset(frames[0])
        exact.append(
            all((world.step(action) == frame).all() for action, frame in zip(actions, frames[1:], strict=True))
        )
    return np.array(exact)


def hits(model: str, episodes: Episodes) -> dict[str, Array]:
    """For each kind of case, [3, cases]: whether the model, a copy of the last frame and shuffled actions are exact."""
    world = WorldModel.load(model, "cpu")
    changes = np.concatenate([(frames[1:] != frames[:-1]).sum((1, 2)) for frames, _ in episodes])
    still = [(frames == frames[0]).all() for frames, _ in episodes]
    steps = np.array([exact_steps(world, episodes), changes == 0, exact_steps(world, shuffled(episodes))])
    rollouts = np.array([exact_rollouts(world, episodes), still, exact_rollouts(world, shuffled(episodes))])
    return {
        "next frames": steps,
        "pushes": steps[:, changes == 3],
        "blocked moves": steps[:, changes == 0],
        "rollouts": rollouts,
    }


@click.command()
@click.argument("path")
@click.option("--model", default="sokoban-world")
def main(path: str, model: str) -> None:
    """Score the model on the episodes at PATH, made by models/pretrained/sokoban-world/record.py."""
    plays = list(read_episodes([path]))
    with ProcessPoolExecutor() as pool:
        parts = list(
            pool.map(partial(hits, model), (Episodes.of(plays[at : at + 25]) for at in range(0, len(plays), 25)))
        )
    click.echo("| Exact | Of | The model | Copying the last frame | Shuffled actions |\n|---|---|---|---|---|")
    for name in parts[0]:
        cases = np.hstack([part[name] for part in parts])
        click.echo(f"| {name} | {cases.shape[1]:,} | " + " | ".join(f"{share:.3%}" for share in cases.mean(1)) + " |")


if __name__ == "__main__":
    main()
