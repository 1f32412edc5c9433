"""Exporting a generator of layered maps."""

import torch

from tileloom.files import PathLike
from tileloom.maps.stacks import LOOK_FEATURES
from tileloom_exporter.graphs import HALF_TOLERANCE, Inputs, compare, to_half, trace, write_model
from tileloom_models.checkpoints import Checkpoint
from tileloom_models.layered.task import restore

AXES = {
    "tokens": {1: "height", 2: "width"},
    "tiles": {1: "stacks"},
    "looks": {1: "stacks"},
    "mix": {1: "stacks"},
    "cells": {1: "cells"},
}
# Height, width, stacks and cells. The first is traced.
SIZES = ((13, 18, 40, 27), (32, 32, 300, 100), (9, 41, 1500, 7), (2, 3, 2, 1), (1, 1, 1, 1))


def from_checkpoint(checkpoint: Checkpoint, output: PathLike, half: bool) -> float:
    network, profile = restore(checkpoint)
    random = torch.Generator().manual_seed(0)
    example, *cases = (random_inputs(len(profile.tileset), *size, random) for size in SIZES)
    graph = trace(network, example, AXES, ["logits"])
    difference = compare(graph, network, cases)
    if half:
        graph = to_half(graph)
        difference = compare(graph, network, cases, HALF_TOLERANCE)
    extra = {key: checkpoint.manifest[key] for key in ("network", "training") if key in checkpoint.manifest}
    write_model(output, graph, profile.to_manifest() | extra)
    return difference


def random_inputs(known: int, height: int, width: int, stacks: int, cells: int, random: torch.Generator) -> Inputs:
    """For a model with `known` stacks. About half of the cells are undrawn."""
    return {
        "tokens": torch.randint(2 * stacks, (1, height, width), generator=random).clamp(max=stacks),
        "edges": torch.randint(2, (1, 4), generator=random).float(),
        "tiles": torch.randint(known + 1, (1, stacks), generator=random),
        "looks": torch.rand((1, stacks, LOOK_FEATURES), generator=random),
        "mix": torch.randn((1, stacks), generator=random).softmax(1),
        "cells": torch.randint(height * width, (1, cells), generator=random),
    }
