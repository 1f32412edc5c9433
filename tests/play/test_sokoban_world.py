import json
import random
import runpy
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tileloom.errors import ModelError, RequestError
from tileloom.formats import read_maps
from tileloom.formats.tiles_toml import read_tileset
from tileloom.play.world import WorldModel

PRETRAINED = Path(__file__).parents[2] / "models" / "pretrained"
RECORDER = runpy.run_path(str(PRETRAINED / "sokoban-world" / "record.py"))
GLYPHS = " #$.@*+"


def room(*rows):
    """The rows in the corner of a walled 10x10 level."""
    inside = [row.ljust(8) for row in (*rows, *[""] * (8 - len(rows)))]
    return np.pad([[GLYPHS.index(glyph) for glyph in row] for row in inside], 1, constant_values=1)


LEVEL = room(" .  #", " $  # $", "  @ $  .", "## #", "  $  .", " .")


@pytest.fixture(scope="module")
def world():
    return WorldModel.load("sokoban-world", "cpu")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@ ", " @"),
        ("@#", "@#"),
        ("@.", " +"),
        ("+ ", ".@"),
        ("@$ ", " @$"),
        ("@$.", " @*"),
        ("@* ", " +$"),
        ("+*.", ".+*"),
        ("@$#", "@$#"),
        ("@$$", "@$$"),
        ("@$*", "@$*"),
    ],
)
def test_the_model_and_the_recorder_keep_each_rule_in_each_direction(world, before, after):
    for turns, action in enumerate(["right", "up", "left", "down"]):
        start, end = (np.rot90(room("", "  " + row), turns) for row in (before, after))
        game = RECORDER["Sokoban"](start)
        game.step(RECORDER["MOVES"][action])
        world.reset(start)
        assert np.array_equal(world.step(action), end)
        assert np.array_equal(game.frame(), end)


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_rollouts_on_varied_levels_are_exact(world, seed):
    level = RECORDER["varied"](LEVEL, np.random.default_rng(seed))
    frames, actions = RECORDER["play"](level, 50, random.Random(seed))
    assert np.array_equal([world.reset(level), *map(world.step, actions)], frames)


def test_validation_levels_meet_the_published_marks(world, real_data):
    from tileloom_models.world.evaluation import score

    levels = read_maps(real_data / "boxoban" / "valid" / "000.txt", world.tileset)[:40]
    figures = score(world, RECORDER["record"](levels, 50))
    assert figures["exact_next_frames"] >= 0.995
    assert figures["exact_rollouts"] >= 0.9
    assert (
        max(figures["exact_next_frames_copying_the_last_frame"], figures["exact_next_frames_with_shuffled_actions"])
        < 0.5
    )


def test_a_frame_takes_a_few_passes_and_memory_stays_flat(world, monkeypatch):
    frames, actions = RECORDER["play"](LEVEL, 3000, random.Random(0))
    run, passes = world.network.run, np.zeros(len(actions), int)

    def counted(feeds):
        passes[world.steps - 1] += 1
        return run(feeds)

    monkeypatch.setattr(world.network, "run", counted)
    world.reset(LEVEL)
    for step, action in enumerate(actions):
        if step == 500:
            resident = psutil.Process().memory_info().rss
        if step == 2500:
            tracemalloc.start()
        assert np.array_equal(world.step(action), frames[step + 1])
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert passes.max() <= 4
    assert held < 2**17
    assert psutil.Process().memory_info().rss - resident < 2**22


def test_a_seed_repeats_a_sampled_game_on_forks_in_threads(world):
    def play(seed):
        player = world.fork()
        player.reset(LEVEL, seed, temperature=3)
        return np.array([player.step(step % 4) for step in range(6)]).tobytes()

    with ThreadPoolExecutor(4) as pool:
        games = list(pool.map(play, [1, 2, 1, 2]))
    assert games[0] == games[2] != games[1] == games[3]


def test_changing_a_returned_frame_does_not_change_the_game(world):
    level = LEVEL.copy()
    world.reset(level)[:] = 0
    level[:] = 0
    world.step("left")[:] = 0
    assert np.array_equal(world.step("right"), LEVEL)


def test_the_tiles_begin_with_those_of_the_level_generator(world):
    generators = read_tileset(PRETRAINED / "sokoban" / "tiles.toml").tiles
    assert [(tile.name, tile.glyph) for tile in world.tileset.tiles[:5]] == [(t.name, t.glyph) for t in generators]
    described = world.describe()
    assert described == json.loads(json.dumps(described))
    assert (described["width"], described["height"], described["actions"]) == (10, 10, ["up", "down", "left", "right"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((LEVEL[:9],), "frames of 10x10 tiles, not 10x9"),
        ((LEVEL.ravel(),), r"not an array of shape \(100,\)"),
        (([[0, 1], [0]],), "rows differ in length"),
        ((LEVEL + 3,), "integers from 0 to 6"),
        ((LEVEL - 1,), "no cell left to draw"),
        ((LEVEL / 1,), "integers from 0 to 6"),
        ((LEVEL, -1), "seed must be"),
        ((LEVEL, 0, float("nan")), "temperature must be"),
    ],
)
def test_a_bad_reset_is_refused_and_the_game_goes_on(world, arguments, message):
    world.reset(room("@"))
    with pytest.raises(RequestError, match=message):
        world.reset(*arguments)
    assert np.array_equal(world.step("right"), room(" @"))


@pytest.mark.parametrize("action", ["jump", 4, -1, 1.0, True, None, [0, 1, 0, 0]])
def test_an_unknown_action_is_refused_and_the_game_goes_on(world, action):
    world.reset(room("@"))
    with pytest.raises(RequestError, match=r"unknown action .*choose from up, down, left, right"):
        world.step(action)
    assert np.array_equal(world.step(3), room(" @"))


def test_a_step_needs_a_reset_and_a_world_model(world):
    with pytest.raises(RequestError, match="call reset"):
        world.fork().step("up")
    with pytest.raises(ModelError, match="needs a world model"):
        WorldModel.load("tower")


def test_play_imports_neither_torch_nor_onnx():
    script = (
        "import sys; from tileloom.play.world import WorldModel; world = WorldModel.load();"
        f"world.reset({LEVEL.tolist()}); world.step('up'); print({{'torch', 'onnx'}} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
