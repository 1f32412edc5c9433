"""The size and shape of a map generator."""

from dataclasses import dataclass

from tileloom_models.blocks import Modulation


@dataclass(frozen=True)
class NetworkConfig:
    width: int = 64
    heads: int = 2
    feed_forward: int = 144
    layers: int = 8
    attention_every: int = 4  # the other blocks mix cells by convolution alone
    kernel: int = 5  # of the depthwise convolution in each block; 0 for none
    modulation: Modulation = "adaln-zero"
    dropout: float = 0.2
    style_slots: int = 2  # for each of the three views
    style_codes: int = 8
    style_width: int = 64


PRESETS = {
    "default": NetworkConfig(),
    "large": NetworkConfig(width=96, heads=3, feed_forward=224, layers=11, attention_every=3, dropout=0.0),
    "reference": NetworkConfig(
        width=256, heads=4, feed_forward=1024, layers=6, attention_every=1, kernel=0, modulation="adaln", dropout=0.1
    ),
}
