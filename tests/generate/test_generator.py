import threading
from itertools import islice

import numpy as np
import pytest

from random_requests import WALL, broken_rules
from tileloom import Generator
from tileloom.errors import RuleError
from tileloom.generate.generator import map_seed


@pytest.mark.parametrize("options", [{}, {"conditions": {"rooms": "high"}}, {"width": 40, "height": 26, "steps": 3}])
def test_a_seed_gives_the_same_map_alone_or_in_a_batch_on_one_thread_or_two(options):
    one, two = (Generator.load("tower", "cpu", threads) for threads in (1, 2))
    batch = two.generate(2 if "width" in options else 13, seed=7, **options)
    assert batch[0].seed == 7
    assert [str(result) for result in one.generate(len(batch), seed=7, **options)] == list(map(str, batch))
    for result in batch[::3]:
        for generator in (one, two):
            assert str(generator.generate(seed=result.seed, **result.settings)[0]) == str(result)


def test_neighbouring_seeds_share_no_maps():
    seeds = [map_seed(seed, number) for seed in range(50) for number in range(50)]
    assert len(set(seeds)) == 2500 and max(seeds) < 2**53


def test_a_job_splits_across_machines_by_its_start(tower):
    halves = tower.generate(3, seed=5) + tower.generate(3, seed=5, start=3)
    assert list(map(str, halves)) == list(map(str, tower.generate(6, seed=5)))


def test_a_huge_job_streams(tower):
    assert len(list(islice(tower.stream(10**9, seed=0), 3))) == 3


def test_steps_stream_on_the_callers_thread_and_end_with_the_map(tower):
    steps = {0: [], 1: [], 2: []}

    def on_step(number, tiles):
        assert threading.current_thread() is threading.main_thread()
        steps[number].append(tiles)

    for number, result in enumerate(tower.generate(3, seed=0, steps=6, on_step=on_step)):
        assert (steps[number][0] == -1).mean() > 0.5 and (steps[number][-1] == result.tiles).all()


def test_accept_picks_maps_and_its_tries_are_bounded(tower):
    maps = tower.generate(4, seed=0, steps=4, accept=lambda result: (result.tiles == WALL).sum() % 2 == 0)
    assert all((result.tiles == WALL).sum() % 2 == 0 for result in maps)
    seen = []
    with pytest.raises(RuleError, match=r"5 tries .* the accept test"):
        tower.generate(seed=0, steps=2, accept=seen.append, tries=5)
    assert len({str(result) for result in seen}) == 5


@pytest.mark.parametrize("tile", ["door", "monster", "resource"])
def test_density_labels_steer_the_network_by_themselves(tower, tile):
    low, high = (
        np.mean([m.measurements["counts"][tile] for m in tower.generate(30, 0, raw=True, conditions={tile: level})])
        for level in ("low", "high")
    )
    assert high > 1.4 * low


@pytest.mark.parametrize(("width", "height", "symmetry"), [(5, 5, "none"), (5, 90, "none"), (47, 38, "rotate")])
def test_rules_hold_over_a_map_of_any_size(tower, width, height, symmetry):
    options = {"width": width, "height": height, "symmetry": symmetry, "counts": {"entrance": 2, "door": 4}}
    assert broken_rules(tower.generate(seed=0, steps=5, **options)[0].tiles, options) == []


def test_windows_leave_no_inner_borders(tower):
    [result] = tower.generate(seed=0, width=64, height=64, steps=8, conditions={"outer-wall": "yes"})
    walls = result.tiles[2:-2, 2:-2] == WALL
    assert max(walls.mean(0).max(), walls.mean(1).max()) < 0.85
