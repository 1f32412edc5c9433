"""An evaluation from start to end: draw maps, and score them and real ones alike."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from tqdm import tqdm

from tileloom.errors import RequestError, RuleError
from tileloom.generate.conditions import stated_levels
from tileloom.generate.generator import Generator
from tileloom.generate.request import MAX_SEED, Request
from tileloom.maps import Grid
from tileloom.maps.conditions import Condition
from tileloom.maps.tileset import TileSet
from tileloom.options import check_number
from tileloom_models.evaluation import diversity
from tileloom_models.evaluation.drawing import (
    Drawer,
    Shape,
    count_shapes,
    drawable,
    without_rules,
)
from tileloom_models.evaluation.nearest import Match, nearest_matches
from tileloom_models.evaluation.patterns import divergence
from tileloom_models.evaluation.response import response
from tileloom_models.evaluation.result import RAW, REAL, RULED, Evaluation, Responses, Scores
from tileloom_models.evaluation.satisfaction import satisfaction
from tileloom_models.evaluation.tell_apart import LEAST_SAMPLES, tell_apart

MAX_MAPS = 100_000
MIN_REAL_SIDE = 3  # of the largest pattern
NEAR_COPY = 0.05
RESPONSE_SIDE, RESPONSE_CELLS = 32, 4096
ENOUGH_REAL_MAPS = 30


def evaluate(
    generator: Generator,
    real: Sequence[Grid],
    training: Sequence[Grid] = (),
    n: int | None = None,
    seed: int = 0,
    per_level: int | None = None,
    **options: Any,
) -> Evaluation:
    """Compares `n` new maps with `real` ones, which are best held out, and looks for copies of the `training` maps.

    Each level of each condition gets `per_level` maps more. The options are those of `Generator.generate`.
    """
    profile, tileset, request = generator.profile, generator.tileset, Request.of(**options)
    if tileset.stacks:
        raise RequestError("this model is layered; score it with `evaluate_layered`")
    check_number("seed", seed, 0, MAX_SEED)
    for name, value, least in ("n", n, 1), ("per_level", per_level, 0):
        if value is not None:
            check_number(name, value, least, MAX_MAPS)
    if not len(real):
        raise RequestError("there are no real maps to compare with; give at least one")
    check_maps("real", real, tileset)
    check_maps("training", training, tileset)
    rng = np.random.default_rng(seed)
    real, training = shuffled(real, rng), shuffled(training, rng)

    stated = None
    if request.source is not None or request.width or request.height:
        job = generator.resolve(request)
        request, stated = job.request, job.region.shape
    shapes = count_shapes([stated] if stated else [drawable(grid.shape, profile) for grid in real], n)
    small = stated or drawable((profile.height, profile.width), profile, RESPONSE_SIDE)
    per_level = int(np.clip(RESPONSE_CELLS // np.prod(small), 2, 24)) if per_level is None else per_level
    fixed = {*(condition.name for condition in stated_levels(request, profile)), *request.counts}
    conditions = [condition for condition in profile.conditions if per_level and condition.name not in fixed]
    modes = {} if request.raw else {RULED: request}  # first, so that a clash shows at once
    modes[RAW] = without_rules(request, generator)

    total = len(modes) * (shapes.total() + per_level * sum(len(condition.levels) for condition in conditions))
    with tqdm(desc="drawing", total=total, unit="map", delay=1, leave=False, disable=None) as bar:
        drawer = Drawer(generator, seed, bar.update)
        samples = {column: shuffled(drawer.draw(shapes, mode), rng) for column, mode in modes.items()}
        responses = _responses(drawer, conditions, {small: per_level}, modes)

    scores, matches = {}, {}
    for column, grids in reversed(samples.items()):
        matches[column] = nearest_matches(grids, training or real, tileset)
        rules = satisfaction(grids, replace(request, raw=False), generator)
        found = _scores(grids, real, matches[column], tileset, seed)
        scores[column] = replace(found, returned=len(grids) / shapes.total(), rules=rules)
    scores[REAL] = _yardstick(real, training, shapes.total(), request, generator, seed)
    notes = _notes(real, training, shapes, scores)
    nearest = matches.get(RULED) or matches[RAW]
    samples[REAL], size = real, f"{small[1]}x{small[0]}"
    return Evaluation(
        seed, len(real), len(training), per_level, size, scores, responses, notes, tileset, samples, nearest
    )


def check_maps(name: str, grids: Sequence[Grid], tileset: TileSet) -> None:
    for number, grid in enumerate(grids):
        if not (isinstance(grid, np.ndarray) and grid.ndim == 2 and grid.dtype.kind in "iu"):
            raise RequestError(f"{name} map {number} must be an integer array [height, width]")
        if min(grid.shape) < MIN_REAL_SIDE:
            raise RequestError(f"{name} map {number} is under {MIN_REAL_SIDE} cells wide or high; leave it out")
        if grid.min() < 0 or grid.max() >= len(tileset):
            raise RequestError(f"{name} map {number} has a tile id outside this model's 0 to {len(tileset) - 1}")


def shuffled(grids: Sequence[Grid], rng: np.random.Generator) -> list[Grid]:
    """In an order in which any run of them is a fair sample."""
    return [grids[index] for index in rng.permutation(len(grids))]


def _responses(
    drawer: Drawer, conditions: Sequence[Condition], shapes: Mapping[Shape, int], modes: Mapping[str, Request]
) -> Responses:
    found: Responses = {condition.name: {level: {} for level in condition.levels} for condition in conditions}
    for condition in conditions:
        for level, row in found[condition.name].items():
            for column, request in reversed(list(modes.items())):
                asked = {**request.conditions, condition.name: level}
                row[column] = None
                with suppress(RuleError):  # this level clashes with the request or the tile set
                    if grids := drawer.draw(shapes, replace(request, conditions=asked)):
                        row[column] = response(condition, level, grids, drawer.generator.tileset)
    return found


def _scores(grids: list[Grid], real: list[Grid], matches: list[Match], tileset: TileSet, seed: int) -> Scores:
    if not grids:
        return Scores(0)
    scores = Scores(
        len(grids),
        distinct=diversity.distinct_share(grids),
        cell_difference=diversity.cell_difference(grids),
        pattern_distance=diversity.pattern_distance(grids),
    )
    if real:
        scores = replace(
            scores,
            divergence_2x2=divergence(grids, real, 2),
            divergence_3x3=divergence(grids, real, 3),
            tell_apart_auc=tell_apart(grids, real, tileset, seed),
        )
    if matches:
        differences = np.array([match.difference for match in matches])
        scores = replace(
            scores,
            nearest_median=float(np.median(differences)),
            nearest_least=float(differences.min()),
            near_copies=float((differences <= NEAR_COPY).mean()),
        )
    return scores


def _yardstick(
    real: list[Grid], training: list[Grid], n: int, request: Request, generator: Generator, seed: int
) -> Scores:
    """What a perfect generator would score: real maps stand in for the `n` drawn ones."""
    if training:
        stand_ins, others, probes, corpus = training[:n], real, real[:n], training
    else:
        cut = min(n, (len(real) + 1) // 2)
        stand_ins, others = probes, corpus = real[:cut], real[cut:]
    scores = _scores(stand_ins, others, nearest_matches(probes, corpus, generator.tileset), generator.tileset, seed)
    if request.source is None:
        with suppress(RequestError, RuleError):  # such as an area that lies outside a real map
            return replace(scores, rules=satisfaction(stand_ins, replace(request, raw=False), generator))
    return scores


def _notes(
    real: list[Grid], training: list[Grid], shapes: Mapping[Shape, int], scores: Mapping[str, Scores]
) -> tuple[str, ...]:
    notes = []
    if not training:
        notes.append("no training maps were named (--train), so copies are looked for among the real maps")
    elif shared := len(set(map(diversity.identity, real)) & set(map(diversity.identity, training))):
        notes.append(f"{shared} of the real maps are training maps too, so they are not held out")
    if not set(shapes) <= {grid.shape for grid in real}:
        notes.append("maps were drawn at a size that no real map has, which alone may tell them apart")
    if scores[RAW].tell_apart_auc is None:
        notes.append(f"the AUC needs {LEAST_SAMPLES} real and {LEAST_SAMPLES} drawn maps, or pieces of large ones")
    if len(real) < ENOUGH_REAL_MAPS:
        notes.append(f"with only {len(real)} real map{'s' * (len(real) > 1)}, the comparisons are rough")
    return tuple(notes)
