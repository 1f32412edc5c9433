"""Exporting a world model, and the tokenizer of its pixel frames."""

from collections.abc import Callable

import onnx
import torch
from torch import Tensor, nn

from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.play.network import cache_names
from tileloom_exporter.graphs import Inputs, compare, trace, write_model
from tileloom_models.checkpoints import Checkpoint
from tileloom_models.world.eager import EagerNetwork, restore
from tileloom_models.world.network import WorldNetwork
from tileloom_models.world.tokenizer import Tokenizer


def from_checkpoint(checkpoint: Checkpoint, output: PathLike, half: bool) -> float:
    if half:
        raise RequestError("a world model is only exported in 32-bit floats; leave out --half")
    network = restore(checkpoint)
    cells, length = network.game.tokens, len(network.embedder.frame)
    # Batch, cached positions, new positions: the whole window, one token, and a frame after a frame.
    sizes = (2, 0, length), (1, 0, 1), (1, length - 1, 1), (3, cells, cells + 1)
    random = torch.Generator().manual_seed(0)
    cache = cache_names(network.config.layers)
    axes = {"frames": {0: "batch"}, "actions": {0: "batch"}, "positions": {0: "new"}}
    axes |= {name: {0: "batch", 2: "cached"} for name in cache}
    example = _random_inputs(network, 2, length - 2, 2, random)
    graph = trace(network, example, axes, ["logits", *(f"next.{name}" for name in cache)])
    difference = compare(graph, network, (_random_inputs(network, *size, random) for size in sizes))
    parts = _tokenizer_parts(network.tokenizer, random) if network.tokenizer else {}
    write_model(output, graph, checkpoint.manifest, parts)
    return difference


@torch.no_grad()
def _random_inputs(network: WorldNetwork, batch: int, cached: int, new: int, random: torch.Generator) -> Inputs:
    game, context, embedder = network.game, network.config.context, network.embedder
    actions = torch.rand(batch, context - 1, len(game.actions), generator=random)
    inputs = {
        "frames": torch.randint(game.vocabulary, (batch, context, game.tokens), generator=random),
        "actions": embedder.action_mean + embedder.action_spread * actions,
        "positions": torch.arange(cached, cached + new),
    }
    for name, empty in EagerNetwork(network).empty_cache.items():
        inputs[name] = torch.randn(batch, empty.shape[1], cached, empty.shape[3], generator=random)
    return inputs


@torch.no_grad()
def _tokenizer_parts(tokenizer: Tokenizer, random: torch.Generator) -> dict[str, onnx.ModelProto]:
    game = tokenizer.game
    tokens = [torch.randint(game.vocabulary, (batch, game.tokens), generator=random) for batch in (2, 1, 3)]
    pixels = [(tokenizer.decode(codes).clamp(0, 1) * 255).byte().contiguous() for codes in tokens]
    parts = {}
    for part, method, name, examples, output in (
        ("encoder", Tokenizer.encode, "pixels", pixels, "tokens"),
        ("decoder", Tokenizer.decode, "tokens", tokens, "pixels"),
    ):
        module, cases = _Method(tokenizer, method).eval(), [{name: example} for example in examples]
        parts[part] = trace(module, cases[0], {name: {0: "batch"}}, [output])
        compare(parts[part], module, cases)
    return parts


class _Method(nn.Module):
    def __init__(self, tokenizer: Tokenizer, method: Callable[[Tokenizer, Tensor], Tensor]) -> None:
        super().__init__()
        self.tokenizer, self.method = tokenizer, method

    def forward(self, inputs: Inputs) -> Tensor:
        return self.method(self.tokenizer, *inputs.values())
