"""The least that follows the graph contract: three tiles, one condition, and no convolution."""

import torch

from tileloom import Tile, TileSet
from tileloom.generate.profile import Profile
from tileloom.maps.conditions import Condition

TILES = TileSet((Tile("grass", "."), Tile("rock", "#", "wall"), Tile("coin", "o", "item")), flips=("left-right",))
PROFILE = Profile(TILES, width=8, height=6, conditions=(Condition("coin", ("few", "many"), (0.3,)),), connected=True)


class OwnModule(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.tiles = torch.nn.Embedding.from_pretrained(torch.arange(12.0).view(4, 3) / 12)
        self.coin = torch.nn.Embedding.from_pretrained(torch.tensor([[0, 0, -3.0], [0, 0, 3.0], [0, 0, 0]]))

    def forward(self, inputs):
        return self.tiles(inputs["tokens"]) + self.coin(inputs["coin"])[:, None, None]
