"""The pipeline that Tileloom's design comes from, as a yardstick. It shares no code with the product.

Three stages of 18 unmasking steps, each a pass of the `reference` network (256 wide, 4 heads, feed-forward 1024,
6 plain adaLN layers) over one 13x13 map in eager PyTorch. The weights are random, which does not change the time.
"""

import math
import time

import torch
from torch import nn
from torch.nn import functional as F

WIDTH, HEADS, FEED_FORWARD, LAYERS = 256, 4, 1024, 6
CELLS, TILES, STAGES, STEPS = 169, 6, 3, 18


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.modulation = nn.Linear(WIDTH, 4 * WIDTH)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, FEED_FORWARD), nn.GELU(), nn.Linear(FEED_FORWARD, WIDTH))

    def forward(self, x: torch.Tensor, c: torch.Tensor) -> torch.Tensor:
        scale1, shift1, scale2, shift2 = self.modulation(F.silu(c)).chunk(4)
        qkv = self.qkv(F.layer_norm(x, [WIDTH]) * (1 + scale1) + shift1)
        q, k, v = qkv.view(1, CELLS, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        x = x + self.out(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))
        return x + self.mlp(F.layer_norm(x, [WIDTH]) * (1 + scale2) + shift2)


class Stage(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.positions = nn.Embedding(TILES + 1, WIDTH), nn.Parameter(torch.randn(CELLS, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, TILES)

    def forward(self, tokens: torch.Tensor, c: torch.Tensor) -> torch.Tensor:
        x = (self.tokens(tokens) + self.positions)[None]
        for layer in self.layers:
            x = layer(x, c)
        return self.head(F.layer_norm(x[0], [WIDTH]))


class Baseline:
    def __init__(self) -> None:
        self.stages = [Stage().eval() for _ in range(STAGES)]

    @torch.inference_mode()
    def draw(self) -> torch.Tensor:
        c = torch.randn(WIDTH)
        for stage in self.stages:
            tokens = torch.full([CELLS], TILES)
            for step in range(1, STEPS + 1):
                chances = stage(tokens, c).softmax(-1)
                drawn = torch.multinomial(chances, 1)
                confidence = torch.where(tokens == TILES, chances.gather(1, drawn)[:, 0], 2)
                tokens = torch.where(tokens == TILES, drawn[:, 0], tokens)
                tokens[confidence.argsort()[: int(CELLS * math.cos(math.pi / 2 * step / STEPS))]] = TILES
        return tokens.view(13, 13)


if __name__ == "__main__":
    baseline = Baseline()
    for _ in range(3):
        started = time.perf_counter()
        baseline.draw()
        print(f"{1000 * (time.perf_counter() - started):.0f} ms a map")
