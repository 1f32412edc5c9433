"""Batches of training examples: turned and cropped maps, their masks, and the conditions that they show."""

from collections.abc import Sequence

import numpy as np

from tileloom.generate.profile import Profile
from tileloom.maps import Array, Grid
from tileloom.maps.conditions import labels_of
from tileloom.maps.measures import count_values, measure
from tileloom.maps.symmetry import SYMMETRIES, flips_needed, images, symmetry_of
from tileloom_models.maskgit.masks import draw_masks
from tileloom_models.training import Batch
from tileloom_models.turns import turns

SMALL_CROP_SHARE = 0.12  # of batches
CROP_WEIGHT = 0.3  # of a larger map, beside one that has just the batch's shape
FULLY_TOLD_SHARE = 0.38  # of examples show every condition, as sampling does by default
MIRRORED_SHARE = 0.15
NEARLY = 0.85  # of cells


class Examples:
    """All maps lie in one flat array, so that a batch is one lookup whatever its turns and crops."""

    def __init__(self, grids: Sequence[Grid], profile: Profile) -> None:
        self.profile = profile
        self.cells = np.concatenate([grid.ravel() for grid in grids]).astype(np.int16)
        self.shapes = np.array([grid.shape for grid in grids])
        self.areas = self.shapes.prod(1)
        self.starts = np.cumsum(self.areas) - self.areas
        self.labels = labels_of(profile.conditions, measure(grids, profile.tileset), profile.tileset)
        self.turns = np.array(turns(profile.tileset.flips))
        self.sizes, size_of = np.unique(self.shapes, axis=0, return_inverse=True)
        self.by_size = np.argsort(size_of.ravel(), kind="stable")
        self.size_counts = np.bincount(size_of.ravel())

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        """`size` examples of one shape. Those larger than 16x16 come in smaller batches of as many cells."""
        shape = self._shape(rng)
        size = max(2, min(size, size * 256 // int(shape.prod())))
        maps = self._maps_for(shape, size, rng)
        targets, edges, origin = self._crop(maps, shape, rng)
        labels = self.labels[maps]
        weight = self._mirror_some(targets, labels, edges.min(1), rng)
        symmetry = symmetry_of(targets) * edges.all(1)
        masked = draw_masks(self.profile.tileset.walkable[targets], symmetry, rng)
        tokens = np.where(masked, len(self.profile.tileset), targets)
        batch = {"targets": targets, "tokens": tokens, "edges": edges.astype(np.float32), "origin": origin}
        return batch | {"weight": weight} | self._conditions(batch, labels, symmetry, rng)

    def _shape(self, rng: np.random.Generator) -> Array:
        weights = self.size_counts * self.sizes.prod(1)
        shape = np.minimum(rng.choice(self.sizes, p=weights / weights.sum()), self.profile.window)
        if rng.random() < SMALL_CROP_SHARE:
            shape = np.maximum(shape - rng.choice([2, 4]), np.minimum(shape, 5))
        return shape

    def _maps_for(self, shape: Array, size: int, rng: np.random.Generator) -> Array:
        """Maps at least as large as `shape`. One far larger is drawn as often as it has windows."""
        windows = np.maximum(self.sizes.prod(1) / self.profile.window**2, 1)
        weights = self.size_counts * (self.sizes >= shape).all(1) * windows
        weights *= np.where((np.minimum(self.sizes, self.profile.window) == shape).all(1), 1, CROP_WEIGHT)
        chosen = rng.choice(len(self.sizes), size, p=weights / weights.sum())
        return self.by_size[np.cumsum(self.size_counts)[chosen] - 1 - rng.integers(self.size_counts[chosen])]

    def _crop(self, maps: Array, shape: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """Turned crops [batch, height, width], which of their four sides are real edges, and their first cells."""
        across, down, diagonal = rng.choice(self.turns, len(maps)).T
        room = self.shapes[maps] - shape  # [batch, 2]
        corner = rng.integers(-1, room + 2).clip(0, room)  # a little more often at an edge
        y, x = (corner[:, axis, None] + np.arange(shape[axis]) for axis in (0, 1))
        y = np.where(down[:, None], self.shapes[maps, :1] - 1 - y, y)
        x = np.where(across[:, None], self.shapes[maps, 1:] - 1 - x, x)
        crops = self.cells[(self.starts[maps, None] + y * self.shapes[maps, 1:])[:, :, None] + x[:, None, :]]
        edges = np.stack([corner == 0, corner == room], axis=-1)  # [batch, axis, end]
        if shape[0] == shape[1]:
            crops[diagonal], edges[diagonal] = crops[diagonal].swapaxes(1, 2), edges[diagonal, ::-1]
            corner[diagonal] = corner[diagonal, ::-1]
        elif diagonal[0]:
            crops, edges, corner = crops.swapaxes(1, 2), edges[:, ::-1], corner[:, ::-1]
        return crops.astype(np.int64), edges.reshape(-1, 4), corner

    def _mirror_some(self, targets: Array, labels: Array, whole: Array, rng: np.random.Generator) -> Array:
        """Keep the network from learning the few symmetric maps by heart. Returns each example's weight in the loss.

        A map that is nearly its own mirror image repeats itself both within an example and across its turns, so it
        counts for less. To teach symmetry instead, some ordinary maps are mirrored in place, with their labels.
        """
        profile = self.profile
        if not any(condition.name == "symmetry" for condition in profile.conditions):
            return np.ones(len(targets), np.float32)
        repeats = sum((targets == image).mean((1, 2)) >= NEARLY for image in images(targets, "both"))
        forms = [form for form in SYMMETRIES[1:] if flips_needed(form) <= set(profile.tileset.flips)]
        chosen = np.flatnonzero(whole & (repeats == 1) & (rng.random(len(targets)) < MIRRORED_SHARE))
        if forms and len(chosen):
            cells = np.arange(targets[0].size).reshape(targets.shape[1:])
            mirrored = [targets[i].flat[np.minimum.reduce(images(cells, rng.choice(forms)))] for i in chosen]
            measures = measure(mirrored, profile.tileset)
            good = (measures.pieces == 1) | (not profile.connected)
            targets[chosen[good]] = np.array(mirrored)[good]
            labels[chosen[good]] = labels_of(profile.conditions, measures, profile.tileset)[good]
        return np.where(whole, np.asarray(repeats, float) ** -3, 1).astype(np.float32)

    def _conditions(self, batch: Batch, labels: Array, symmetry: Array, rng: np.random.Generator) -> Batch:
        """Each condition, or by dropout its "unspecified" value. A crop has the labels of its whole map."""
        size, tiles = len(labels), len(self.profile.tileset)
        told = rng.random(size) < FULLY_TOLD_SHARE
        label_share = np.where(told | (rng.random(size) < 0.3), 1, 1.1 * rng.random(size) - 0.1)
        shown = {
            condition.name: np.where(
                rng.random(size) < label_share,
                symmetry if condition.name == "symmetry" else labels[:, column],
                condition.unspecified,
            )
            for column, condition in enumerate(self.profile.conditions)
        }

        masked = batch["tokens"] == tiles
        left = count_values(np.where(masked, batch["targets"], tiles), tiles + 1)[:, :tiles]
        budget_share = np.where(told, 1, (rng.random(size) < 0.2) * rng.random(size))
        budget = np.where(rng.random((size, tiles)) < budget_share[:, None], left, -1).astype(np.float32)

        # A redraw takes its style from the kept cells alone.
        from_kept = ~told & (masked.mean((1, 2)) < 0.6) & (rng.random(size) < 0.5)
        style_source = np.where(from_kept[:, None, None], batch["tokens"], batch["targets"])
        return shown | {"budget": budget, "style.source": style_source, "style.shown": told | (rng.random(size) < 0.4)}
