"""The VQ tokenizer for pixel frames. Each square patch gets one code, whatever lies around it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.play.game import Game
from tileloom_models.quantiser import Quantiser

HIDDEN, CODE_WIDTH = 128, 16


class Tokenizer(nn.Module):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        numbers = 3 * game.patch**2
        self.encoder = nn.Sequential(nn.Linear(numbers, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, CODE_WIDTH))
        self.quantiser = Quantiser(1, game.vocabulary, CODE_WIDTH)
        self.decoder = nn.Sequential(nn.Linear(CODE_WIDTH, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, numbers))

    def patches(self, pixels: Tensor) -> Tensor:
        """[batch, height, width, 3] -> [batch * tokens, numbers]. The last patches are filled up with black."""
        (rows, columns), side = self.game.grid, self.game.patch
        padded = F.pad(pixels, (0, 0, 0, columns * side - self.game.width, 0, rows * side - self.game.height))
        return padded.reshape(-1, side, columns, side * 3).transpose(1, 2).reshape(-1, 3 * side**2)

    def vectors(self, patches: Tensor) -> Tensor:
        """Patches from 0 to 255 -> [patches, 1, code width]"""
        return F.layer_norm(self.encoder(patches.float() / 64 - 2), (CODE_WIDTH,))[:, None]

    def encode(self, pixels: Tensor) -> Tensor:
        """uint8 [batch, height, width, 3] -> tokens [batch, tokens]"""
        return self.quantiser.nearest(self.vectors(self.patches(pixels.float()))).reshape(-1, self.game.tokens)

    def decode(self, tokens: Tensor) -> Tensor:
        """[batch, tokens] -> colours from 0 to 1, [batch, height, width, 3]"""
        (rows, columns), side = self.game.grid, self.game.patch
        patches = self.decoder(self.quantiser.lookup(tokens.reshape(-1, 1)))
        pixels = (
            patches.reshape(-1, columns, side, side * 3).transpose(1, 2).reshape(-1, rows * side, columns * side, 3)
        )
        return pixels[:, : self.game.height, : self.game.width]

    def forward(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        """The squared error of the patches' reconstruction, and the commitment loss."""
        quantised, _, commitment = self.quantiser(self.vectors(patches))
        return F.mse_loss(self.decoder(quantised[:, 0]).float(), patches / 255), commitment

    @torch.no_grad()
    def state_for(self, patches: Tensor) -> dict[str, Tensor]:
        """The weights with only the codes that these distinct patches use.

        A game with few sprites leaves the other codes as near copies, between which rounding would decide.
        """
        used = torch.cat([self.quantiser.nearest(self.vectors(part)) for part in patches.split(4096)]).unique()
        return {name: t[:, used] if name.startswith("quantiser.") else t for name, t in self.state_dict().items()}
