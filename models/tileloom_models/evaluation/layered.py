"""Evaluating a model of stacks. Measures that compare cell with cell, or count each tile, say nothing of thousands."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from tileloom.errors import RequestError
from tileloom.formats import read_source
from tileloom.generate.generator import Generator
from tileloom.generate.request import MAX_SEED, Request
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom.options import check_number
from tileloom_models.evaluation.diversity import identity
from tileloom_models.evaluation.drawing import Drawer, count_shapes, drawable
from tileloom_models.evaluation.result import REAL
from tileloom_models.evaluation.run import MAX_MAPS, check_maps, shuffled
from tileloom_models.evaluation.stack_figures import Yardstick

DRAWN, TRAINING = "drawn", "training"
LONGEST_SIDE = 64


@dataclass(frozen=True)
class StackScores:
    """Of one set of maps, against the training maps. `Yardstick` defines the figures."""

    maps: int
    returned: float | None = None
    seams: float | None = None
    familiar: float | None = None
    variety: float | None = None
    copied: float | None = None
    unknown_stacks: float | None = None  # the share of cells whose stack the model lacks


@dataclass(frozen=True)
class LayeredEvaluation:
    seed: int
    real_maps: int
    training_maps: int
    scores: dict[str, StackScores]  # by DRAWN and REAL
    notes: tuple[str, ...]
    tileset: TileSet = field(repr=False)
    samples: dict[str, list[Grid]] = field(repr=False)  # by DRAWN, TRAINING and REAL

    def to_dict(self) -> dict[str, Any]:
        """The figures, as plain JSON values."""
        return {
            "seed": self.seed,
            "real_maps": self.real_maps,
            "training_maps": self.training_maps,
            "scores": {column: asdict(scores) for column, scores in self.scores.items()},
            "notes": list(self.notes),
        }


def evaluate_layered(
    generator: Generator,
    tileset: TileSet,
    real: Sequence[Grid],
    training: Sequence[Grid] = (),
    n: int | None = None,
    seed: int = 0,
    **options: Any,
) -> LayeredEvaluation:
    """Scores `n` new maps, and the `real` ones, against the `training` maps: by default, those that the model holds.

    `tileset` is that of the given maps: the model's, followed by the stacks that only they have, as `load_dataset`
    makes it. The options are those of `Generator.generate`.
    """
    check_number("seed", seed, 0, MAX_SEED)
    if n is not None:
        check_number("n", n, 1, MAX_MAPS)
    if not len(real):
        raise RequestError("there are no real maps to compare with; give at least one")
    if not tileset.stacks or tileset.names[: len(generator.tileset)] != generator.tileset.names:
        raise RequestError("the maps' tile set must start with the model's stacks; give `load_dataset` the model's")
    check_maps("real", real, tileset)
    check_maps("training", training, tileset)
    rng = np.random.default_rng(seed)
    real, training = shuffled(real, rng), shuffled(training or generator.profile.examples, rng)

    request, tileset = _with_maps_read(Request.of(**options), tileset)
    if request.source is not None or request.like is not None or request.width or request.height:
        shapes = count_shapes([generator.resolve(request).region.shape], n)
    else:
        shapes = count_shapes([drawable(grid.shape, generator.profile, LONGEST_SIDE) for grid in real], n)
    with tqdm(desc="drawing", total=shapes.total(), unit="map", delay=1, leave=False, disable=None) as bar:
        drawn = shuffled(Drawer(generator, seed, bar.update).draw(shapes, request), rng)

    yardstick, learned = Yardstick(training), len(generator.tileset)
    scores = {
        DRAWN: replace(_scores(drawn, yardstick, learned), returned=len(drawn) / shapes.total()),
        REAL: _scores(real, yardstick, learned),
    }
    samples = {DRAWN: drawn, TRAINING: training, REAL: real}
    return LayeredEvaluation(seed, len(real), len(training), scores, _notes(real, training, request), tileset, samples)


def _with_maps_read(request: Request, tileset: TileSet) -> tuple[Request, TileSet]:
    """Stacks that only the request's files have get ids after those of the real maps, so that no id means two."""
    for name in ("like", "source"):
        path = getattr(request, name)
        if isinstance(path, str | os.PathLike):
            read: dict[str, Any] = {name: read_source(path, tileset, request.layer)}
            request, tileset = replace(request, **read), read[name].tileset
    return request, tileset


def _scores(grids: list[Grid], yardstick: Yardstick, learned: int) -> StackScores:
    if not grids:
        return StackScores(0)
    return StackScores(
        len(grids),
        seams=yardstick.seams(grids),
        familiar=yardstick.familiar(grids),
        variety=yardstick.variety(grids),
        copied=yardstick.copied(grids),
        unknown_stacks=sum(int(np.sum(grid >= learned)) for grid in grids) / sum(grid.size for grid in grids),
    )


def _notes(real: list[Grid], training: list[Grid], request: Request) -> tuple[str, ...]:
    notes = []
    learned = set(map(identity, training))
    if shared := sum(identity(grid) in learned for grid in real):
        notes.append(f"{shared} of the real maps are training maps too, so they count as copies with no seams")
    if request.source is not None:
        notes.append("the figures are of whole maps, with the cells that the redraw kept")
    return tuple(notes)
