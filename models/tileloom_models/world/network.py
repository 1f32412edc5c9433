"""The causal transformer over frame, action, frame ... frame."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.play.game import Game
from tileloom.play.network import cache_names
from tileloom_models.blocks import Block
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.tokenizer import Tokenizer

HIDDEN = -1e9  # added to the attention score of a later position


class Embedder(nn.Module):
    """Turns positions of the window into vectors, from nothing that comes later in the sequence.

    Beside its token and its place, a position is shown the latest action, and the last frame around the cell that
    it predicts. Most rules of a game are local, so they need not wait for attention to find the right cells.
    """

    frame: Tensor  # [positions]: the frame of the cell, or for an action, the frame that it leads to
    cell: Tensor  # [positions]: -1 for an action
    sources: Tensor  # [positions, 1 + neighbours]: where among the window's cells the token and its neighbourhood are
    action_mean: Tensor
    action_spread: Tensor

    def __init__(self, config: WorldConfig, game: Game) -> None:
        super().__init__()
        self.vocabulary = game.vocabulary  # one more token marks an action, and a cell that is not there
        frame, cell = np.divmod(np.arange(1, config.context * (game.tokens + 1)), game.tokens + 1)
        sources = _sources(frame, cell - 1, game, config)
        for name, table in ("frame", frame), ("cell", cell - 1), ("sources", sources):
            self.register_buffer(name, torch.from_numpy(table), persistent=False)
        self.register_buffer("action_mean", torch.zeros(len(game.actions)))
        self.register_buffer("action_spread", torch.ones(len(game.actions)))
        self.token = nn.Embedding(game.vocabulary + 1, config.width)
        self.spatial = nn.Embedding(game.tokens, config.width)
        self.temporal = nn.Embedding(config.context, config.width)
        self.action = nn.Linear(len(game.actions), config.width)
        self.neighbour = nn.Embedding(game.vocabulary + 1, config.neighbour_width)
        self.neighbourhood = nn.Linear((sources.shape[1] - 1) * config.neighbour_width, config.width, bias=False)
        for embedding in self.token, self.spatial, self.temporal:
            nn.init.normal_(embedding.weight, std=0.1)

    def standardise(self, actions: Tensor) -> None:
        """From now on, centre and scale continuous actions like these, [steps, numbers]."""
        spread = actions.std(0, correction=0)
        self.action_mean.copy_(actions.mean(0))
        self.action_spread.copy_(torch.where(spread > 1e-9, spread, 1))

    def forward(self, frames: Tensor, actions: Tensor, positions: Tensor) -> Tensor:
        """[batch, context, tokens], [batch, context - 1, numbers], [n] -> [batch, n, width]"""
        cells = torch.cat([frames.flatten(1), frames.new_full((frames.shape[0], 1), self.vocabulary)], 1)
        is_cell = (self.cell >= 0).long()
        places = self.spatial(self.cell.clamp(min=0)) * is_cell[:, None] + self.temporal(self.frame - 1 + is_cell)
        acted = F.pad(self.action((actions - self.action_mean) / self.action_spread), (0, 0, 1, 0))
        own = cells.index_select(1, self.sources[:, 0].index_select(0, positions))
        around = self.neighbour(cells).index_select(1, self.sources[:, 1:].index_select(0, positions).flatten())
        return (
            self.token(own)
            + places.index_select(0, positions)
            + acted.index_select(1, self.frame.index_select(0, positions))
            + self.neighbourhood(around.reshape(frames.shape[0], -1, self.neighbourhood.in_features))
        )


def _sources(frame: np.ndarray, cell: np.ndarray, game: Game, config: WorldConfig) -> np.ndarray:
    rows, columns = game.grid
    nowhere = config.context * game.tokens
    down, right = np.mgrid[-config.reach : config.reach + 1, -config.reach : config.reach + 1].reshape(2, -1)
    row, column = np.divmod(cell[:, None] + 1, columns)
    y, x = row + down, column + right
    there = (frame[:, None] > 0) & (row < rows) & (y >= 0) & (y < rows) & (x >= 0) & (x < columns)
    around = np.where(there, (frame[:, None] - 1) * game.tokens + y * columns + x, nowhere)
    return np.column_stack([np.where(cell >= 0, frame * game.tokens + cell, nowhere), around])


class WorldNetwork(nn.Module):
    def __init__(self, config: WorldConfig, game: Game) -> None:
        super().__init__()
        self.config, self.game = config, game
        self.embedder = Embedder(config, game)
        self.blocks = nn.ModuleList(
            Block(config.width, config.heads, config.feed_forward) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(config.width)
        self.head = nn.Linear(config.width, game.vocabulary)
        # Trained first, and kept here so that one checkpoint holds the whole model.
        self.tokenizer = None if game.tileset else Tokenizer(game).requires_grad_(False)

    def predict(self, frames: Tensor, actions: Tensor, length: int | None = None) -> Tensor:
        """The logits at the window's first `length` positions, or at all of them: [batch, positions, vocabulary]."""
        x = self.embedder(frames, actions, torch.arange(length or len(self.embedder.frame), device=frames.device))
        for block in self.blocks:
            x = block(x, attend=partial(F.scaled_dot_product_attention, is_causal=True))
        return self.head(self.norm(x))

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        """The exported graph: the logits at `positions`, which follow the cached ones, and the longer cache."""
        positions = inputs["positions"]
        past = iter([inputs[name] for name in cache_names(len(self.blocks))])
        seen = torch.arange(inputs["keys.0"].shape[2] + positions.shape[0], device=positions.device)
        mask = F.relu(seen.float() - positions.float()[:, None]) * HIDDEN
        cache: list[Tensor] = []

        def attend(queries: Tensor, *new: Tensor) -> Tensor:
            keys, values = (torch.cat([next(past), part], 2) for part in new)
            cache.extend((keys, values))
            return (queries * queries.shape[-1] ** -0.5 @ keys.transpose(2, 3) + mask).softmax(-1) @ values

        x = self.embedder(inputs["frames"], inputs["actions"], positions)
        for block in self.blocks:
            x = block(x, attend=attend)
        return self.head(self.norm(x)), *cache

    def token_losses(self, frames: Tensor, actions: Tensor) -> Tensor:
        """The cross-entropy of every frame token but the very first, [batch, context * tokens - 1].

        An action's position predicts the next frame's first token, and a frame's last position predicts nothing.
        """
        logits = F.pad(self.predict(frames, actions), (0, 0, 1, 0)).unflatten(1, (self.config.context, -1))
        logits = logits[:, :, :-1].flatten(1, 2)[:, 1:]
        targets = frames.flatten(1)[:, 1:]
        return F.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none").view_as(targets)
