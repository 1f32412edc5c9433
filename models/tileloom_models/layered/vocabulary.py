"""A vector for each stack, made so that rare stacks share what is learned and unknown ones still get one."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tileloom.generate.profile import Profile
from tileloom.maps import Array
from tileloom.maps.stacks import LOOK_FEATURES

MAX_TRAITS = 6144  # so that a training step costs the same for any number of stacks
LEAST_USES = 4  # of a trait; a rarer one would only tell the network where in the maps it is
TRAITS_A_STACK = 4
TRAIT_DROPOUT = 0.25
LEAST_SHARE = 1e-5


def traits_of(profile: Profile) -> Array:
    """[stacks + 1, TRAITS_A_STACK]: the stack itself, its top picture, the one under that, and its ground.

    Traits are numbered from 1, and 0 is none. The last row, for a stack that the model never saw, has none.
    """
    assert profile.tileset.stacks is not None
    shown = profile.tileset.stacks.shown
    cells = np.bincount(np.concatenate([grid.ravel() for grid in profile.examples]), minlength=len(shown))
    named = [
        [("stack", stack), ("top", pictures[-1:]), ("under", pictures[-2:-1]), ("ground", pictures[:1])]
        for stack, pictures in enumerate(shown)
    ]
    uses: Counter[object] = Counter()
    for traits, count in zip(named, cells.tolist(), strict=True):
        uses.update(dict.fromkeys(traits, count))
    common = [trait for trait, count in uses.most_common(MAX_TRAITS) if count >= LEAST_USES]
    numbers = {trait: number for number, trait in enumerate(common, 1)}
    return np.array([*([numbers.get(trait, 0) for trait in traits] for traits in named), [0] * TRAITS_A_STACK])


def log_shares(mix: Tensor) -> Tensor:
    return mix.clamp(min=LEAST_SHARE).log()


class Vocabulary(nn.Module):
    traits: Tensor

    def __init__(self, profile: Profile, width: int) -> None:
        super().__init__()
        self.register_buffer("traits", torch.from_numpy(traits_of(profile)).long())
        self.table = nn.Embedding(int(self.traits.max()) + 1, width)
        nn.init.normal_(self.table.weight, std=0.02)
        self.picture = nn.Sequential(nn.Linear(LOOK_FEATURES + 1, width), nn.GELU(), nn.Linear(width, width))
        self.norm = nn.LayerNorm(width)

    def forward(self, tiles: Tensor, looks: Tensor, mix: Tensor) -> Tensor:
        """[batch, stacks, width], for the stacks of one map."""
        traits = F.embedding(tiles, self.traits)
        if self.training:
            traits = traits * (torch.rand(traits.shape, device=traits.device) >= TRAIT_DROPOUT)
            learned = F.embedding_bag(traits.flatten(0, 1), self.table.weight, mode="sum").unflatten(0, tiles.shape)
        else:  # the same sum, in a form that exports without a loop
            learned = self.table(traits).sum(2)
        commonness = log_shares(mix)[..., None] / 2 + 3
        return self.norm(3 * learned + self.picture(torch.cat([4 * looks - 2, commonness], dim=-1)))

    def continuing(self, earlier: "Vocabulary") -> dict[str, Tensor]:
        """The state in which each trait has the vector that `earlier`, which knew the first stacks, gave it."""
        old = earlier.traits[:-1]
        new = self.traits[: len(old)]
        shared = (old > 0) & (new > 0)
        table = self.table.weight.detach().clone()
        table[0] = earlier.table.weight.detach()[0]
        table[new[shared]] = earlier.table.weight.detach()[old[shared]]
        return {"traits": self.traits, "table.weight": table}
