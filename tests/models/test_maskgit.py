from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tileloom_exporter.generator import random_inputs
from tileloom_models.blocks import Block
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.maskgit.config import PRESETS
from tileloom_models.maskgit.eager import restore
from tileloom_models.maskgit.examples import Examples
from tileloom_models.maskgit.network import MaskGIT
from tileloom_models.maskgit.priors import fit_profile, maps_to_record
from tileloom_models.quantiser import Quantiser
from tileloom_models.turns import turn, turns

TOWER = Path(__file__).parents[2] / "models" / "pretrained" / "tower" / "checkpoint.safetensors"


@pytest.mark.parametrize(("modulation", "vectors", "is_identity"), [("adaln", 4, False), ("adaln-zero", 6, True)])
def test_a_block_regresses_its_vectors_and_only_adaln_zero_starts_as_the_identity(modulation, vectors, is_identity):
    block, x = Block(16, 2, 32, modulation), torch.randn(2, 7, 16)
    assert block.attention_norm.regress.out_features + block.feed_forward_norm.regress.out_features == vectors * 16
    assert torch.equal(block(x, torch.randn(2, 1, 16)), x) == is_identity


@torch.no_grad()
def test_every_block_of_the_reference_preset_hears_the_conditions_and_far_cells_before_any_training(tower):
    torch.manual_seed(0)
    config = PRESETS["reference"]
    cells, conditions = torch.randn(1, 9, 9, config.width), torch.randn(1, 1, 1, config.width)
    other_corner = cells.clone()
    other_corner[0, 8, 8] = torch.randn(config.width)
    for block in MaskGIT(config, tower.profile).eval().blocks:
        corner = block(cells, conditions)[0, 0, 0]
        assert not torch.allclose(block(cells, -conditions)[0, 0, 0], corner, atol=1e-4)
        assert not torch.allclose(block(other_corner, conditions)[0, 0, 0], corner, atol=1e-4)
        # With no convolution, a block knows a cell's place only from what the cell holds.
        assert torch.allclose(block(cells.flip(1), conditions)[0, 8, 0], corner, atol=1e-4)


@torch.no_grad()
def test_every_input_of_the_trained_network_moves_its_logits():
    network, profile = restore(load_checkpoint(TOWER))
    random = torch.Generator().manual_seed(0)
    first, second = (random_inputs(profile, 8, 13, 13, random) for _ in range(2))
    for name in first.keys() - {"origin"}:  # which only a model with a period has
        assert (network(first | {name: second[name]}) - network(first)).abs().max() > 0.1, name


@torch.no_grad()
def test_large_levels_on_a_grid_of_screens_tell_each_window_its_place_in_the_screen(tower):
    rng = np.random.default_rng(0)
    grids = [rng.integers(6, size=rng.integers(2, 6, 2) * (16, 11)) for _ in range(12)]
    profile = fit_profile(grids, replace(tower.tileset, flips=()), PRESETS["default"])
    assert profile.period == (16, 11)
    network, inputs = MaskGIT(PRESETS["default"], profile).eval(), random_inputs(profile, 1, 9, 9, torch.Generator())
    first, screens_on, cells_on = (
        network(inputs | {"origin": torch.tensor([at])}) for at in ((0, 0), (32, 11), (1, 0))
    )
    assert torch.equal(first, screens_on) and not torch.equal(first, cells_on)


def test_dead_codes_are_revived_until_all_are_used():
    torch.manual_seed(0)
    quantiser = Quantiser(slots=2, codes=8, width=4)
    for _ in range(200):
        vectors = (torch.randn(64, 2, 4) + 30).requires_grad_()  # far from every first code
        quantised, codes, _ = quantiser(vectors)
    assert [len(slot.unique()) for slot in codes.T] == [8, 8]
    quantised.sum().backward()
    assert (vectors.grad == 1).all()


@pytest.mark.parametrize("flips", [(), ("left-right",), ("left-right", "top-bottom", "diagonal")])
def test_examples_are_true_crops_of_allowed_turns_with_true_edges_and_budgets(tower, flips):
    rng = np.random.default_rng(0)
    grids = [rng.integers(6, size=shape) for shape in [(7, 9), (9, 9), (11, 8)]]
    examples = Examples(grids, fit_profile(grids, replace(tower.tileset, flips=flips), PRESETS["default"], window=9))
    views = [turn(grid, how) for grid in grids for how in turns(flips)]
    for _ in range(12):
        batch = examples.batch(6, rng)
        for target, tokens, edges, budget in zip(
            *(batch[k] for k in ("targets", "tokens", "edges", "budget")), strict=True
        ):
            height, width = target.shape
            places = [
                [y == 0, y + height == len(view), x == 0, x + width == view.shape[1]]
                for view in views
                for y, x in np.ndindex(view.shape)
                if np.array_equal(view[y : y + height, x : x + width], target)
            ]
            masked = tokens == 6
            assert places == [edges.astype(bool).tolist()]
            assert masked.any() and (tokens == target)[~masked].all()
            assert (budget == np.bincount(target[masked], minlength=6))[budget >= 0].all()


def test_a_layout_that_the_maps_repeat_is_not_offered_to_new_maps(tower):
    grids = list(np.random.default_rng(0).integers(6, size=(10, 9, 9)))
    twin = np.rot90(grids[0]).copy()
    twin[0] = 0
    recorded = maps_to_record([*grids, twin], tower.tileset)
    assert np.array_equal(recorded, grids[1:])


def test_default_rules_are_what_the_maps_have_in_common(tower):
    maps = tower.generate(12, seed=0, steps=4, counts={"entrance": 1, "door": (0, 1)}, ban=["monster"])
    grids = [result.tiles for result in maps]
    profile = fit_profile(grids, tower.tileset, PRESETS["default"])
    assert profile.connected and profile.counts["entrance"] == (1, 1) and profile.counts["wall"] == (1, None)
    assert "monster" not in profile.counts and "monster" not in [condition.name for condition in profile.conditions]
    noise = list(np.random.default_rng(0).integers(2, size=(4, 13, 13)))
    assert not fit_profile(grids + noise, tower.tileset, PRESETS["default"]).connected
