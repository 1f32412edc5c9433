"""How exactly a world model plays Sokoban, by kind of step, beside copying the last frame and shuffled actions."""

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


@click.command()
@click.argument("path")
@click.option("--model", default="sokoban-world")
def main(path: str, model: str) -> None:
    """Score the model on the episodes at PATH, made by models/pretrained/sokoban-world/record.py."""
    world, episodes = WorldModel.load(model, "cpu"), read_episodes([path])
    changes = np.concatenate([(frames[1:] != frames[:-1]).sum((1, 2)) for frames, _ in episodes])
    still = np.array([(frames == frames[0]).all() for frames, _ in episodes])
    columns = [exact_steps(world, episodes), changes == 0, exact_steps(world, shuffled(episodes))]
    kinds = {"next frames": changes >= 0, "pushes": changes == 3, "blocked moves": changes == 0}
    rows = {name: [column[chosen] for column in columns] for name, chosen in kinds.items()}
    rows["rollouts"] = [exact_rollouts(world, episodes), still, exact_rollouts(world, shuffled(episodes))]
    click.echo("| Exact | Of | The model | Copying the last frame | Shuffled actions |\n|---|---|---|---|---|")
    for name, hits in rows.items():
        click.echo(f"| {name} | {len(hits[0]):,} | " + " | ".join(f"{hit.mean():.3%}" for hit in hits) + " |")


if __name__ == "__main__":
    main()
