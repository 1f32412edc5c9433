"""The size and shape of a world model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WorldConfig:
    width: int = 64
    heads: int = 2
    feed_forward: int = 128
    layers: int = 2
    context: int = 4  # frames in the window; play remembers at least half of them
    reach: int = 2  # how many cells around the predicted one a position is shown from the last frame
    neighbour_width: int = 8


TILES = WorldConfig()
PIXELS = WorldConfig(layers=3, neighbour_width=16)
