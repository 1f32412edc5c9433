"""How maps of stacks compare with the maps that a model learned from. Tile ids must mean the same in both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom.maps import Array, Grid
from tileloom_models.evaluation.patterns import patch_codes

VIEW_SIDE, VIEW_STEP = 16, 4  # about a screen, and the cells from one to the next


class Patch(NamedTuple):
    height: int
    width: int
    least_kinds: int = 1  # one with fewer different stacks is not counted


ACROSS, DOWN, MIXED, BUSY = Patch(1, 2), Patch(2, 1), Patch(4, 4, 2), Patch(10, 10, 12)


class Yardstick:
    def __init__(self, training: Sequence[Grid]) -> None:
        self._kinds_in_view = _kinds_in_view(training)
        self._known = {
            patch: np.unique(np.concatenate([patch_codes(grid, patch.height, patch.width) for grid in training]))
            for patch in (ACROSS, DOWN, MIXED, BUSY)
        }

    def seams(self, grids: Sequence[Grid]) -> float:
        """The share of pairs of neighbours that no training map has: broken edges and cut objects."""
        return 1 - (self._known_share(grids, ACROSS) + self._known_share(grids, DOWN)) / 2

    def familiar(self, grids: Sequence[Grid]) -> float:
        """The share of mixed 4x4 patches that a training map has too. Noise that fits pair by pair scores low."""
        return self._known_share(grids, MIXED)

    def variety(self, grids: Sequence[Grid]) -> float:
        """The kinds of stack in view, over the training maps' figure."""
        return _kinds_in_view(grids) / self._kinds_in_view

    def copied(self, grids: Sequence[Grid]) -> float:
        """The share of busy 10x10 patches that are exact copies."""
        return self._known_share(grids, BUSY)

    def _known_share(self, grids: Sequence[Grid], patch: Patch) -> float:
        """It is 0 for maps with no such patch."""
        known, found, total = self._known[patch], 0, 0
        for grid in grids:
            codes = patch_codes(grid, patch.height, patch.width)
            if codes.size and patch.least_kinds > 1:
                codes = codes[_kinds(grid, patch.height, patch.width).ravel() >= patch.least_kinds]
            found += int(np.sum(np.searchsorted(known, codes, "right") - np.searchsorted(known, codes, "left")))
            total += len(codes)
        return found / total if total else 0.0


def _kinds_in_view(grids: Sequence[Grid]) -> float:
    """Each map counts the same, whatever its size."""
    means = [_kinds(grid, min(len(grid), VIEW_SIDE), min(grid.shape[1], VIEW_SIDE), VIEW_STEP).mean() for grid in grids]
    return float(np.mean(means))


def _kinds(grid: Grid, height: int, width: int, step: int = 1) -> Array:
    """How many different stacks each window has. They are sorted a row at a time, which bounds the memory."""
    rows = []
    for windows in sliding_window_view(grid, (height, width))[::step, ::step]:
        ordered = np.sort(windows.reshape(len(windows), -1))
        rows.append(1 + np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1))
    return np.array(rows)
