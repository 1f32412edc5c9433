"""The transformer block that the map generator and the world model share."""

from collections.abc import Callable
from typing import Literal

from torch import Tensor, nn
from torch.nn import functional as F

Modulation = Literal["none", "adaln", "adaln-zero"]
Attend = Callable[[Tensor, Tensor, Tensor], Tensor]  # queries, keys, values: [batch, heads, positions, head width]


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width, bias=False) for _ in range(4))

    def forward(
        self, x: Tensor, attend: Attend = F.scaled_dot_product_attention, memory: Tensor | None = None
    ) -> Tensor:
        """`x` is [batch, ..., width]. `attend` is where a caller brings in a causal mask or a key/value cache."""
        memory = x if memory is None else memory
        mixed = attend(self._heads(self.query(x)), self._heads(self.key(memory)), self._heads(self.value(memory)))
        return self.out(mixed.transpose(1, 2).reshape(x.shape))

    def _heads(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[0], -1, self.heads, x.shape[-1] // self.heads).transpose(1, 2)


class Depthwise(nn.Conv2d):
    """Mixes each channel with its neighbours, on [batch, height, width, channels]."""

    def __init__(self, width: int, kernel: int) -> None:
        super().__init__(width, width, kernel, padding=kernel // 2, groups=width, bias=False)
        self.weight.data[:, :, kernel // 2, kernel // 2] += 1

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class AdaptiveNorm(nn.Module):
    """A layer norm whose scale and shift come from the condition vector. adaLN-Zero adds a gate for the branch."""

    def __init__(self, width: int, modulation: Modulation) -> None:
        super().__init__()
        self.vectors = {"none": 0, "adaln": 2, "adaln-zero": 3}[modulation]
        self.norm = nn.LayerNorm(width, elementwise_affine=not self.vectors)
        if self.vectors:
            self.regress = nn.Linear(width, self.vectors * width)
        if modulation == "adaln-zero":
            nn.init.zeros_(self.regress.weight)
            nn.init.zeros_(self.regress.bias)

    def forward(self, x: Tensor, c: Tensor | None) -> tuple[Tensor, Tensor | None]:
        if not self.vectors:
            return self.norm(x), None
        scale, shift, *gate = self.regress(c).chunk(self.vectors, dim=-1)
        return self.norm(x) * (1 + scale) + shift, gate[0] if gate else None


class Block(nn.Module):
    """Pre-norm attention, then a GELU feed-forward. `heads=0` leaves out the attention.

    A `kernel` puts a depthwise convolution before the feed-forward; `x` is then [batch, height, width, channels].
    """

    def __init__(
        self,
        width: int,
        heads: int,
        feed_forward: int,
        modulation: Modulation = "none",
        kernel: int = 0,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.attention = Attention(width, heads) if heads else None
        if heads:
            self.attention_norm = AdaptiveNorm(width, modulation)
        self.feed_forward_norm = AdaptiveNorm(width, modulation)
        self.feed_forward = nn.Sequential(
            Depthwise(width, kernel) if kernel else nn.Identity(),
            nn.Linear(width, feed_forward),
            nn.GELU(),
            nn.Linear(feed_forward, width, bias=False),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, c: Tensor | None = None, attend: Attend = F.scaled_dot_product_attention) -> Tensor:
        """`c` is SiLU of the condition vector, shaped to broadcast over `x`."""
        if self.attention:
            h, gate = self.attention_norm(x, c)
            x = self._add(x, self.attention(h, attend), gate)
        h, gate = self.feed_forward_norm(x, c)
        return self._add(x, self.feed_forward(h), gate)

    def _add(self, x: Tensor, branch: Tensor, gate: Tensor | None) -> Tensor:
        return x + self.dropout(branch if gate is None else branch * gate)
