"""The AdaLN MaskGIT: masked tokens and conditions in, logits for every cell out."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.generate.profile import Profile
from tileloom_models.blocks import AdaptiveNorm, Block
from tileloom_models.maskgit.conditioning import Conditioning
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.maskgit.style import StyleEncoder

FAR = 8  # distances to an edge from here up look alike, so that any size of map is familiar


class Position(nn.Module):
    """A cell's place along one axis, as its distance from each end that is a real edge of the map."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_start, self.from_end = (nn.Parameter(torch.randn(FAR + 1, width) * 0.1) for _ in range(2))

    def forward(self, length: int, edges: Tensor) -> Tensor:
        """`edges` [batch, 2] -> [batch, length, width]"""
        distance = torch.arange(length, device=edges.device).clamp(max=FAR)
        ends = torch.stack([self.from_start[distance], self.from_end[distance.flip(0)]])
        return (edges @ ends.flatten(1)).reshape(edges.shape[0], length, -1)


class Phase(nn.Module):
    """A cell's place within the period that the maps repeat in."""

    def __init__(self, period: tuple[int, int], width: int) -> None:
        super().__init__()
        self.row, self.column = (nn.Embedding(length, width) for length in period)

    def forward(self, height: int, width: int, origin: Tensor) -> Tensor:
        y = (origin[:, 0, None] + torch.arange(height, device=origin.device)) % self.row.num_embeddings
        x = (origin[:, 1, None] + torch.arange(width, device=origin.device)) % self.column.num_embeddings
        return (self.row(y)[:, :, None] + self.column(x)[:, None]) / 2


class Cells(nn.Module):
    """Embeds each cell with its 3x3 neighbourhood, its mirror images and its position."""

    def __init__(self, tiles: int, width: int) -> None:
        super().__init__()
        channels = 8 if tiles < 8 else 16 if tiles < 64 else 32
        self.embedding = nn.Embedding(tiles + 1, channels)
        self.neighbourhood = nn.Conv2d(channels, width, 3, padding=1)
        self.mirrors = nn.Linear(3 * channels, width, bias=False)
        self.row, self.column = Position(width), Position(width)

    def forward(self, tokens: Tensor, edges: Tensor) -> Tensor:
        _, height, width = tokens.shape
        tiles = self.embedding(tokens)
        x = self.neighbourhood(tiles.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        # Designers often mirror part of a layout. Only a whole map has mirror images.
        mirrored = torch.cat([tiles.flip(2), tiles.flip(1), tiles.flip(1, 2)], dim=-1)
        x = x + self.mirrors(mirrored * edges.amin(1)[:, None, None, None])
        return x + self.row(height, edges[:, :2])[:, :, None] + self.column(width, edges[:, 2:])[:, None]


class MaskGIT(nn.Module):
    def __init__(self, config: NetworkConfig, profile: Profile) -> None:
        super().__init__()
        self.config = config
        self.style = StyleEncoder(config, profile.tileset)
        self.conditioning = Conditioning(config, profile)
        self.cells = Cells(len(profile.tileset), config.width)
        self.phase = Phase(profile.period, config.width) if profile.period else None
        every = config.attention_every
        heads = [config.heads * (layer % every == every // 2) for layer in range(config.layers)]
        self.blocks = nn.ModuleList(
            Block(config.width, n, config.feed_forward, config.modulation, config.kernel, config.dropout) for n in heads
        )
        self.norm = AdaptiveNorm(config.width, "adaln")
        self.head = nn.Linear(config.width, len(profile.tileset), bias=False)
        nn.init.normal_(self.head.weight, std=0.01)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """The exported graph: named inputs -> logits [batch, height, width, tiles]."""
        is_given = inputs["style"] < self.config.style_codes
        z = self.style.quantiser.lookup(torch.where(is_given, inputs["style"], 0))
        return self.predict(inputs, z * is_given[..., None])

    def predict(self, inputs: Mapping[str, Tensor], z: Tensor) -> Tensor:
        """`z` is [batch, slots, style width], and zero where the style is unspecified."""
        vectors, log_shares = self.conditioning(inputs, z)
        x = self.cells(inputs["tokens"], inputs["edges"])
        if self.phase:
            x = x + self.phase(x.shape[1], x.shape[2], inputs["origin"])
        return self.head(self.transform(x, vectors)) + log_shares[:, None, None]

    def transform(self, x: Tensor, vectors: list[Tensor]) -> Tensor:
        """The blocks and the final norm, on [batch, height, width, channels], steered by the sum of the vectors."""
        c = F.silu(sum(vectors[1:], vectors[0]))[:, None, None]
        for block in self.blocks:
            x = block(x, c)
        return self.norm(x, c)[0]
