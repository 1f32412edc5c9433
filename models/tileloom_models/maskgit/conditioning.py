"""The five conditions, each embedded as one vector."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from tileloom.generate.profile import Profile
from tileloom.maps.conditions import Condition
from tileloom_models.maskgit.config import NetworkConfig

LABEL_WIDTH = 16
FREQUENCIES = 8


class Labels(nn.Module):
    """An embedding for each label, concatenated and never summed, through one linear layer."""

    def __init__(self, conditions: Sequence[Condition], width: int) -> None:
        super().__init__()
        self.names = [condition.name for condition in conditions]
        self.embeddings = nn.ModuleList(nn.Embedding(len(c.levels) + 1, LABEL_WIDTH) for c in conditions)
        self.mix = nn.Linear(len(conditions) * LABEL_WIDTH, width)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        parts = [embed(inputs[name]) for name, embed in zip(self.names, self.embeddings, strict=True)]
        return self.mix(torch.cat(parts, dim=-1))


class Progress(nn.Module):
    """The share of cells still masked, as a diffusion model embeds its time step."""

    frequencies: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("frequencies", torch.logspace(0, 1.5, FREQUENCIES), persistent=False)
        self.mlp = nn.Sequential(nn.Linear(2 * FREQUENCIES, width), nn.SiLU(), nn.Linear(width, width))

    def forward(self, share: Tensor) -> Tensor:
        angles = share * self.frequencies
        return self.mlp(torch.cat([angles.sin(), angles.cos()], dim=-1))


class Budget(nn.Module):
    """How many of each tile are still to be placed; a negative count is unspecified."""

    def __init__(self, tiles: int, width: int) -> None:
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(3 * tiles, width), nn.SiLU(), nn.Linear(width, width))
        self.usual_log_share = nn.Parameter(torch.full((tiles,), 1 / tiles).log())

    def forward(self, budget: Tensor, masked: Tensor) -> tuple[Tensor, Tensor]:
        """The vector, and the log of each tile's share: added to the logits, it leaves only the departure to learn."""
        known, left, cells = (budget + 1).clamp(0, 1), budget.clamp(min=0), masked.clamp(min=1)
        vector = self.mlp(torch.cat([known, 3 * left / cells, (1 + left).log() / 3], dim=-1))
        return vector, torch.lerp(self.usual_log_share, ((left + 0.01) / cells).log(), known)


class Conditioning(nn.Module):
    def __init__(self, config: NetworkConfig, profile: Profile) -> None:
        super().__init__()
        self.mask = len(profile.tileset)
        groups = ([c for c in profile.conditions if c.is_density == density] for density in (False, True))
        self.labels = nn.ModuleList(Labels(group, config.width) for group in groups if group)
        self.style = nn.Linear(config.style_width, config.width, bias=False)
        self.progress = Progress(config.width)
        self.budget = Budget(len(profile.tileset), config.width)

    def forward(self, inputs: Mapping[str, Tensor], z: Tensor) -> tuple[list[Tensor], Tensor]:
        """A vector [batch, width] for each condition, and the budget's term for the logits."""
        is_masked = (inputs["tokens"] == self.mask).float().flatten(1)
        budget, log_shares = self.budget(inputs["budget"], is_masked.sum(1, keepdim=True))
        progress = self.progress(is_masked.mean(1, keepdim=True))
        return [*(labels(inputs) for labels in self.labels), self.style(z.mean(1)), progress, budget], log_shares
