"""Vector quantisation, for the style encoder and the frame tokenizer."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DECAY = 0.98
DEAD_SHARE = 0.03  # of a code's fair share of use


class Quantiser(nn.Module):
    """A codebook for each of `slots`. Codes follow the moving mean of their vectors, and dead ones are revived."""

    codebook: Tensor  # [slots, codes, width]
    usage: Tensor  # [slots, codes]

    def __init__(self, slots: int, codes: int, width: int) -> None:
        super().__init__()
        self.register_buffer("codebook", torch.randn(slots, codes, width))
        self.register_buffer("usage", torch.zeros(slots, codes))

    def nearest(self, vectors: Tensor) -> Tensor:
        """[n, slots, width] -> codes [n, slots]"""
        match = vectors.transpose(0, 1) @ self.codebook.transpose(1, 2) - self.codebook.square().sum(-1)[:, None] / 2
        return match.argmax(-1).transpose(0, 1)

    def lookup(self, codes: Tensor) -> Tensor:
        """Codes [n, slots] -> [n, slots, width]"""
        slots, size, _ = self.codebook.shape
        return F.embedding(codes + torch.arange(slots, device=codes.device) * size, self.codebook.flatten(0, 1))

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The quantised vectors with a straight-through gradient, their codes, and the commitment loss."""
        with torch.autocast(vectors.device.type, enabled=False):
            vectors = vectors.float()
            codes = self.nearest(vectors.detach())
            quantised = self.lookup(codes)
            if self.training:
                self._follow(vectors.detach(), codes)
            return vectors + (quantised - vectors).detach(), codes, F.mse_loss(vectors, quantised)

    def _follow(self, vectors: Tensor, codes: Tensor) -> None:
        size = self.codebook.shape[1]
        chosen = (codes[..., None] == torch.arange(size, device=codes.device)).float() / len(codes)
        total = torch.einsum("nsk,nsw->skw", chosen, vectors)
        kept = DECAY * self.usage
        usage = kept + (1 - DECAY) * chosen.sum(0)
        codebook = (kept[..., None] * self.codebook + (1 - DECAY) * total) / usage[..., None].clamp(min=1e-9)
        dead = usage < DEAD_SHARE / size
        fresh = vectors[torch.randint(len(vectors), (size,), device=codes.device)].transpose(0, 1)
        fresh = fresh + 0.05 * vectors.std() * torch.randn_like(fresh)  # two equal codes would tie
        self.codebook.copy_(torch.where(dead[..., None], fresh, codebook))
        self.usage.copy_(torch.where(dead, 0.25 / size, usage))
