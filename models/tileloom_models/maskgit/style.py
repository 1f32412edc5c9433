"""The encoder that sums up a map as a few style codes."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.maps.tileset import TileSet
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.quantiser import Quantiser

VIEWS = 3
CHANNELS = 16


class StyleEncoder(nn.Module):
    """Looks at three views of a map: walls; walls with gates and entrances; everything. It skips masked cells."""

    views: Tensor  # [tiles + 1, VIEWS]: the embedding row that each token shows in each view

    def __init__(self, config: NetworkConfig, tileset: TileSet) -> None:
        super().__init__()
        self.mask = tiles = len(tileset)
        self.slots = VIEWS * config.style_slots
        shown = np.stack([tileset.having("wall"), tileset.having("wall", "gate", "entrance"), np.ones(tiles, bool)], 1)
        rows = np.vstack([np.where(shown, np.arange(tiles)[:, None], tiles + 1), np.full(VIEWS, tiles)])
        self.register_buffer("views", torch.tensor(rows + np.arange(VIEWS) * (tiles + 2)), persistent=False)
        self.embedding = nn.Embedding(VIEWS * (tiles + 2), CHANNELS // 2)
        self.patterns = nn.Sequential(
            nn.Conv2d(VIEWS * CHANNELS // 2, VIEWS * CHANNELS, 3, padding=1, groups=VIEWS),
            nn.GELU(),
            nn.Conv2d(VIEWS * CHANNELS, VIEWS * CHANNELS, 3, padding=1, groups=VIEWS),
            nn.GELU(),
        )
        # Pooled patterns differ little from map to map; standardised, they spread over the codebook.
        self.spread = nn.BatchNorm1d(VIEWS * CHANNELS, affine=False, momentum=0.02)
        self.project = nn.Conv1d(VIEWS * CHANNELS, self.slots * config.style_width, 1, groups=VIEWS)
        self.quantiser = Quantiser(self.slots, config.style_codes, config.style_width)

    def vectors(self, tokens: Tensor) -> Tensor:
        """[batch, height, width] -> [batch, slots, style width]"""
        seen = self.embedding(self.views[tokens]).flatten(3).permute(0, 3, 1, 2)
        known = (tokens != self.mask).float()[:, None]
        pooled = (self.patterns(seen) * known).sum((2, 3)) / known.sum((2, 3)).clamp(min=1)
        vectors = self.project(self.spread(pooled)[..., None]).reshape(tokens.shape[0], self.slots, -1)
        return F.layer_norm(vectors, vectors.shape[-1:])

    def forward(self, tokens: Tensor) -> Tensor:
        """[batch, height, width] -> codes [batch, slots]"""
        return self.quantiser.nearest(self.vectors(tokens))
