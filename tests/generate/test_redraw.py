import numpy as np
import pytest

from random_requests import ENTRANCE, FLOOR, MONSTER, RESOURCE, WALL, pieces
from tileloom.errors import RequestError
from tileloom.maps.source import Source
from tileloom.maps.symmetry import images


@pytest.fixture(scope="module")
def floor(tower):
    return tower.generate(seed=3, symmetry="none")[0].tiles


def test_cells_outside_the_region_never_change(tower, floor):
    outside = np.ones((13, 13), bool)
    outside[3:8, 2:9] = False
    maps = tower.generate(8, seed=0, source=floor, region=(2, 3, 7, 5))
    assert all((result.tiles == floor)[outside].all() and pieces(result.tiles) == 1 for result in maps)
    assert len({str(result) for result in maps}) > 1


@pytest.mark.parametrize("symmetry", ["left-right", "top-bottom", "both", "rotate"])
def test_a_one_sided_region_is_redrawn_with_its_mirror_images(tower, symmetry):
    [before] = tower.generate(seed=1, symmetry=symmetry)
    region = np.zeros((13, 13), bool)
    region[1:6, 1:5] = True
    [after] = tower.generate(seed=2, source=before, region=region, symmetry=symmetry)
    assert after.changed and after.measurements["symmetry"] == symmetry
    assert (after.drawn == np.any(images(region, symmetry), axis=0)).all()
    assert (after.tiles == before.tiles)[~after.drawn].all()


def test_a_locked_cell_in_the_mirror_image_never_changes(tower):
    [before] = tower.generate(seed=1, symmetry="left-right")
    source = Source.of(before.tiles, tower.tileset)
    source.locked[1:4, 8:12] = True
    for after in tower.generate(4, seed=0, source=source, region=(1, 1, 4, 9), symmetry="left-right"):
        assert after.changed and (after.tiles == before.tiles)[source.locked].all()


@pytest.mark.parametrize("options", [{"region": (1, 1, 4, 9)}, {"vary": 0.8}, {"keep": ["wall"]}, {}])
def test_the_cells_that_a_request_locks_never_change(tower, options):
    [before] = tower.generate(seed=1, symmetry="left-right")
    [after] = tower.generate(seed=0, source=before, lock=(8, 1, 4, 5), symmetry="left-right", **options)
    assert after.changed and (after.tiles == before.tiles)[1:6, 8:12].all()


def test_a_region_that_is_all_locked_is_refused(tower, floor):
    with pytest.raises(RequestError, match="every cell to draw is locked"):
        tower.generate(source=floor, region=(2, 2, 3, 3), lock=(0, 0, 8, 8))


def test_half_a_sketch_is_mirrored_into_a_region_of_undrawn_cells(tower):
    sketch = np.full((13, 13), -1)
    sketch[3, 1:5] = RESOURCE
    [result] = tower.generate(seed=0, source=sketch, region=sketch == -1, symmetry="left-right")
    assert (result.tiles[3, 1:5] == RESOURCE).all() and (result.tiles[3, 8:12] == RESOURCE).all()


def test_keeping_the_walls_redraws_only_the_contents(tower, floor):
    for result in tower.generate(4, seed=0, source=floor, keep=["wall"]):
        assert ((result.tiles == WALL) == (floor == WALL)).all() and (result.tiles != floor).any()


def test_a_variation_changes_no_more_than_its_share(tower, floor):
    maps = tower.generate(6, seed=0, source=floor, vary=0.3)
    assert all(0 < (result.tiles != floor).mean() <= 0.3 for result in maps)
    assert len({str(result) for result in maps}) == 6


def test_a_redraw_joins_what_it_can_and_reports_what_was_sealed_off(tower):
    source = np.full((9, 11), FLOOR)
    source[:, 4:7] = WALL  # the region can join the two halves
    source[1, :2] = source[0, 1] = WALL  # but not this corner
    source[8, 0] = ENTRANCE
    for result in tower.generate(5, seed=0, source=source, region=(4, 3, 3, 3)):
        assert pieces(result.tiles) == 2
        assert len(result.notes) == 1 and "0,0" in result.notes[0]


def test_a_region_that_nothing_could_reach_is_left_solid(tower):
    source = np.full((9, 11), FLOOR)
    source[:, 5:] = WALL
    source[0, 0], source[1, 1] = ENTRANCE, MONSTER
    [result] = tower.generate(seed=0, source=source, region=(7, 2, 3, 3))
    assert (result.tiles == source).all()


def test_a_region_that_holds_the_whole_map_is_not_lost_to_a_sealed_corner(tower):
    source = np.full((13, 13), -1)
    source[:2, :2] = [[FLOOR, WALL], [WALL, WALL]]
    [result] = tower.generate(seed=0, source=source)
    assert (result.tiles != WALL).sum() > 30 and pieces(result.tiles) == 2 and result.notes


def test_unstated_counts_follow_the_rest_of_the_map(tower):
    def drawn(count):
        sources = tower.generate(10, seed=0, counts={"resource": count})
        maps = [tower.generate(seed=1, source=source, region=(3, 3, 7, 7))[0] for source in sources]
        return sum((result.tiles[3:10, 3:10] == RESOURCE).sum() for result in maps)

    assert drawn(45) > 1.5 * drawn(12)


def test_like_takes_the_densities_of_its_map(tower):
    for count in (5, 30):
        [example] = tower.generate(seed=0, counts={"monster": count})
        maps = tower.generate(6, seed=1, like=example)
        assert np.mean([(result.tiles == MONSTER).sum() for result in maps]) == pytest.approx(count, abs=3)
        assert all((result.tiles != example.tiles).mean() > 0.1 for result in maps)
