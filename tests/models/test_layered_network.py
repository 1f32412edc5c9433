"""What the network for layered maps is taught, and what it learns."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from layered_game import BUSH, GRASS, ROCK, ROOF, SAND, WATER, Game
from tileloom.datasets.loading import load_dataset
from tileloom.generate.profile import Profile
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.layered import examples, vocabulary
from tileloom_models.layered.config import LayeredConfig
from tileloom_models.layered.examples import IGNORED, Examples
from tileloom_models.layered.task import LayeredTask, restore, task_for_stacks
from tileloom_models.training import Schedule, train

SMALL = LayeredConfig(width=16, feed_forward=32, layers=1, coarse_layers=1)


def profile_of(game, tiles=None):
    data = load_dataset([game.maps], tiles)
    return Profile(data.tileset, 8, 8, 8, examples=tuple(data.grids))


@pytest.fixture(scope="module")
def random_game(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("random"))
    for seed in range(6):
        game.save_random(f"map{seed}", seed)
    return game


@pytest.fixture(scope="module")
def profile(random_game):
    return profile_of(random_game)


def test_every_target_is_hidden_wanted_and_fits_its_neighbours(profile):
    source, rng = Examples(profile), np.random.default_rng(0)
    for batch in [*(source.batch(8, rng) for _ in range(20)), *source.validation_batches()]:
        row, place = np.nonzero(batch["targets"] != IGNORED)
        targets, tokens = batch["targets"][row, place], batch["tokens"].reshape(len(batch["tokens"]), -1)
        assert len(targets) and (tokens[row, batch["cells"][row, place]] == batch["tiles"].shape[1]).all()
        assert batch["fits"][row, place, targets].all() and (batch["mix"][row, targets] > 0).all()


def test_a_stack_fits_only_beside_neighbours_that_the_maps_give_it(profile):
    beside = {(a, b) for grid in profile.examples for a, b in zip(grid[:, :-1].flat, grid[:, 1:].flat, strict=True)}
    checked = 0
    for batch in Examples(profile).validation_batches():
        for row, place in np.argwhere(batch["targets"] != IGNORED):
            tiles, tokens = batch["tiles"][row], batch["tokens"][row]
            y, x = divmod(batch["cells"][row, place], tokens.shape[1])
            if x and tokens[y, x - 1] < len(tiles):
                fitting = tiles[batch["fits"][row, place] & (batch["mix"][row] > 0)]
                assert {(tiles[tokens[y, x - 1]], tile) for tile in fitting} <= beside
                checked += 1
    assert checked


def test_training_neither_sees_nor_is_scored_on_the_held_out_cells(profile):
    plain, changed = Examples(profile), Examples(profile)
    for region in changed.regions:
        region.tokens[region.held_out] = (region.tokens[region.held_out] + 1) % len(region.tiles)
    for seed in range(20):
        ours, theirs = (source.batch(8, np.random.default_rng(seed)) for source in (plain, changed))
        assert all((ours[name] == theirs[name]).all() for name in ours)
    ours, theirs = (source.validation_batches()[0]["targets"] for source in (plain, changed))
    assert (ours != theirs)[ours != IGNORED].all()


def test_a_large_map_is_learned_in_parts_that_have_only_its_real_edges():
    side = 2 * examples.REGION_SIDE
    regions = examples.regions_of([np.arange(3 * side).reshape(3, side)], 3 * side)
    assert [region.edges.tolist() for region in regions] == [[True, True, True, False], [True, True, False, True]]
    assert [len(region.tiles) for region in regions] == [3 * examples.REGION_SIDE] * 2


def test_the_weights_stop_growing_with_the_number_of_stacks(profile, monkeypatch):
    assert vocabulary.traits_of(profile).max() > 5
    monkeypatch.setattr(vocabulary, "MAX_TRAITS", 5)
    assert len(vocabulary.Vocabulary(profile, 8).table.weight) == 6


def test_it_learns_to_continue_rows_even_of_stacks_that_it_never_saw(tmp_path, monkeypatch):
    game, rng = Game(tmp_path), np.random.default_rng(0)
    for number in range(12):
        ground, things = (rng.choice(gids, (12, 1)) for gids in ([GRASS, SAND, WATER], [0, BUSH, ROOF, ROCK]))
        game.save(f"rows{number}", {"Ground": np.tile(ground, 12), "Things": np.tile(things, 12)})
    monkeypatch.setattr(LayeredTask, "preview", lambda *_: None)
    task = LayeredTask(profile_of(game), SMALL)
    train(task, tmp_path / "run", Schedule(steps=80, batch=4, rate=0.02, device="cpu"))

    network, learned = restore(load_checkpoint(tmp_path / "run"))
    tokens = torch.arange(8).repeat_interleave(8).reshape(1, 8, 8)
    tokens[0, :, 3:5] = 8
    inputs = {
        "tokens": tokens,
        "edges": torch.zeros(1, 4),
        "tiles": torch.full((1, 8), len(learned.tileset)),
        "looks": torch.rand(1, 8, 48, generator=torch.Generator().manual_seed(0)),
        "mix": torch.full((1, 8), 1 / 8),
        "cells": torch.arange(3, 64, 8)[None],
    }
    assert network(inputs).argmax(2).tolist() == [list(range(8))]


def test_fine_tuning_keeps_what_was_learned_of_each_stack(profile, tmp_path, monkeypatch):
    monkeypatch.setattr(LayeredTask, "preview", lambda *_: None)
    fewer = replace(profile, examples=profile.examples[:3])
    train(LayeredTask(fewer, SMALL), tmp_path, Schedule(steps=1, batch=2, device="cpu"))
    start = load_checkpoint(tmp_path)
    old = restore(start)[0].vocabulary
    new = task_for_stacks(profile.examples, profile.tileset, "default", None, 1, start).network.vocabulary
    known = old.traits > 0
    assert (old.traits != new.traits)[known].any()
    assert (old.table(old.traits[known]) == new.table(new.traits[known])).all()
