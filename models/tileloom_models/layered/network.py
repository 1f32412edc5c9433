"""The AdaLN MaskGIT for layered maps. It works in one map's own stacks, and answers only for the cells asked about."""

from collections.abc import Mapping
from functools import partial
from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.generate.profile import Profile
from tileloom_models.blocks import AdaptiveNorm, Block
from tileloom_models.layered.config import LayeredConfig
from tileloom_models.layered.vocabulary import Vocabulary, log_shares
from tileloom_models.maskgit.conditioning import Progress
from tileloom_models.maskgit.network import Position

INPUTS = ("tokens", "edges", "tiles", "looks", "mix", "cells")
REACH = 4  # of the cells that may be repeated
SIDE = 2 * REACH + 3  # of the square that holds those cells and their neighbours
RING = [(dy, dx) for dy, dx in product((-1, 0, 1), repeat=2) if dy or dx]
NEARBY = [(dy, dx) for dy, dx in product(range(-REACH, REACH + 1), repeat=2) if 0 < abs(dy) + abs(dx) <= REACH]
NEIGHBOUR_WIDTH = 32
MIX_WEIGHT = 0.5
LEAST_WEIGHT = 1e-12
MAX_VOTE = 7.0  # as a logarithm; all the votes together then fit in a 16-bit float


def pick(rows: Tensor, indices: Tensor) -> Tensor:
    """Each example's own rows: [batch, rows, width] and [batch, ...] -> [batch, ..., width]."""
    starts = torch.arange(rows.shape[0], device=rows.device)[:, None] * rows.shape[1]
    picked = rows.flatten(0, 1).index_select(0, (indices.flatten(1) + starts).flatten())
    return picked.reshape(*indices.shape, rows.shape[2])


def surroundings(tokens: Tensor, cells: Tensor, undrawn: Tensor) -> Tensor:
    """[batch, cells, SIDE * SIDE]: the tokens round each cell, with `undrawn` beyond the sides."""
    batch, height, width = tokens.shape
    # Tokens are only ever picked by index, since that is all that every GPU can do with integers.
    listed = torch.cat([undrawn.expand(batch, 1), tokens.flatten(1)], dim=1)
    numbers = torch.arange(1, height * width + 1, device=tokens.device).reshape(height, width)
    padded = F.pad(numbers, (SIDE // 2,) * 4)  # where in `listed` each cell is
    places = torch.arange(padded.numel(), device=tokens.device).reshape(padded.shape)
    corners = places[:height, :width].flatten().index_select(0, cells.flatten()).reshape(cells.shape)
    square = corners[..., None] + places[:SIDE, :SIDE].flatten()
    return pick(listed.index_select(1, padded.flatten())[..., None], square).reshape(square.shape)


def _places(offsets: list[tuple[int, int]]) -> Tensor:
    return torch.tensor([(dy + SIDE // 2) * SIDE + dx + SIDE // 2 for dy, dx in offsets])


class Repeats(nn.Module):
    """Each nearby cell votes for its own stack, the more so if it has the same neighbours as the cell in question.

    This continues rows of trees, fences and shores, even of stacks that the model never saw.
    """

    nearby: Tensor
    rings: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("nearby", _places(NEARBY), persistent=False)
        rings = _places([(y + dy, x + dx) for dy, dx in RING for y, x in NEARBY])
        self.register_buffer("rings", rings, persistent=False)
        self.by_place, self.by_match = nn.Linear(width, len(NEARBY)), nn.Linear(width, len(RING))
        nn.init.constant_(self.by_place.bias, -1)
        nn.init.constant_(self.by_match.bias, 0.7)

    def forward(self, x: Tensor, square: Tensor, known_ring: Tensor, logits: Tensor) -> Tensor:
        """`known_ring` [batch, cells, 8] is negative where a neighbour is undrawn. Returns a term for the logits."""
        rings = _columns(square.int(), self.rings).unflatten(2, (len(RING), len(NEARBY)))
        matches = (rings == known_ring.int()[..., None]).to(x.dtype)
        strength = self.by_place(x) + (self.by_match(x)[..., None] * matches).sum(2)
        votes = strength.float().clamp(max=MAX_VOTE).exp()
        totals = logits.new_ones(*logits.shape[:2], logits.shape[2] + 1, dtype=votes.dtype)
        return totals.scatter_add(2, _columns(square, self.nearby), votes)[..., :-1].log()


def _columns(square: Tensor, places: Tensor) -> Tensor:
    return square.index_select(2, places)


class LayeredMaskGIT(nn.Module):
    ring: Tensor

    def __init__(self, config: LayeredConfig, profile: Profile) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.vocabulary = Vocabulary(profile, width)
        self.undrawn = nn.Parameter(torch.zeros(width))
        self.row, self.column = Position(width), Position(width)
        self.mix, self.progress, self.edges = nn.Linear(width, width), Progress(width), nn.Linear(4, width)
        self.dropout = nn.Dropout(config.dropout)
        block = partial(Block, width, 0, config.feed_forward, "adaln-zero", config.kernel, config.dropout)
        self.fine = nn.ModuleList(block() for _ in range(config.layers))
        self.coarse = nn.ModuleList(block() for _ in range(config.coarse_layers))
        self.register_buffer("ring", _places(RING), persistent=False)
        self.as_neighbour = nn.Linear(width, NEIGHBOUR_WIDTH, bias=False)
        self.neighbours = nn.Linear(len(RING) * NEIGHBOUR_WIDTH, width, bias=False)
        self.last = Block(width, 0, 2 * config.feed_forward, "adaln-zero", dropout=config.dropout)
        self.norm = AdaptiveNorm(width, "adaln")
        self.head = nn.Linear(width, width)
        nn.init.normal_(self.head.weight, std=0.01)
        self.repeats = Repeats(width)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """The exported graph: INPUTS -> logits [batch, cells, stacks]."""
        tokens, edges, mix, cells = inputs["tokens"], inputs["edges"], inputs["mix"], inputs["cells"]
        undrawn = torch.ones_like(inputs["tiles"][0]).sum()  # the number of stacks, as a tensor of the graph
        stacks = self.vocabulary(inputs["tiles"], inputs["looks"], mix)  # [batch, stacks, width]
        vectors = torch.cat([self.dropout(stacks), self.undrawn.expand(stacks.shape[0], 1, -1)], dim=1)
        c = self._condition(stacks, mix, (tokens == undrawn).float().mean((1, 2)), edges)

        x = pick(vectors, tokens)
        x = x + self.row(x.shape[1], edges[:, :2])[:, :, None] + self.column(x.shape[2], edges[:, 2:])[:, None]
        x = pick(self._transform(x, c[:, None]).flatten(1, 2), cells)

        square = surroundings(tokens, cells, undrawn)
        ring = _columns(square, self.ring)
        x = x + self.neighbours(pick(self.as_neighbour(vectors), ring).flatten(2))
        x = self.norm(self.last(x, c), c)[0]
        logits = self.head(x) @ stacks.transpose(1, 2) + MIX_WEIGHT * log_shares(mix)[:, None]
        return logits + self.repeats(x, square, torch.where(ring == undrawn, -1, ring), logits)

    def _condition(self, stacks: Tensor, mix: Tensor, masked_share: Tensor, edges: Tensor) -> Tensor:
        """[batch, 1, width]: the one vector that drives every layer norm."""
        weights = mix.clamp(min=LEAST_WEIGHT).sqrt()[:, None]  # so that the ground does not drown out the houses
        wanted = self.dropout(weights @ stacks / weights.sum(2, keepdim=True))
        return F.silu(self.mix(wanted) + (self.progress(masked_share[:, None]) + self.edges(edges))[:, None])

    def _transform(self, x: Tensor, c: Tensor) -> Tensor:
        """On [batch, height, width, channels]. The coarse blocks come after the first fine one."""
        x = self.fine[0](x, c)
        pooled = coarse = F.avg_pool2d(x.permute(0, 3, 1, 2), 3, stride=2, padding=1).permute(0, 2, 3, 1)
        for block in self.coarse:
            coarse = block(coarse, c)
        down, across = ((torch.arange(length, device=x.device) / 2).int() for length in x.shape[1:3])
        x = x + (coarse - pooled).index_select(2, across).index_select(1, down)
        for block in self.fine[1:]:
            x = block(x, c)
        return x
