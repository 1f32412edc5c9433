"""What is measured on a trained contestant. Sampling is raw, so only the labels and the style can steer it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from tileloom.generate.generator import Generator
from tileloom.generate.profile import Profile
from tileloom.generate.unmasking import UNSPECIFIED, Feeds
from tileloom.maps import Array, Grid
from tileloom_models.evaluation.patterns import pattern_distances
from tileloom_models.evaluation.response import response
from tileloom_models.maskgit.eager import EagerNetwork
from tileloom_models.maskgit.network import MaskGIT
from tileloom_models.training import Batch

from .task import BudgetlessTask

MAPS_A_STYLE = 8


class Styled(EagerNetwork):
    """Feeds one style to every map, with none of the labels that `like=` would bring along."""

    def __init__(self, network: MaskGIT, codes: Array) -> None:
        super().__init__(network)
        self.codes = codes

    def forward(self, feeds: Feeds) -> Array:
        return super().forward(feeds | {"style": np.tile(self.codes, (len(feeds["tokens"]), 1))})

    forward_alone = forward


def cost(network: MaskGIT, profile: Profile) -> dict[str, int]:
    """Of one pass over one map of the usual size. The style encoder takes no part in a pass."""
    feeds = {condition.name: np.array([condition.unspecified]) for condition in profile.conditions} | {
        "tokens": np.full((1, profile.height, profile.width), len(profile.tileset)),
        "edges": np.ones((1, 4), np.float32),
        "budget": np.full((1, len(profile.tileset)), UNSPECIFIED, np.float32),
        "style": np.zeros((1, profile.style_slots), np.int64),
    }
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:  # it misses fused CPU attention
        EagerNetwork(network).forward(feeds)
    parameters = sum(weight.numel() for name, weight in network.named_parameters() if not name.startswith("style."))
    return {"parameters": parameters, "flops": counter.get_total_flops()}


@torch.no_grad()
def losses(network: MaskGIT, task: BudgetlessTask, batches: int) -> dict[str, float]:
    """On the held-out maps: with conditions dropped as in training, and with every one of them withheld."""
    device = next(network.parameters()).device

    def withheld(batch: Batch) -> Batch:
        labels = {c.name: np.full_like(batch[c.name], c.unspecified) for c in task.profile.conditions}
        return batch | labels | {"style.shown": np.zeros_like(batch["style.shown"])}

    def loss(batch: Batch) -> float:
        tensors = {name: torch.tensor(rows.copy(), device=device) for name, rows in batch.items()}
        return task.loss(network, tensors).item()

    told = task.validation_batches(batches, 128)
    return {
        "validation": float(np.mean([loss(batch) for batch in told])),
        "unconditioned": float(np.mean([loss(withheld(batch)) for batch in told])),
    }


def responses(network: MaskGIT, profile: Profile, maps: int) -> dict[str, dict[str, Any]]:
    """For each level of each condition, asked for alone."""
    generator = Generator(profile, EagerNetwork(network))
    found: dict[str, dict[str, Any]] = {condition.name: {} for condition in profile.conditions}
    for seed, (condition, level) in enumerate((c, level) for c in profile.conditions for level in c.levels):
        drawn = generator.generate(maps, seed, conditions={condition.name: level}, raw=True)
        grids = [result.tiles for result in drawn]
        found[condition.name][level] = asdict(response(condition, level, grids, profile.tileset))
    return found


def style_effect(network: MaskGIT, profile: Profile, sources: Sequence[Grid]) -> dict[str, float]:
    """Draws maps from the style codes of each source, with no labels, and compares their 2x2 patterns."""
    grids = []
    for seed, source in enumerate(sources):
        styled = Styled(network, EagerNetwork(network).encode_style(source[None])[0])
        grids += [result.tiles for result in Generator(profile, styled).generate(MAPS_A_STYLE, seed, raw=True)]
    return style_figures(grids, sources)


def style_figures(grids: Sequence[Grid], sources: Sequence[Grid]) -> dict[str, float]:
    """`grids` holds equally many maps for each source, in the order of the sources."""
    count = len(grids)
    owner = np.arange(count) // (count // len(sources))
    distances = pattern_distances([*grids, *sources])
    between, to_sources = distances[:count, :count], distances[:count, count:]
    same = owner[:, None] == owner
    to_own = to_sources[np.arange(count), owner]
    nearer = np.sign(to_sources - to_own[:, None]) / 2 + 0.5  # a tie counts half
    return {
        "same_style_distance": float(between[same & ~np.eye(count, dtype=bool)].mean()),
        "other_style_distance": float(between[~same].mean()),
        "nearer_own_source": float(nearer[owner[:, None] != np.arange(len(sources))].mean()),
    }


def codebook_use(styles: Array, codes: int) -> dict[str, float]:
    """Of the codes [maps, slots] of the training maps."""
    shares = np.array([np.bincount(slot, minlength=codes) for slot in styles.T]) / len(styles)
    entropy = -(shares * np.log(shares.clip(1e-12))).sum(1)
    return {"codes_used": float((shares > 0).mean()), "perplexity": float(np.exp(entropy).mean())}
