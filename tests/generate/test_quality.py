"""What no rule demands, but good maps need. Each test fails without one part of the sampler."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from PIL import Image
from scipy import ndimage

from tileloom import Generator, Tile, TileSet
from tileloom.engine.batching import Capacity
from tileloom.generate.profile import Profile, Summaries
from tileloom.maps.look import Look
from tileloom.maps.measures import measure
from tileloom.pictures.sprites import pack_art

MEADOW = Profile(TileSet((Tile("grass", "."), Tile("flower", "*"))), width=20, height=20)


class Fixed:
    """A network that gives every cell the same logits."""

    device, capacity = "cpu", Capacity(1, 1000)

    def __init__(self, *logits):
        self.logits = np.array(logits, np.float32)

    def forward(self, feeds):
        return np.broadcast_to(self.logits, (*feeds["tokens"].shape, 2))

    forward_alone = forward

    def encode_style(self, tokens, needed):
        return None


def steps_of(generator, **options):
    steps = []
    generator.generate(on_step=lambda _, tiles: steps.append(tiles), **options)
    return steps


def test_guidance_pushes_the_first_try_towards_a_level(tower):
    def rooms(guidance):
        options = {"conditions": {"rooms": "low"}, "steps": 6, "guidance": guidance}
        return measure([steps_of(tower, seed=seed, **options)[5] for seed in range(30)], tower.tileset).rooms.mean()

    assert rooms(2) < 0.85 * rooms(0)


def test_a_counted_tile_is_not_used_up_by_the_first_cells():
    steps = steps_of(Generator(MEADOW, Fixed(0, 0)), seed=0, counts={"flower": 40})
    half_drawn = next(tiles for tiles in steps if (tiles >= 0).mean() >= 0.5)
    assert 12 <= (half_drawn == 1).sum() <= 30


def flowers_in_windows(network, tileset=MEADOW.tileset):
    """Their share of a large map, where the training map has a tenth."""
    meadow = (np.random.default_rng(0).permutation(400).reshape(20, 20) < 40).astype(int)
    profile = replace(MEADOW, tileset=tileset)
    profile = replace(profile, summaries=Summaries.of([meadow], np.zeros((1, 0), int), profile))
    [result] = Generator(profile, network).generate(seed=0, width=50, height=50)
    return result.tiles.mean()


def test_a_map_in_windows_leans_towards_the_tile_shares_of_the_training_maps():
    assert flowers_in_windows(Fixed(0, 0)) < 0.25


def test_a_map_in_windows_is_not_speckled_with_tiles_that_the_network_is_sure_do_not_belong():
    assert flowers_in_windows(Fixed(6, 0)) < 0.01


def test_terrain_in_windows_has_the_tile_shares_of_the_training_maps():
    art = Look("#00aa00", art=pack_art(Image.new("RGBA", (4, 4))))
    tiles, pairs = tuple(replace(tile, look=art) for tile in MEADOW.tileset.tiles), ((0, 0), (0, 1), (1, 0), (1, 1))
    terrain = TileSet(tiles, neighbours={"right": pairs, "below": pairs})
    assert abs(flowers_in_windows(Fixed(0, 0), terrain) - 0.1) < 0.02


def test_cells_that_are_drawn_together_lie_apart():
    steps = steps_of(Generator(MEADOW, Fixed(0, 0)), seed=0, steps=8)
    for before, after in pairwise(steps[:6]):
        revealed = (after >= 0) & (before < 0)
        assert ndimage.label(revealed)[1] == revealed.sum() > 0


def test_a_small_redraw_takes_its_tiles_from_what_is_round_it(tower):
    sources = [result.tiles for result in tower.generate(30, seed=0, symmetry="none", steps=6)]
    distances = []
    for seed, source in enumerate(sources):
        [result] = tower.generate(seed=seed, source=source, region=(4, 4, 4, 4))
        before, after = (np.bincount(tiles[4:8, 4:8].ravel(), minlength=6) for tiles in (source, result.tiles))
        distances.append(np.abs(after - before).sum() / 32)
    assert np.mean(distances) < 0.3


def test_a_redraw_changes_something_even_if_the_network_is_sure_of_the_source():
    grass = np.zeros((20, 20), int)
    maps = Generator(MEADOW, Fixed(5, 0)).generate(20, seed=0, source=grass, region=(2, 2, 5, 5))
    assert sum(result.changed > 0 for result in maps) >= 14


def test_a_map_that_misses_its_level_is_drawn_again(tower):
    maps = tower.generate(10, seed=0, conditions={"rooms": "medium"}, steps=4)
    assert {result.measurements["levels"]["rooms"] for result in maps} == {"medium"}
    assert max(result.passes for result in maps) > 8
