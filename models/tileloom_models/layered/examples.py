"""Batches of crops of layered maps, each in the stacks of its own part of its map, as the sampler would ask."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tileloom.generate.profile import Profile
from tileloom.maps import Array, Grid
from tileloom.maps.stacks import LOOK_SIDE
from tileloom_models.layered.masks import draw_masks
from tileloom_models.training import Batch

REGION_SIDE = 56  # larger maps are cut up, which bounds the stacks of an example
CELLS_AN_EXAMPLE = 128  # a batch of 32 has as many cells as 32 crops of this area
ASKED_SHARE = 0.25  # of a crop's cells, at most, count in the loss
BLOCK_SIDE, HELD_OUT_SHARE, MAX_BLOCKS = 5, 0.04, 256
FREE_SHARE = 0.2  # of training examples are scored among all their stacks, and not only those that fit
STRANGE_SHARE = 0.6  # of training examples have stacks that pass for unknown
MIRRORED_SHARE = 0.25  # are seen in a mirror, where all stacks are unknown
MIX_NOISE, COLOUR_NOISE, LOOK_NOISE = 0.5, 0.04, 0.08
SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))
IGNORED = -100  # the target that cross-entropy passes over


@dataclass(frozen=True)
class Region:
    tokens: Array  # [height, width], as places in `tiles`
    tiles: Array  # its stacks in the tile set
    counts: Array  # of each
    edges: Array  # whether its top, bottom, left and right are the map's
    fits: Array  # [SIDES, stacks + 1, stacks as bits]: what may lie in a cell with that stack, or none, on that side
    held_out: Array  # [height, width]: cells that training never sees


def regions_of(grids: Sequence[Grid], stacks: int) -> list[Region]:
    across = np.unique(np.concatenate([(g[:, :-1].astype(np.int64) * stacks + g[:, 1:]).ravel() for g in grids]))
    down = np.unique(np.concatenate([(g[:-1].astype(np.int64) * stacks + g[1:]).ravel() for g in grids]))
    pairs = [np.divmod(across, stacks), np.divmod(down, stacks)]
    regions = []
    for grid in grids:
        for top, bottom in _spans(grid.shape[0]):
            for left, right in _spans(grid.shape[1]):
                part = grid[top:bottom, left:right]
                tiles, tokens, counts = np.unique(part, return_inverse=True, return_counts=True)
                edges = np.array([top == 0, bottom == grid.shape[0], left == 0, right == grid.shape[1]])
                fits = _fits(tiles, pairs, stacks)
                regions.append(
                    Region(tokens.reshape(part.shape), tiles, counts, edges, fits, np.zeros_like(part, bool))
                )
    return regions


def _spans(length: int) -> Iterator[tuple[int, int]]:
    parts = math.ceil(length / REGION_SIDE)
    for part in range(parts):
        yield length * part // parts, length * (part + 1) // parts


def _fits(tiles: Array, pairs: Sequence[tuple[Array, Array]], stacks: int) -> Array:
    local = np.full(stacks, -1)
    local[tiles] = np.arange(len(tiles))
    fits = np.zeros((len(SIDES), len(tiles) + 1, len(tiles)), bool)
    fits[:, -1] = True
    for axis, (firsts, seconds) in enumerate(pairs):
        first, second = local[firsts], local[seconds]
        both = (first >= 0) & (second >= 0)
        fits[2 * axis, first[both], second[both]] = True
        fits[2 * axis + 1, second[both], first[both]] = True
    return np.packbits(fits, axis=2)


class Examples:
    """Small blocks all over the maps are held out, so that every map, with its own art, is still learned."""

    def __init__(self, profile: Profile) -> None:
        assert profile.tileset.stacks is not None
        self.looks = profile.tileset.stacks.looks.astype(np.float32) / 255
        self.window = profile.window
        self.regions = regions_of(profile.examples, len(self.looks))
        self.shapes = np.array([region.tokens.shape for region in self.regions])
        # A region of open sea or empty sky teaches little for its size.
        busy = np.array([region.counts.sum() - region.counts.max() + 1 for region in self.regions])
        self.weights = busy / busy.sum()
        self.blocks = self._hold_out(np.random.default_rng(0))

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        shape = np.minimum(self.shapes[rng.choice(len(self.regions), p=self.weights)], self.window)
        weights = self.weights * (self.shapes >= shape).all(1)
        count = max(2, round(size * CELLS_AN_EXAMPLE / shape.prod()))
        chosen = rng.choice(len(self.regions), count, p=weights / weights.sum())
        room = self.shapes[chosen] - shape
        corners = rng.integers(-shape // 4, room + shape // 4 + 1).clip(0, room)  # or the sides would seldom be seen
        batch = self._crops(chosen, corners, shape, rng, training=True)
        self._disguise(batch, rng)
        batch["fits"][rng.random(count) < FREE_SHARE] = True
        return batch

    def validation_batches(self) -> list[Batch]:
        """Crops round the held-out blocks, under several masks. Only the blocks' cells are asked about."""
        rng = np.random.default_rng(0)
        by_shape: dict[tuple[int, ...], list[tuple[int, Array]]] = {}
        for index, middle in self.blocks * min(4, MAX_BLOCKS // len(self.blocks)):
            shape = np.minimum(self.shapes[index], self.window)
            corner = (middle - shape // 2).clip(0, self.shapes[index] - shape)
            by_shape.setdefault(tuple(shape), []).append((index, corner))
        batches = []
        for sides, crops in by_shape.items():
            for start in range(0, len(crops), 16):
                chosen, corners = map(np.array, zip(*crops[start : start + 16], strict=True))
                batches.append(self._crops(chosen, corners, np.array(sides), rng, training=False))
        # The loop takes the mean over batches, and this makes that the mean over cells.
        usual = np.mean([(batch["targets"] != IGNORED).sum() for batch in batches])
        return [batch | {"divisor": np.array([usual], np.float32)} for batch in batches]

    def _hold_out(self, rng: np.random.Generator) -> list[tuple[int, Array]]:
        """Mark the blocks, and return the region and the middle of each."""
        count = np.clip(round(HELD_OUT_SHARE * self.shapes.prod(1).sum() / BLOCK_SIDE**2), 1, MAX_BLOCKS)
        blocks = []
        for index in rng.choice(len(self.regions), count, p=self.weights):
            sides = np.minimum(self.shapes[index] // 2, BLOCK_SIDE)
            top, left = corner = rng.integers(self.shapes[index] - sides + 1)
            self.regions[index].held_out[top : top + sides[0], left : left + sides[1]] = True
            blocks.append((index, corner + sides // 2))
        return blocks

    def _crops(self, chosen: Array, corners: Array, shape: Array, rng: np.random.Generator, training: bool) -> Batch:
        """Stacks are padded to the most that a region has, and cells to one number, with IGNORED targets."""
        count, (height, width) = len(chosen), shape
        stacks = max(len(self.regions[index].tiles) for index in chosen)
        asked = math.ceil(ASKED_SHARE * height * width)
        batch: Batch = {
            "tokens": np.zeros((count, height, width), np.int64),
            "edges": np.zeros((count, 4), np.float32),
            "tiles": np.zeros((count, stacks), np.int64),
            "mix": np.zeros((count, stacks), np.float32),
            "cells": np.zeros((count, asked), np.int64),
            "targets": np.full((count, asked), IGNORED),
            "fits": np.ones((count, asked, stacks), bool),
        }
        for row, hidden in enumerate(draw_masks(count, height, width, rng)):
            region, (top, left) = self.regions[chosen[row]], corners[row]
            crop, own = np.s_[top : top + height, left : left + width], len(region.tiles)
            truth, held_out = region.tokens[crop], region.held_out[crop]
            scored = ~held_out if training else held_out
            if not (hidden & scored).any():
                hidden = hidden | scored
            if training:
                hidden = hidden | held_out
            cells = rng.permutation(np.flatnonzero(hidden & scored))[:asked]
            room = self.shapes[chosen[row]] - shape
            batch["tokens"][row] = np.where(hidden, stacks, truth)
            batch["edges"][row] = region.edges & [top == 0, top == room[0], left == 0, left == room[1]]
            batch["tiles"][row, :own] = region.tiles
            batch["mix"][row, :own] = region.counts / region.counts.sum()
            batch["cells"][row, : len(cells)] = cells
            batch["targets"][row, : len(cells)] = truth.ravel()[cells]
            batch["fits"][row, : len(cells), :own] = _fitting(region, np.where(hidden, own, truth), cells)
        divisor = np.array([max(1, (batch["targets"] != IGNORED).sum())], np.float32)
        return batch | {"looks": self.looks[batch["tiles"]], "divisor": divisor}

    def _disguise(self, batch: Batch, rng: np.random.Generator) -> None:
        """Make the crops pass for ones of other maps: with another mix, other shades, and stacks that are unknown."""
        count = len(batch["tiles"])
        unknown_share = (rng.random((count, 1)) < STRANGE_SHARE) * rng.random((count, 1))
        for row in np.flatnonzero(rng.random(count) < MIRRORED_SHARE).tolist():
            _mirror(batch, row)
            unknown_share[row] = 1
        batch["tiles"][rng.random(batch["tiles"].shape) < unknown_share] = len(self.looks)
        mix = batch["mix"] * rng.lognormal(0, MIX_NOISE * rng.random((count, 1)), batch["mix"].shape)
        batch["mix"] = (mix / mix.sum(1, keepdims=True)).astype(np.float32)
        tint = rng.normal(1, COLOUR_NOISE * (1 + 4 * unknown_share), (count, 3)).astype(np.float32)
        batch["looks"] *= np.tile(tint, self.looks.shape[1] // 3)[:, None]
        batch["looks"] += LOOK_NOISE * rng.standard_normal(batch["looks"].shape, np.float32)


def _mirror(batch: Batch, row: int) -> None:
    """A map in a mirror, with its art, is a good map of stacks that the game does not have."""
    width = batch["tokens"].shape[2]
    y, x = np.divmod(batch["cells"][row], width)
    batch["cells"][row] = y * width + width - 1 - x
    batch["tokens"][row] = batch["tokens"][row, :, ::-1]
    batch["edges"][row] = batch["edges"][row, [0, 1, 3, 2]]
    pictures = batch["looks"][row].reshape(-1, LOOK_SIDE, LOOK_SIDE, 3)
    batch["looks"][row] = pictures[:, :, ::-1].reshape(len(pictures), -1)


def _fitting(region: Region, tokens: Array, cells: Array) -> Array:
    """[cells, stacks]: what the maps have beside each cell's drawn neighbours."""
    stacks = len(region.tiles)
    padded = np.full(np.add(tokens.shape, 2), stacks)
    padded[1:-1, 1:-1] = tokens
    y, x = np.divmod(cells, tokens.shape[1])
    by_side = [fits[padded[y + 1 + dy, x + 1 + dx]] for fits, (dy, dx) in zip(region.fits, SIDES, strict=True)]
    return np.unpackbits(np.bitwise_and.reduce(by_side), axis=1, count=stacks).view(bool)
