"""Aiming at tile counts: what the network is told is left, and a push on its logits where it strays."""

import numpy as np

from tileloom.maps import Array

UNSPECIFIED = -1.0
ROUNDS = 4
NUDGE = 2.0


def remaining(counts: Array, placed: Array, undrawn: int) -> Array:
    """What is left of `counts`, scaled to fill the undrawn cells: once one tile overshoots, the others give way."""
    left = np.maximum(counts - placed, 1e-4)
    return left * (undrawn / left.sum())


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def nudge(chances: Array, weights: Array, aim: Array) -> Array:
    """Lean towards counts that are only an aim. The push is bounded, so it never overrules a sure network."""
    chances = chances * (aim / (weights @ chances)).clip(1 / NUDGE, NUDGE)
    return chances / chances.sum(1, keepdims=True)


def steer(chances: Array, weights: Array, least: Array, most: Array) -> Array:
    """Scale each tile's chances [cells, tiles] until its expected count is within bounds (Sinkhorn's iteration)."""
    for _ in range(ROUNDS):
        expected = weights @ chances + 1e-12
        wanted = np.minimum(np.maximum(expected, least), most)
        if np.abs(wanted - expected).max() < 0.02:
            break
        chances = chances * ((wanted + 1e-12) / expected)
        chances /= chances.sum(1, keepdims=True)
    return chances
