"""From a network's logits to the chances that tiles are drawn by. Arrays are [cells, tiles]."""

import numpy as np

from tileloom.maps import Array

ROUNDS = 4
NUDGE = 2.0  # the most that a chance is multiplied or divided by
CLOSE_ENOUGH = 0.02  # of a tile


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True) + 1e-12  # so that a tile that the rules call for can be scaled up


def nudge(chances: Array, aim: Array) -> Array:
    """Lean towards counts that are only an aim. The push is bounded, so it never overrules a sure network."""
    chances = chances * (aim / chances.sum(0)).clip(1 / NUDGE, NUDGE)
    return chances / chances.sum(1, keepdims=True)


def steer(chances: Array, least: Array, most: Array, share: float = 1) -> Array:
    """Scale each tile's chances until its expected count is within bounds (Sinkhorn's iteration).

    `share` is that of these cells among all that are undrawn.
    """
    for _ in range(ROUNDS):
        expected = chances.sum(0) + 1e-12
        wanted = np.minimum(np.maximum(expected, least), most)
        if np.abs(wanted - expected).max() < CLOSE_ENOUGH * share:
            break
        chances = chances * ((wanted + 1e-12) / expected)
        chances /= chances.sum(1, keepdims=True)
    return chances
