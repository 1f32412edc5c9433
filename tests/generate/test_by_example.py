"""Drawing by example, on a village whose houses are six cells on two layers."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from layered_game import BLOCK, BUSH, FLIPPED, GRASS, ROCK, ROOF, SAND, TREE, WATER, Game, layers_in
from tileloom import Generator
from tileloom.engine.counted import Counted
from tileloom.errors import RuleError
from tileloom.formats import read_source

HOUSE = np.array([[ROCK, ROCK | FLIPPED], [BUSH, BUSH | FLIPPED]])
DOOR = '<objectgroup id="9" name="Events"><object id="1" x="{}" y="{}" width="8" height="8"/></objectgroup>'


def village(seed, side=24):
    """Houses, ponds with a beach, and trees, each in a plot of its own."""
    rng = np.random.default_rng(seed)
    ground, things, above = np.full((side, side), GRASS), np.zeros((side, side), int), np.zeros((side, side), int)
    for y, x in np.ndindex(side // 6, side // 6):
        y, x = np.array([y, x]) * 6 + rng.integers(1, 3, 2)
        match rng.integers(4):
            case 0:
                above[y, x : x + 2], things[y + 1 : y + 3, x : x + 2] = (ROOF, ROOF | FLIPPED), HOUSE
            case 1:
                ground[y : y + 4, x : x + 4] = SAND
                ground[y + 1 : y + 3, x + 1 : x + 3] = WATER
            case 2:
                things[y + rng.integers(3, size=3), x + rng.integers(3, size=3)] = TREE
    solid = (things > 0) | (ground == WATER)
    return {"Ground": ground, "Things": things, "Above Player": above, "Collision": solid * BLOCK}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("village"))
    for seed in range(4):
        game.save(f"village-{seed}", village(seed))
    return game


@pytest.fixture(scope="module")
def learned(game):
    return Generator.learn(game.maps)


def pairs(tiles):
    rows = [(down, row) for down in (False, True) for row in (tiles.T if down else tiles).tolist()]
    return {(down, row[x], row[x + 1]) for down, row in rows for x in range(len(row) - 1)}


def known_pairs(generator):
    return set().union(*map(pairs, generator.profile.examples))


def cells_with(result, tile):
    return result.tileset.select(f"land:{tile - 1}")[result.tiles]


def elsewhere(game, name, layers, **options):
    """A map of the game that is not among those learned."""
    return game.save(name, layers, **options).rename(game.folder / "other" / f"{name}.tmx")


@pytest.fixture(autouse=True)
def other_folder(game):
    (game.folder / "other").mkdir(exist_ok=True)


@pytest.mark.parametrize(("width", "height"), [(20, 20), (9, 31), (50, 44)])
def test_new_maps_have_only_known_pairs_and_whole_houses_on_their_own_layers(learned, tmp_path, width, height):
    houses = 0
    for result in learned.generate(3, seed=0, width=width, height=height):
        assert pairs(result.tiles) <= known_pairs(learned)
        result.save(path := tmp_path / f"{result.seed}.tmx")
        layers = layers_in(path)
        roofs, walls = np.sum(layers["Above Player"] != ""), np.char.startswith(layers["Things"], "land").sum()
        assert walls == 2 * roofs and roofs % 2 == 0
        assert np.array_equal(layers["Collision"] != "", (layers["Things"] != "") | (layers["Ground"] == "land:2"))
        houses += roofs // 2
    assert houses >= 3 * width * height / 400


def test_a_seed_gives_the_same_map_alone_in_a_batch_and_on_the_command_line(learned, game, cli):
    batch = learned.generate(4, seed=5)
    assert len({str(result) for result in batch}) == 4
    for result in batch:
        assert str(learned.generate(seed=result.seed, **result.settings)[0]) == str(result)
    done = cli("generate", "--learn", game.maps, "--seed", 5)
    assert done.stdout == f"{batch[0]}\n" and "Above Player" in done.stderr
    assert "leave out --model" in cli("generate", "--learn", game.maps, "--model", "tower").stderr


def test_like_takes_the_size_and_the_tiles_of_its_map(learned, game):
    layers = village(7, side=30)
    layers["Ground"][:] = GRASS
    for result in learned.generate(3, seed=0, like=elsewhere(game, "dry", layers)):
        assert result.tiles.shape == (30, 30) and not cells_with(result, WATER).any() and cells_with(result, ROOF).any()


@pytest.mark.parametrize("seed", range(8))
def test_any_map_can_be_redrawn_with_no_pair_that_is_in_no_map(learned, game, seed):
    rng, layers = np.random.default_rng(seed), village(10 + seed)
    layers["Things"][rng.random((24, 24)) < 0.05] = SAND | FLIPPED  # a tile that was never learned
    path = elsewhere(game, f"strange-{seed}", layers)
    x, y = rng.integers(15, size=2).tolist()
    [result] = learned.generate(seed=seed, source=path, region=(x, y, 9, 9))
    source = read_source(path, learned.tileset).tiles
    changed = result.tiles != source
    assert result.changed == changed.sum() == changed[y : y + 9, x : x + 9].sum() > 0
    assert pairs(result.tiles) <= known_pairs(learned) | pairs(source)


def test_a_redraw_leaves_a_door_its_cell_and_its_way_to_the_rest_of_the_map(learned, game):
    layers = village(3)
    layers["Things"][:], layers["Above Player"][:], layers["Ground"][:] = TREE, 0, GRASS
    layers["Things"][12, :] = layers["Things"][:, :3] = layers["Things"][:, -3:] = layers["Things"][5:12, 10] = 0
    layers["Collision"] = (layers["Things"] > 0) * BLOCK
    path = elsewhere(game, "wood", layers, extra=DOOR.format(80, 40))
    for result in learned.generate(8, seed=0, source=path, region=(3, 0, 18, 24)):
        pieces = ndimage.label(result.tileset.walkable[result.tiles])[0]
        assert result.changed and pieces[5, 10] == pieces[0, 0] == pieces[0, 23] != 0


def test_a_sketch_keeps_its_house_and_gives_its_water_a_beach(learned, game):
    layers = {name: np.zeros((20, 20), int) for name in ("Ground", "Things", "Above Player")}
    layers["Ground"][3:6, 2:17] = WATER
    layers["Above Player"][10, 8:10], layers["Things"][11:13, 8:10] = (ROOF, ROOF | FLIPPED), HOUSE
    layers["Ground"][17, 17] = BLOCK
    for result in learned.generate(3, seed=0, source=elsewhere(game, "sketch", layers)):
        assert pairs(result.tiles) <= known_pairs(learned)
        assert cells_with(result, WATER)[3:6, 2:17].all() and cells_with(result, ROOF)[10, 8:10].all()
        assert "1 painted cell with tiles that no finished map has, first at 17,17" in result.notes[0]


def test_a_sketch_inside_a_redraw_gets_its_beach_and_leaves_the_rest_alone(learned, game):
    layers = {"Ground": np.full((20, 20), GRASS), "Collision": np.zeros((20, 20), int)}
    source = read_source(elsewhere(game, "meadow", layers), learned.tileset)
    sketch = np.full((20, 20), -1)
    sketch[8:11, 7:13] = learned.tileset.names.index(f"land:{WATER - 1}")
    [result] = learned.generate(seed=0, source=replace(source, sketch=sketch), region=(4, 5, 12, 9))
    assert cells_with(result, WATER)[8:11, 7:13].all() and pairs(result.tiles) <= known_pairs(learned)
    outside = np.ones((20, 20), bool)
    outside[5:14, 4:16] = False
    assert (result.tiles == source.tiles)[outside].all()


def test_counts_and_bans_name_a_stack_by_any_of_its_tiles(learned):
    for result in learned.generate(4, seed=0, counts={"land:5": 6, "land:2": (8, 40)}, ban=["tall:0"], connected=True):
        assert cells_with(result, ROOF).sum() == 6 and 8 <= cells_with(result, WATER).sum() <= 40
        assert not result.tileset.select("tall:0")[result.tiles].any()
        assert ndimage.label(result.tileset.walkable[result.tiles])[1] == 1


def test_a_count_of_a_ground_tile_includes_the_cells_where_things_stand_on_it(learned):
    for result in learned.generate(2, seed=0, width=12, height=12, counts={"land:0": 128, "tall:0": 5}):
        assert cells_with(result, GRASS).sum() == 128


def test_a_count_that_no_whole_house_gives_fails_by_name(learned):
    with pytest.raises(RuleError, match="exactly 1 land:5 tile"):
        learned.generate(seed=0, width=8, height=8, counts={"land:5": 1}, tries=10)


def test_a_count_of_walkable_cells_holds_for_any_model(tower):
    for result in tower.generate(3, seed=0, steps=4, counts={"walkable": 90}):
        assert tower.tileset.walkable[result.tiles].sum() == 90


def test_text_levels_are_learned_with_their_own_rules(tmp_path):
    levels = Generator.load("sokoban", "cpu").generate(12, seed=0, steps=6)
    (tmp_path / "levels.xsb").write_text("\n\n".join(map(str, levels)))
    for result in Generator.learn(tmp_path).generate(4, seed=0):
        counts = result.measurements["counts"]
        assert (counts["player"], counts["box"], counts["goal"]) == (1, 4, 4) and result.measurements["connected"]
        assert str(result) not in map(str, levels)


def test_a_map_drawn_like_another_has_that_ones_layers(learned, game, tmp_path):
    layers = dict(zip(("Soil", "Stuff", "Over", "Collision"), village(8).values(), strict=True))
    learned.generate(seed=0, like=elsewhere(game, "renamed", layers))[0].save(tmp_path / "new.tmx")
    assert list(layers_in(tmp_path / "new.tmx")) == list(layers)


def test_a_redraw_counts_no_cell_as_both_changed_and_kept(learned, game):
    """A small source is joined by another map, which differs from seed to seed, and so do the choices."""
    small = elsewhere(game, "small", village(7, side=12))
    for result in learned.generate(8, seed=0, source=small, region=(2, 2, 8, 8)):
        assert result.changed > 0 and result.changed + result.kept <= 64


def test_a_redraw_of_a_bare_meadow_takes_things_from_the_learned_maps(learned, game):
    layers = {name: np.zeros((30, 30), int) for name in village(0)} | {"Ground": np.full((30, 30), GRASS)}
    meadow = elsewhere(game, "meadow", layers)
    for result in learned.generate(3, seed=0, source=meadow, region=(5, 5, 18, 18)):
        assert result.changed >= 10


def test_symmetry_is_refused_by_name(learned):
    with pytest.raises(RuleError, match=r"symmetry \(left-right\) cannot be met: layered art cannot be mirrored"):
        learned.generate(seed=0, symmetry="left-right")


def test_a_hole_is_filled_with_stacks_that_only_other_maps_have(learned, game):
    layers = {name: np.zeros((30, 30), int) for name in village(0)} | {"Ground": np.full((30, 30), GRASS)}
    layers["Above Player"][10, 8:10] = ROOF, ROOF | FLIPPED
    layers["Ground"][11:14, 7:11] = 0  # its walls have been erased
    [result] = learned.generate(seed=0, source=elsewhere(game, "erased", layers), region=(7, 11, 4, 3), ban=["empty"])
    assert cells_with(result, ROCK)[11, 8:10].all()


@pytest.fixture(scope="module")
def terrace(tmp_path_factory):
    """Its one building has a row of like cells, so the neighbours alone would allow any length."""
    game, things = Game(tmp_path_factory.mktemp("terrace")), np.zeros((26, 26), int)
    things[10:13, 7:18] = np.array([[ROOF], [ROCK], [BUSH]])
    things[10:13, 7] |= FLIPPED
    things[10:13, 17] = TREE, SAND, WATER
    game.save("terrace", {"Ground": np.full((26, 26), GRASS), "Things": things, "Collision": (things > 0) * BLOCK})
    return Generator.learn(game.maps)


def test_a_building_with_repeating_parts_keeps_its_length_and_stays_inside_the_map(terrace):
    lengths = []
    for result in terrace.generate(8, seed=0, width=24, height=24):
        solid = ~result.tileset.walkable[result.tiles]
        assert not solid[:, [0, -1]].any()
        lengths += np.bincount(ndimage.label(cells_with(result, ROOF))[0].ravel())[1:].tolist()
    assert lengths.count(10) >= 0.75 * len(lengths) >= 6


def test_seeds_put_the_only_building_in_different_places(terrace):
    corners = {tuple(np.argwhere(cells_with(result, ROOF))[0]) for result in terrace.generate(8, seed=0)}
    assert len(corners) >= 6


def test_a_redraw_round_a_building_has_one_again(terrace):
    [source] = terrace.profile.examples
    for result in terrace.generate(6, seed=0, source=source, region=(3, 5, 19, 13)):
        assert cells_with(result, ROOF).any()


class WaterOnOneSide(Counted):
    """It expects no pond near the other side, but only when it is asked about a patch's square of cells."""

    def __init__(self, side, water):
        self.side, self.water = side, water

    def forward_alone(self, feeds):
        logits, [bearings] = self.forward(feeds), feeds["bearings"]
        if (np.diff(feeds["cells"][0]) > 0).all():
            is_far = (bearings[:, 2] > bearings[:, 3]) != (self.side == "left")
            logits[0] -= 5 * is_far[:, None] * self.water[feeds["tiles"][0]]
        return logits


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_proposer_decides_where_patches_go(learned, side):
    proposer = WaterOnOneSide(side, learned.tileset.select([f"land:{WATER - 1}", f"land:{SAND - 1}"]))
    maps = Generator(learned.profile, proposer).generate(6, seed=0, width=32, height=32)
    left, right = np.sum([cells_with(result, WATER) for result in maps], axis=0).reshape(32, 2, 16).sum((0, 2))
    assert left > 2 * right if side == "left" else right > 2 * left


def test_a_redraw_whose_masks_clash_says_so(learned, game):
    everywhere = np.ones((24, 24), bool)
    with pytest.raises(RuleError):
        learned.generate(source=game.maps / "village-0.tmx", region=(0, 8, 24, 8), allow=[("land:5", everywhere)])
