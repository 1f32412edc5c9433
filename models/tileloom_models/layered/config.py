"""The size and shape of a generator for layered maps."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LayeredConfig:
    width: int = 64
    feed_forward: int = 128
    layers: int = 3  # blocks that see every cell
    coarse_layers: int = 4  # blocks at half the resolution, which see twice as far for a quarter of the cost
    kernel: int = 3  # on a CPU, 5 takes four times as long to train
    dropout: float = 0.25


PRESETS = {
    "default": LayeredConfig(),
    "large": LayeredConfig(width=96, feed_forward=224, layers=5, coarse_layers=6),
}
