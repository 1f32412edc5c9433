"""The product's training task, with the budget never given."""

from pathlib import Path

import numpy as np

from tileloom.generate.unmasking import UNSPECIFIED
from tileloom_models.maskgit.network import MaskGIT
from tileloom_models.maskgit.task import MapTask
from tileloom_models.training import Batch

BATCHES_WHILE_TRAINING = 4  # they only draw the loss curve: the last weights are the ones measured


class BudgetlessTask(MapTask):
    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        return _without_budget(super().batch(size, rng))

    def validation_batches(self, count: int = BATCHES_WHILE_TRAINING, size: int = 32) -> list[Batch]:
        rng = np.random.default_rng(0)
        return [_without_budget(self.held_out.batch(size, rng)) for _ in range(count)]

    def preview(self, network: MaskGIT, folder: Path) -> None:
        """Sample sheets are drawn with rules and a budget, which these networks have never seen."""


def _without_budget(batch: Batch) -> Batch:
    return batch | {"budget": np.full_like(batch["budget"], UNSPECIFIED)}
