import numpy as np
import pytest
from scipy.spatial.distance import cdist

from random_requests import DOOR, ENTRANCE, FLOOR, MONSTER, broken_rules
from tileloom.errors import RequestError, RuleError
from tileloom_plugins.python.client import StdioClient


def least_distance(tiles, these, those):
    distances = cdist(np.argwhere(np.isin(tiles, these)), np.argwhere(np.isin(tiles, those)), "cityblock")
    return distances[distances > 0].min(initial=np.inf)


def test_no_monster_comes_within_three_cells_of_an_entrance(tower):
    free, ruled = tower.generate(10, seed=0), tower.generate(10, seed=0, apart=[("monster", "entrance", 4)])
    assert min(least_distance(result.tiles, MONSTER, ENTRANCE) for result in free) < 4
    assert min(least_distance(result.tiles, MONSTER, ENTRANCE) for result in ruled) == 4
    assert all(broken_rules(result.tiles, {}) == [] and MONSTER in result.tiles for result in ruled)


@pytest.mark.parametrize("seed", range(12))
def test_distances_hold_together_with_the_other_rules(tower, seed):
    rng = np.random.default_rng(seed)
    width, height, distance = *rng.integers(11, 20, 2).tolist(), int(rng.integers(2, 5))
    others = {"width": width, "height": height, "counts": {"entrance": 2, "door": 4}, "entrance_distance": 8}
    others["symmetry"] = ["none", "left-right", "rotate"][seed % 3]
    apart = [(["monster", "door"], "entrance", distance), ("door", "door", 3)]
    [result] = tower.generate(seed=seed, steps=4, apart=apart, **others)
    assert least_distance(result.tiles, [MONSTER, DOOR], ENTRANCE) >= distance
    assert least_distance(result.tiles, DOOR, DOOR) >= 3 and broken_rules(result.tiles, others) == []


def test_a_redraw_keeps_its_distance_from_kept_cells_and_names_those_that_do_not(tower):
    source = np.full((13, 13), -1)
    source[6, 5:8] = MONSTER, ENTRANCE, FLOOR
    [result] = tower.generate(seed=0, source=source, apart=[("monster", "entrance", 5)], counts={"monster": 20})
    assert "kept cells break the distance of 5 from monster to entrance, first at 5,6" in result.notes
    result.tiles[6, 5] = FLOOR
    assert least_distance(result.tiles, MONSTER, ENTRANCE) >= 5


def test_mistakes_are_named(tower):
    with pytest.raises(RuleError, match=r"distance of 3 from monster to entrance.*allow monster"):
        allow = [("monster", (2, 2, 1, 1)), ("entrance", (3, 3, 1, 1))]
        tower.generate(apart=[("monster", "entrance", 3)], allow=allow)
    with pytest.raises(RequestError, match="apart must look like"):
        tower.generate(apart=["monster"])
    with pytest.raises(RequestError, match="unknown tile 'dragon'"):
        tower.generate(apart=[("dragon", "entrance", 3)])


def test_the_command_and_the_protocol_draw_the_librarys_map(tower, cli):
    [expected] = tower.generate(seed=1, apart=[(["monster", "door"], "entrance", 4)])
    assert cli("generate", "--seed", 1, "--apart", "monster,door:entrance=4").stdout == f"{expected}\n"
    with StdioClient("--device", "cpu") as client:
        [drawn] = client.call("generate", seed=1, apart=[[["monster", "door"], "entrance", 4]])["maps"]
    assert drawn["tiles"] == expected.tiles.tolist()
