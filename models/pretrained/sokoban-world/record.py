"""Records Sokoban play, with plenty of pushes and blocked moves, for the `sokoban-world` model."""

import random
from pathlib import Path

import click
import numpy as np

from tileloom.formats import read_maps
from tileloom.formats.tiles_toml import read_tileset
from tileloom.maps import Grid
from tileloom.play.episodes import Episodes

TILESET = read_tileset(Path(__file__).with_name("tiles.toml"))
FLOOR, WALL, BOX, GOAL, PLAYER, BOX_ON_GOAL, PLAYER_ON_GOAL = map(
    TILESET.id, ("floor", "wall", "box", "goal", "player", "box-on-goal", "player-on-goal")
)
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
Cell = tuple[int, int]


class Sokoban:
    def __init__(self, level: Grid) -> None:
        self.ground = np.where(np.isin(level, (GOAL, BOX_ON_GOAL, PLAYER_ON_GOAL)), GOAL, level == WALL).astype(
            np.uint8
        )
        self.open = set(_cells(level != WALL))
        self.boxes = set(_cells(np.isin(level, (BOX, BOX_ON_GOAL))))
        (self.player,) = _cells(np.isin(level, (PLAYER, PLAYER_ON_GOAL)))

    def ahead(self, move: Cell, distance: int = 1) -> Cell:
        return self.player[0] + distance * move[0], self.player[1] + distance * move[1]

    def pushes(self, move: Cell) -> bool:
        beyond = self.ahead(move, 2)
        return self.ahead(move) in self.boxes and beyond in self.open and beyond not in self.boxes

    def step(self, move: Cell) -> None:
        if self.pushes(move):
            self.boxes ^= {self.ahead(move), self.ahead(move, 2)}
        if self.ahead(move) in self.open and self.ahead(move) not in self.boxes:
            self.player = self.ahead(move)

    def frame(self) -> Grid:
        frame = self.ground.copy()
        for box in self.boxes:
            frame[box] = BOX_ON_GOAL if frame[box] == GOAL else BOX
        frame[self.player] = PLAYER_ON_GOAL if frame[self.player] == GOAL else PLAYER
        return frame


def play(level: Grid, steps: int, chance: random.Random) -> tuple[list[Grid], list[int]]:
    """A random walk that is drawn to one box after another, and likes to push."""
    game, moves = Sokoban(level), list(MOVES.values())
    frames, actions = [game.frame()], []
    for step in range(steps):
        if step % 8 == 0:
            y, x = chance.choice(sorted(game.boxes) or [game.player])
        nearer = [(y - game.player[0]) * dy + (x - game.player[1]) * dx > 0 for dy, dx in moves]
        weights = [
            8 if game.pushes(move) else 1 if game.ahead(move) not in game.open else 2 + 3 * near
            for move, near in zip(moves, nearer, strict=True)
        ]
        actions += chance.choices(range(len(moves)), weights)
        game.step(moves[actions[-1]])
        frames.append(game.frame())
    return frames, actions


def varied(level: Grid, rng: np.random.Generator) -> Grid:
    """The level as a designer might leave it: fewer walls, any number of boxes and goals, perhaps no outer wall."""
    level = level.copy()
    level[1:-1, 1:-1][(level[1:-1, 1:-1] == WALL) & (rng.random(level.shape)[1:-1, 1:-1] < rng.random() ** 2)] = FLOOR
    shares = rng.dirichlet([6, 1, 1, 1, 1])
    scattered = rng.choice([FLOOR, WALL, BOX, GOAL, BOX_ON_GOAL], level.shape, p=shares)
    level = np.where(np.isin(level, (FLOOR, BOX, GOAL)), scattered, level)
    return np.roll(level, rng.integers(level.shape), (0, 1)) if rng.random() < 0.4 else level


def record(levels: list[Grid], steps: int, seed: int = 0, vary: float = 0.0) -> Episodes:
    """An episode on each level. A share `vary` of the levels is varied first."""
    rng, chance = np.random.default_rng(seed), random.Random(seed)
    plays = [play(varied(level, rng) if rng.random() < vary else level, steps, chance) for level in levels]
    return Episodes.of(plays, list(MOVES))


def _cells(where: Grid) -> list[Cell]:
    return [(y, x) for y, x in np.argwhere(where).tolist()]


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", required=True)
@click.option("--steps", default=50)
@click.option("--vary", default=0.0, help="The share of levels to vary.")
@click.option("--seed", default=0)
def main(files: tuple[str, ...], output: str, steps: int, vary: float, seed: int) -> None:
    """Record an episode on each level in the text FILES."""
    record([level for file in files for level in read_maps(file, TILESET)], steps, seed, vary).save(output)


if __name__ == "__main__":
    main()
