"""Whatever a request states holds, and no default overrules it."""

from dataclasses import replace

import numpy as np
import pytest

from random_requests import DOOR, ENTRANCE, FLOOR, WALL, entrance_distance
from tileloom import Generator, Request
from tileloom.errors import RuleError
from tileloom.maps.source import Source

ONE_BOX = ["########", "#      #", "# @ $  #", "#      #", "#  .   #", "#      #", "#      #", "########"]


@pytest.fixture(scope="module")
def sokoban():
    return Generator.load("sokoban", "cpu")


def level_of(rows):
    return np.array([[" #$.@".find(glyph) for glyph in row] for row in rows])


def boxes_and_goals(result):
    counts = result.measurements["counts"]
    return counts["box"], counts["goal"]


@pytest.mark.parametrize("rooms", ["low", "medium", "high"])
@pytest.mark.parametrize("branches", ["low", "medium", "high"])
def test_levels_of_rooms_and_branches_hold(tower, rooms, branches):
    for result in tower.generate(3, seed=0, conditions={"rooms": rooms, "branches": branches}):
        assert (result.measurements["levels"]["rooms"], result.measurements["levels"]["branches"]) == (rooms, branches)


def test_a_level_holds_on_a_map_that_is_drawn_in_windows(tower):
    for result in tower.generate(3, seed=0, width=30, height=30, steps=4, conditions={"rooms": "medium"}):
        assert result.measurements["levels"]["rooms"] == "medium"


def test_a_level_that_cannot_be_reached_fails_by_name(tower):
    with pytest.raises(RuleError, match=r"rooms \(high\)"):
        tower.generate(seed=0, ban=["door", "monster"], conditions={"rooms": "high"}, steps=2, tries=5)


def test_no_symmetry_and_no_outer_wall_hold_too(tower):
    for result in tower.generate(20, 0, width=5, height=5, allow=[(["floor", "wall"], None)], symmetry="none"):
        assert result.measurements["symmetry"] == "none"
    for result in tower.generate(6, 0, conditions={"outer-wall": "no"}):
        assert result.measurements["outer_wall"] <= 0.9


def test_an_entrance_distance_means_two_entrances(tower):
    assert all(12 <= entrance_distance(m.tiles) < np.inf for m in tower.generate(10, seed=1, entrance_distance=12))


@pytest.mark.parametrize("by_region", [True, False])
def test_redrawing_a_corner_of_a_level_keeps_its_number_of_boxes(sokoban, by_region):
    source = level_of(ONE_BOX)
    if not by_region:
        source[4:7, 4:7] = -1
    for result in sokoban.generate(4, seed=1, source=source, region=(4, 4, 3, 3) if by_region else None):
        assert boxes_and_goals(result) == (1, 1)


def test_a_sketch_of_walls_gets_the_usual_boxes(sokoban):
    sketch = np.where(level_of(ONE_BOX) == WALL, WALL, -1)
    assert boxes_and_goals(sokoban.generate(seed=0, source=sketch, steps=6)[0]) == (4, 4)


@pytest.mark.parametrize(
    ("counts", "allowed"),
    [
        ({"box": 6}, {(6, 6)}),
        ({"goal": (5, 7)}, {(5, 5), (6, 6), (7, 7)}),
        ({"box": (1, 3), "goal": (1, 3)}, {(1, 1), (2, 2), (3, 3)}),
        ({"box": 2, "goal": 5}, {(2, 5)}),
    ],
)
def test_boxes_and_goals_stay_equally_many_unless_both_are_stated(sokoban, counts, allowed):
    levels = sokoban.generate(4, seed=0, counts=counts, steps=6, solvable=False)
    assert set(map(boxes_and_goals, levels)) <= allowed


def test_a_box_on_a_goal_is_kept_and_counts_as_both(sokoban):
    source = Source.of(level_of(ONE_BOX), sokoban.tileset)
    source.tiles[1, 1], source.beneath[1, 1] = sokoban.tileset.id("box"), sokoban.tileset.id("goal")
    for counts, expected in ({}, (2, 2)), ({"box": 3}, (3, 3)):
        [result] = sokoban.generate(seed=0, source=source, region=(1, 1, 6, 6), counts=counts, steps=6)
        assert boxes_and_goals(result) == expected and result.tiles[1, 1] == source.tiles[1, 1]


def test_only_the_defaults_that_are_in_the_way_give_way(tower):
    [result] = tower.generate(seed=1, outer_wall=True, counts={"floor": 121})
    assert (result.tiles[1:-1, 1:-1] == FLOOR).all() and ENTRANCE in result.tiles


def test_a_redraw_adds_no_tile_that_the_source_does_without(tower):
    source = np.pad(np.full((7, 7), FLOOR), 1, constant_values=WALL)
    assert any(ENTRANCE not in m.tiles for m in tower.generate(4, seed=0, source=source, region=(2, 2, 2, 2)))


@pytest.mark.parametrize("counts", [{"entrance": 1}, {"door": 20}])
def test_a_variation_also_redraws_the_cells_that_break_a_count(tower, counts):
    [source] = tower.generate(seed=0, counts={"entrance": 3, "door": 4})
    for result in tower.generate(10, seed=0, source=source, vary=0.1, counts=counts, steps=4):
        assert counts.items() <= result.measurements["counts"].items() and result.changed <= 17 + 16


def test_a_redraw_counts_what_it_changed_and_what_it_had_to_keep(tower):
    source = Source.of(tower.generate(seed=3, symmetry="none")[0].tiles, tower.tileset)
    source.locked[4, 2:7] = True
    [result] = tower.generate(seed=0, source=source, region=(3, 3, 7, 7))
    assert result.changed == (result.tiles != source.tiles).sum() > 0 and result.kept == 4
    assert tower.generate(seed=0, steps=2)[0].changed is None


def test_a_redraw_that_can_change_nothing_says_why(tower):
    source = Source.of(tower.generate(seed=0, symmetry="left-right")[0].tiles, tower.tileset)
    source.locked[:, 7:] = True
    [result] = tower.generate(seed=1, source=source, region=(1, 1, 4, 4), symmetry="left-right")
    assert (result.changed, result.kept) == (0, 32)
    assert "nothing could change" in result.notes[0] and "symmetry (left-right)" in result.notes[0]


def test_settings_replay_a_map_whatever_becomes_of_the_callers_values_and_files(tower, tmp_path):
    counts, region, path = {"door": 3}, np.ones((13, 13), bool), tmp_path / "a.txt"
    tower.generate(seed=1)[0].save(path)
    [result] = tower.generate(seed=2, source=path, region=region, counts=counts)
    counts["door"], region[:] = 9, False
    result.settings["counts"]["door"] = 9
    path.unlink()
    result.save(path)
    [again] = tower.generate(seed=result.seed, **result.settings)
    assert str(again) == str(result) == path.read_text().rstrip("\n") and (again.tiles == DOOR).sum() == 3


class Watching:
    """A network that notes what it is shown."""

    def __init__(self, network):
        self.network, self.capacity, self.feeds = network, network.capacity, []

    def forward(self, feeds):
        self.feeds.append(feeds)
        return self.network.forward(feeds)

    forward_alone = forward


def test_the_network_is_shown_nothing_larger_than_in_training(tower):
    network = Watching(tower.network)
    Generator(tower.profile, network).generate(seed=0, width=21, height=17, steps=2)
    assert max(max(feeds["tokens"].shape[1:]) for feeds in network.feeds) == tower.profile.window


def test_a_network_that_only_saw_windows_is_shown_no_whole_map(tower):
    network = Watching(tower.network)
    Generator(replace(tower.profile, width=32), network).generate(seed=0, width=9, height=9, steps=2)
    assert network.feeds and not any(feeds["edges"].all(1).any() for feeds in network.feeds)


def test_a_huge_map_can_be_stopped_after_its_first_passes(tower):
    def stop():
        raise KeyboardInterrupt

    network = Watching(tower.network)
    generator = Generator(tower.profile, network)
    with pytest.raises(KeyboardInterrupt):
        next(generator.draw(generator.resolve(Request(seed=0, width=256, height=256)), on_pass=stop))
    assert len(network.feeds) < 50  # of some 270 in a step
