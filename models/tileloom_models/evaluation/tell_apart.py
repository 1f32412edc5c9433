"""How well a classifier tells one set of maps from another."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_score

from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet
from tileloom_models.evaluation.features import features
from tileloom_models.evaluation.pieces import pieces_of

FOLDS = 5
LEAST_SAMPLES = 10  # of each set
MOST_SAMPLES = 1000
TREES = 100


def tell_apart(first: Sequence[Grid], second: Sequence[Grid], tileset: TileSet, seed: int = 0) -> float | None:
    """The cross-validated AUC: 0.5 is guessing, and 1 is always right. None if either set is too small."""
    rng = np.random.default_rng(seed)
    (these, their_folds), (those, other_folds) = _samples(first, rng), _samples(second, rng)
    if min(len(these), len(those)) < LEAST_SAMPLES:
        return None
    forest = RandomForestClassifier(
        TREES, min_samples_leaf=2, class_weight="balanced", random_state=rng.integers(2**31)
    )
    is_first = np.arange(len(these) + len(those)) < len(these)
    folds = PredefinedSplit(np.concatenate([their_folds, other_folds]))
    scores = cross_val_score(forest, features(these + those, tileset), is_first, scoring="roc_auc", cv=folds)
    return float(scores.mean())


def _samples(grids: Sequence[Grid], rng: np.random.Generator) -> tuple[list[Grid], Array]:
    """Pieces and their folds. A map's pieces share a fold, or the classifier would learn to recognise that map."""
    maps = [pieces_of(grids[index]) for index in rng.permutation(len(grids))[:MOST_SAMPLES]]
    allowance = MOST_SAMPLES // len(maps)
    maps = [[pieces[index] for index in np.sort(rng.permutation(len(pieces))[:allowance])] for pieces in maps]
    samples = [piece for pieces in maps for piece in pieces]
    if len(maps) < FOLDS:  # the next best thing: neighbouring pieces share a fold
        return samples, np.arange(len(samples)) * FOLDS // len(samples)
    return samples, np.repeat(np.arange(len(maps)) % FOLDS, [len(pieces) for pieces in maps])
