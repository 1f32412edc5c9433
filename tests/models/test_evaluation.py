import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from tileloom import Generator
from tileloom.cli.evaluate import command
from tileloom.engine.batching import Capacity
from tileloom.errors import FileError, RequestError, RuleError
from tileloom.formats import write_maps
from tileloom.generate.profile import Profile, Sampling
from tileloom.maps.conditions import Condition
from tileloom.maps.symmetry import SYMMETRIES
from tileloom.maps.tileset import Tile, TileSet
from tileloom.play.episodes import Episodes
from tileloom.play.world import WorldModel
from tileloom_models.evaluation.contact_sheet import contact_sheet
from tileloom_models.evaluation.run import evaluate
from tileloom_models.evaluation.table import to_table
from tileloom_models.maskgit.levels import THIRDS

TILES = TileSet((Tile("floor", "."), Tile("wall", "#", "wall"), Tile("gem", "$", "item", density=True)))
GEMS = Condition("gem", THIRDS, (0.15, 0.55))
REAL = list(np.random.default_rng(0).integers(3, size=(6, 7, 7)))


class Scripted:
    """A network whose logits are a function of its feeds."""

    device, capacity = "cpu", Capacity(1, 4096)

    def __init__(self, tiles, logits):
        self.tiles, self.logits = tiles, logits

    def forward(self, feeds):
        return np.zeros((*feeds["tokens"].shape, self.tiles), np.float32) + self.logits(feeds)

    forward_alone = forward

    def encode_style(self, tokens, needed):
        return None


def generator_of(logits=lambda feeds: 0, tileset=TILES, **profile):
    return Generator(Profile(tileset, 7, 7, sampling=Sampling(steps=2), **profile), Scripted(len(tileset), logits))


def test_rules_that_raw_maps_break_are_kept_with_rules():
    scores = evaluate(generator_of(connected=True), REAL, n=8, counts={"gem": 3}).scores
    assert scores["with_rules"].rules == {"connected": 1, "count of gem": 1, "all rules": 1}
    assert scores["raw"].rules["all rules"] == scores["real"].rules["all rules"] == 0


def test_raw_responses_tell_a_network_that_listens_from_one_that_does_not():
    def listening(feeds):
        return np.array([[0, 0, -4], [0, 0, 0], [0, 0, 4], [0, 0, 0]])[feeds["gem"]][:, None, None]

    heard, deaf = (
        evaluate(generator, REAL, n=1, per_level=4).responses["gem"]["high"]
        for generator in (generator_of(listening, conditions=(GEMS,)), generator_of(conditions=(GEMS,)))
    )
    assert (heard["raw"].obeyed, deaf["raw"].obeyed, deaf["with_rules"].obeyed) == (1, 0, 1)
    assert heard["raw"].mean > 2 * deaf["raw"].mean


def test_a_level_that_the_tile_set_forbids_is_left_blank_and_a_stated_condition_is_not_varied():
    generator = generator_of(conditions=(Condition("symmetry", SYMMETRIES, (0.5, 1.5, 2.5, 3.5)), GEMS))
    evaluation = evaluate(generator, REAL, n=1, per_level=1, conditions={"gem": "low"})
    assert list(evaluation.responses) == ["symmetry"]
    assert evaluation.responses["symmetry"]["both"]["with_rules"] is None
    assert ["symmetry=both", "0%", "-", "-", "-"] in [line.split() for line in to_table(evaluation).splitlines()]


def test_a_network_that_has_memorised_a_training_map_is_caught():
    evaluation = evaluate(generator_of(lambda feeds: 50 * np.eye(3)[REAL[0]]), REAL[3:], REAL[:3], n=4)
    ruled, real = evaluation.scores["with_rules"], evaluation.scores["real"]
    assert (ruled.near_copies, ruled.distinct, ruled.cell_difference) == (1, 0.25, 0)
    assert (real.near_copies, real.distinct) == (0, 1)
    assert (evaluation.matches[0].original == REAL[0]).all()


def test_a_map_that_differs_in_just_5_percent_of_its_cells_is_a_near_copy():
    original = np.random.default_rng(0).integers(2, size=(10, 10))
    copy = np.where(np.arange(100).reshape(10, 10) < 5, 2, original)
    evaluation = evaluate(generator_of(lambda feeds: 50 * np.eye(3)[copy]), [original], n=1)
    assert evaluation.scores["raw"].near_copies == 1


def test_maps_that_the_sampler_gives_up_on_are_counted():
    evaluation = evaluate(generator_of(), REAL, n=12, accept=lambda result: result.tiles[0, 0] == 0, tries=1)
    ruled = evaluation.samples["with_rules"]
    assert 0 < len(ruled) < 12
    assert evaluation.scores["with_rules"].returned == len(ruled) / 12
    assert len({grid.tobytes() for grid in ruled}) == len(ruled)


def test_a_sampler_that_returns_nothing_still_gets_a_report():
    evaluation = evaluate(generator_of(), REAL, n=2, accept=lambda result: False, tries=1)
    assert evaluation.scores["with_rules"].returned == 0
    assert ["maps", "2", "0", "2"] in [line.split() for line in to_table(evaluation).splitlines()]


def test_raw_maps_keep_the_same_cells_as_ruled_ones():
    evaluation = evaluate(generator_of(), REAL, n=3, source=REAL[0], keep=["wall"])
    assert all((grid[REAL[0] == 1] == 1).all() for grid in evaluation.samples["raw"])
    assert [evaluation.scores[column].rules["allowed tiles"] for column in ("raw", "with_rules")] == [0, 1]


def test_hundreds_of_tiles_without_walls_and_a_few_levels_of_any_size():
    tileset = TileSet(tuple(Tile(f"tile-{index}", chr(0x4E00 + index)) for index in range(300)))
    rng = np.random.default_rng(0)
    real = [rng.integers(280, 284, size=shape) for shape in ((14, 300), (3, 4), (33, 33))]
    evaluation = evaluate(generator_of(tileset=tileset, window=8), real, n=3, raw=True)
    assert list(evaluation.scores) == ["raw", "real"]
    assert {grid.shape for grid in evaluation.samples["raw"]} == {(14, 128), (5, 5), (33, 33)}
    assert evaluation.scores["raw"].tell_apart_auc > 0.9
    assert evaluation.scores["raw"].divergence_2x2 > 0.99
    assert any("size" in note for note in evaluation.notes)
    assert max(contact_sheet(evaluation).size) < 4096


def test_with_one_map_what_cannot_be_measured_is_null():
    figures = json.loads(json.dumps(evaluate(generator_of(), REAL[:1], n=1).to_dict(), allow_nan=False))
    assert figures["scores"]["raw"]["tell_apart_auc"] is figures["scores"]["real"]["divergence_2x2"] is None
    assert figures["scores"]["raw"]["nearest_least"] > 0.3


def test_a_seed_repeats_the_figures():
    first, again, other = (evaluate(generator_of(), REAL, n=4, seed=seed).to_dict() for seed in (1, 1, 2))
    assert first == again
    assert first["scores"] != other["scores"]


def test_training_maps_among_the_real_ones_are_pointed_out():
    assert "2 of the real maps are training maps too" in to_table(evaluate(generator_of(), REAL[:4], REAL[2:], n=1))


def test_a_fixed_size_graph_is_never_asked_for_less():
    generator = generator_of(fixed_size=True)
    generator.profile = replace(generator.profile, width=9, height=8)
    assert evaluate(generator, REAL, n=1).samples["raw"][0].shape == (8, 9)


@pytest.mark.parametrize(
    ("real", "options", "error", "words"),
    [
        ([], {}, RequestError, "no real maps"),
        ([REAL[0] + 1], {}, RequestError, "real map 0 has a tile id"),
        (REAL, {"training": [REAL[0], REAL[0][:2]]}, RequestError, "training map 1 is under 3"),
        (["level.txt"], {}, RequestError, "integer array"),
        (REAL, {"n": 0}, RequestError, "n must be"),
        (REAL, {"colour": 1}, RequestError, "unknown option"),
        (REAL, {"counts": {"gem": 50}}, RuleError, "exactly 50 gem tiles"),
    ],
)
def test_bad_input_is_named(real, options, error, words):
    with pytest.raises(error, match=words):
        evaluate(generator_of(), real, **options)


def test_the_command_writes_a_table_json_and_a_sheet_without_torch(tower, tmp_path):
    grids = [result.tiles for result in tower.generate(5, seed=1, steps=2, width=7, height=7)]
    write_maps(tmp_path / "held/maps.txt", grids[:2], tower.tileset)
    write_maps(tmp_path / "learned.txt", grids[2:], tower.tileset)
    program = "import sys, tileloom.cli\ntry: tileloom.cli.main()\nfinally: assert 'torch' not in sys.modules"
    options = "held --train learned.txt -n 3 --per-level 0 --steps 2 --count door=2 -o out.json -o out.png"
    done = subprocess.run(
        [sys.executable, "-c", program, "evaluate", *options.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    figures = json.loads((tmp_path / "out.json").read_text())
    assert (figures["real_maps"], figures["training_maps"]) == (2, 3)
    assert figures["scores"]["with_rules"]["rules"]["count of door"] == 1
    assert f"{figures['scores']['raw']['divergence_2x2']:.3f}" in done.stdout
    with Image.open(tmp_path / "out.png") as picture:
        assert len(picture.getcolors(2**16)) > len(tower.tileset)


@pytest.mark.parametrize(("arguments", "words"), [([], "no maps were found"), (["-o", "report.pdf"], "report.pdf")])
def test_the_command_refuses_before_it_draws(tmp_path, arguments, words):
    with pytest.raises(FileError, match=words):
        CliRunner().invoke(command, [str(tmp_path), *arguments], catch_exceptions=False)


def test_a_world_model_is_scored_on_episodes(tmp_path):
    world, path = WorldModel.load("sokoban-world", "cpu"), str(tmp_path / "play.npz")
    level = np.pad(np.diag([4, 2, 3, 0, 0, 0, 0, 0]), 1, constant_values=1)
    frames = [world.reset(level), *map(world.step, range(3)), np.ones_like(level)]  # its own, then one that it is not
    Episodes.of([(frames, range(4))], world.game.actions).save(path)

    def run(*arguments):
        return CliRunner().invoke(command, [path, *arguments], catch_exceptions=False).stdout

    assert json.loads(run("--model", "sokoban-world", "--json"))["exact_next_frames"] == 0.75
    assert "0.75" in run("--model", "sokoban-world")
    with pytest.raises(RequestError, match="--symmetry is for map generators"):
        run("--model", "sokoban-world", "--symmetry", "both")
    with pytest.raises(RequestError, match="holds episodes"):
        run()
