import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tileloom.errors import FileError, ModelError, RequestError
from tileloom.maps.tileset import Tile, TileSet
from tileloom.play.episodes import Episodes
from tileloom.play.world import WorldModel
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.training import Schedule, train
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.eager import EagerNetwork, restore
from tileloom_models.world.episodes import Clips, are_episodes, game_of
from tileloom_models.world.evaluation import score
from tileloom_models.world.task import task_for
from tileloom_models.world.tokenizer import Tokenizer

SMALL = WorldConfig(width=32, heads=1, feed_forward=64, context=3)
RAIL = np.eye(5, dtype=np.uint8)[:, None]  # a frame for each place of a cart


def rides(seed, count=300, slip=0.0, continuous=False):
    """The cart moves left or right, unless it slips. A continuous action is a push of about 1000 + or - 20."""
    rng, plays = np.random.default_rng(seed), []
    for _ in range(count):
        places, moves = [rng.integers(5)], rng.integers(2, size=8)
        for move in moves:
            places.append(np.clip(places[-1] + (2 * move - 1) * (rng.random() >= slip), 0, 4))
        plays.append((RAIL[places], 980 + 40.0 * moves[:, None] + rng.normal(size=(8, 1)) if continuous else moves))
    return Episodes.of(plays, ["push"] if continuous else ["left", "right"])


def learn(episodes, folder, steps):
    episodes.save(folder / "rides.npz")
    schedule = Schedule(steps=steps, batch=64, rate=5e-3, device="cpu")
    train(task_for([folder], None, folder / "run", schedule, config=SMALL), folder / "run", schedule)
    network = restore(load_checkpoint(folder / "run"))
    return WorldModel(network.game, EagerNetwork(network))


def test_continuous_actions_are_learned_and_beat_both_baselines(tmp_path):
    world = learn(rides(0, continuous=True), tmp_path, 150)
    figures = score(world, rides(1, 20, continuous=True))
    assert figures["exact_next_frames"] == figures["exact_changed_frames"] == figures["exact_rollouts"] == 1
    assert 0 < figures["exact_next_frames_copying_the_last_frame"] < 0.4
    assert 0.3 < figures["exact_next_frames_with_shuffled_actions"] < 0.7
    assert (tmp_path / "run" / "samples.gif").is_file()
    with pytest.raises(RequestError, match="continuous actions push, but the episodes have the discrete"):
        score(world, rides(1, 2))
    for action in "left", [1.0, 2.0], [np.nan], None:
        with pytest.raises(RequestError, match="vector of 1 finite"):
            world.step(action)


def test_sampled_outcomes_are_as_frequent_as_in_the_game(tmp_path):
    world = learn(rides(0, 2000, slip=0.3), tmp_path, 400)
    outcomes = []
    for seed in range(1000):
        world.reset(RAIL[2], seed, temperature=1)
        outcomes.append(world.step("right"))
    shares = (np.array(outcomes)[:, None] == RAIL).all((2, 3)).mean(0)
    assert shares == pytest.approx([0, 0, 0.3, 0.7, 0], abs=0.05)


def test_a_run_resumes_only_on_its_own_episodes_and_fine_tunes_on_others(tmp_path):
    learn(rides(0, 10), tmp_path, 2)
    run, schedule = tmp_path / "run", Schedule(steps=4, device="cpu")
    with pytest.raises(FileError, match="already holds a run"):
        task_for([tmp_path], None, run, schedule)
    assert train(task_for([tmp_path], None, run, schedule, True, config=SMALL), run, schedule, True).step == 4
    rides(1, 10).save(tmp_path / "rides.npz")
    with pytest.raises(ModelError, match="other data"):
        train(task_for([tmp_path], None, run, schedule, True, config=SMALL), run, schedule, True)
    start = load_checkpoint(run)
    tuned = task_for([tmp_path], None, tmp_path / "tuned", schedule, start=start)
    assert torch.equal(tuned.network.head.weight, start.tensors["head.weight"])


@given(st.lists(st.integers(2, 6), min_size=2, max_size=6), st.integers(2, 5))
def test_clips_start_at_every_step_of_their_episodes_and_never_cross_into_another(lengths, context):
    numbers = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    episodes = Episodes.of([(run[:, None, None], run[:-1, None].astype(float)) for run in numbers])
    clips = Clips(episodes, np.arange(1, len(lengths))[::-1], context, game_of(episodes, None))
    batch = clips.batch(episodes.frames[:, 0], 500, np.random.default_rng(0))
    wanted = {tuple(run[at : at + context]) for run in numbers[1:] for at in range(len(run) - 1)}
    assert {tuple(clip[real, 0]) for clip, real in zip(batch["frames"], batch["real"], strict=True)} == wanted
    assert (batch["actions"] == batch["frames"][:, :-1])[batch["real"][:, 1:]].all()


@given(st.integers(1, 300), st.integers(1, 300))
def test_pictures_of_any_size_become_at_most_256_tokens_and_come_back_in_that_size(width, height):
    episodes = Episodes.of([(np.zeros((2, height, width, 3), np.uint8), [0])])
    tokenizer = Tokenizer(game_of(episodes, None))
    tokens = tokenizer.encode(torch.from_numpy(episodes.frames))
    assert tokens.shape[1] <= 256
    assert tokenizer.decode(tokens).shape == episodes.frames.shape


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (np.full((2, 3, 3), 2), "tile id 2, and the tile set ends at 1"),
        (np.zeros((2, 40, 40), int), "at most 1024 cells, not 40x40"),
        (np.zeros((2, 8, 8, 3), np.uint8), "leave out --tiles"),
    ],
)
def test_episodes_that_do_not_suit_the_tile_set_are_refused(frames, message):
    with pytest.raises(RequestError, match=message):
        game_of(Episodes.of([(frames, [0])]), TileSet((Tile("a", "a"), Tile("b", "b"))))


def test_episodes_are_told_from_maps(tmp_path):
    (tmp_path / "map.txt").write_text("##\n")
    assert not are_episodes([tmp_path])
    rides(0, 1).save(tmp_path / "deeper" / "rides.npz")
    assert are_episodes([tmp_path])
