"""The five contestants. They share the trunk and the condition vectors, and differ in how those reach the cells."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.generate.profile import Profile
from tileloom_models.blocks import Attention, Modulation
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.maskgit.network import MaskGIT

TRUNK = NetworkConfig(width=64, heads=2, feed_forward=128, layers=4, attention_every=1, kernel=3, dropout=0.05)


class PlainNorms(MaskGIT):
    """The trunk with ordinary layer norms, the last one included, so that no condition gets in through them."""

    blocks: Any  # the ways below take each Block apart, and a ModuleList does not know its members' type
    norm: Any

    def __init__(self, config: NetworkConfig, profile: Profile) -> None:
        super().__init__(replace(config, modulation="none"), profile)
        self.norm = nn.LayerNorm(config.width)


class InContext(PlainNorms):
    """Each condition is one more token of the sequence. Having no neighbours, it skips the convolution."""

    def transform(self, x: Tensor, vectors: list[Tensor]) -> Tensor:
        shape, sizes = x.shape, [x.shape[1] * x.shape[2], len(vectors)]
        x = torch.cat([x.flatten(1, 2), torch.stack(vectors, 1)], 1)  # [batch, cells + conditions, width]
        for block in self.blocks:
            convolve, widen, activate, narrow = block.feed_forward
            x = _self_attention(block, x)
            cells, conditions = block.feed_forward_norm(x, None)[0].split(sizes, 1)
            h = torch.cat([convolve(cells.reshape(shape)).flatten(1, 2), conditions], 1)
            x = x + block.dropout(narrow(activate(widen(h))))
        return self.norm(x[:, : sizes[0]].reshape(shape))


class CrossAttention(PlainNorms):
    """The conditions are a memory, which each block reads between its self-attention and its feed-forward."""

    def __init__(self, config: NetworkConfig, profile: Profile) -> None:
        super().__init__(config, profile)
        self.memory_norm = nn.LayerNorm(config.width)
        self.read_norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in self.blocks)
        self.reads = nn.ModuleList(Attention(config.width, config.heads) for _ in self.blocks)

    def transform(self, x: Tensor, vectors: list[Tensor]) -> Tensor:
        memory = self.memory_norm(torch.stack(vectors, 1))  # [batch, conditions, width]
        for block, norm, read in zip(self.blocks, self.read_norms, self.reads, strict=True):
            x = _self_attention(block, x)
            x = x + block.dropout(read(norm(x), memory=memory))
            x = x + block.dropout(block.feed_forward(block.feed_forward_norm(x, None)[0]))
        return self.norm(x)


class FiLM(PlainNorms):
    """The sum of the conditions scales and shifts each feed-forward's hidden layer, before its activation."""

    def __init__(self, config: NetworkConfig, profile: Profile) -> None:
        super().__init__(config, profile)
        self.films = nn.ModuleList(nn.Linear(config.width, 2 * config.feed_forward) for _ in self.blocks)

    def transform(self, x: Tensor, vectors: list[Tensor]) -> Tensor:
        c = F.silu(sum(vectors[1:], vectors[0]))[:, None, None]
        for block, film in zip(self.blocks, self.films, strict=True):
            convolve, widen, activate, narrow = block.feed_forward
            scale, shift = film(c).chunk(2, dim=-1)
            x = _self_attention(block, x)
            h = widen(convolve(block.feed_forward_norm(x, None)[0]))
            x = x + block.dropout(narrow(activate(h * (1 + scale) + shift)))
        return self.norm(x)


def _self_attention(block: Any, x: Tensor) -> Tensor:
    return x + block.dropout(block.attention(block.attention_norm(x, None)[0]))


def _product(modulation: Modulation) -> Callable[[NetworkConfig, Profile], MaskGIT]:
    return lambda config, profile: MaskGIT(replace(config, modulation=modulation), profile)


WAYS: dict[str, Callable[[NetworkConfig, Profile], MaskGIT]] = {
    "in-context": InContext,
    "cross-attention": CrossAttention,
    "FiLM": FiLM,
    "adaLN": _product("adaln"),
    "adaLN-Zero": _product("adaln-zero"),
}
