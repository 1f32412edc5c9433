"""Exporting a map generator."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tileloom.engine.manifest import Manifest
from tileloom.errors import ModelError, unknown
from tileloom.files import PathLike
from tileloom.generate.profile import Profile
from tileloom_exporter.graphs import HALF_TOLERANCE, Inputs, compare, to_half, trace, write_model
from tileloom_models.checkpoints import Checkpoint
from tileloom_models.maskgit.eager import restore

OPTIONAL_INPUTS = ("edges", "style", "budget", "origin")
BATCHES = (1, 3, 8)
GRID_AXES = {0: "batch", 1: "height", 2: "width"}


def export_generator(
    module: nn.Module,
    profile: Profile,
    output: PathLike,
    *,
    inputs: Sequence[str] = (),
    style_encoder: nn.Module | None = None,
    half: bool = False,
    extra: Manifest | None = None,
) -> float:
    """Export `module`, check it against PyTorch, and return the largest difference in its logits.

    `module` takes a dict of tensors: `tokens`, each of the profile's conditions by name, and those of `edges`,
    `style`, `budget` and `origin` that `inputs` lists. It returns logits [batch, height, width, tiles].
    `style_encoder` takes tokens and returns codes [batch, style slots]. `extra` is added to the manifest.
    """
    for name in inputs:
        if name not in OPTIONAL_INPUTS:
            raise unknown("input", name, OPTIONAL_INPUTS)
    names = ["tokens", *(condition.name for condition in profile.conditions), *inputs]
    sizes = [(profile.height, profile.width)] if profile.fixed_size else [(13, 13), (7, 7), (9, 21)]
    random = torch.Generator().manual_seed(0)
    example, *cases = (
        {name: rows for name, rows in random_inputs(profile, batch, *size, random).items() if name in names}
        for batch, size in [(2, sizes[-1]), *((batch, size) for batch in BATCHES for size in sizes)]
    )
    grid_axes = {0: "batch"} if profile.fixed_size else GRID_AXES

    was_training = module.training
    try:
        module.eval()
        _check_contract(module, example, profile)
        graph = trace(module, example, {name: {0: "batch"} for name in names} | {"tokens": grid_axes}, ["logits"])
        difference = compare(graph, module, cases)
        if half:
            graph = to_half(graph)
            difference = compare(graph, module, cases, HALF_TOLERANCE)
    finally:
        module.train(was_training)

    parts = {}
    if style_encoder is not None:
        encoder = _ByName(style_encoder).eval()
        parts["style"] = trace(encoder, {"tokens": example["tokens"]}, {"tokens": GRID_AXES}, ["style"])
        compare(parts["style"], encoder, cases)
    write_model(output, graph, profile.to_manifest() | (extra or {}), parts)
    return difference


def from_checkpoint(checkpoint: Checkpoint, output: PathLike, half: bool) -> float:
    network, profile = restore(checkpoint)
    extra: Manifest = {key: checkpoint.manifest[key] for key in ("network", "training") if key in checkpoint.manifest}
    inputs = [name for name in OPTIONAL_INPUTS if name != "origin" or profile.period]
    return export_generator(
        network, profile, output, inputs=inputs, style_encoder=network.style, half=half, extra=extra
    )


class _ByName(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, inputs: Inputs) -> Tensor:
        return self.encoder(inputs["tokens"])


@torch.no_grad()
def _check_contract(module: nn.Module, example: Inputs, profile: Profile) -> None:
    wanted = (*example["tokens"].shape, len(profile.tileset))
    shape = getattr(module(example), "shape", None)
    if shape != wanted:
        raise ModelError(f"the module must return logits [batch, height, width, tiles], here {wanted}, not {shape}")


def random_inputs(profile: Profile, batch: int, height: int, width: int, random: torch.Generator) -> Inputs:
    def below(end: int, *shape: int) -> Tensor:
        return torch.randint(end, (batch, *shape), generator=random)

    tiles = len(profile.tileset)
    tokens = torch.where(below(10, height, width) <= below(10, 1, 1), tiles, below(tiles, height, width))
    share = (tokens == tiles).sum((1, 2))[:, None] / tiles
    return {
        "tokens": tokens,
        **{condition.name: below(condition.unspecified + 1) for condition in profile.conditions},
        "edges": below(4, 4).clamp(max=1).float(),
        "origin": below(100, 2),
        "style": below(profile.style_codes + 1, profile.style_slots),
        "budget": torch.where(below(4, tiles) > 0, (below(20, tiles) * share / 10).round(), -1),
    }
