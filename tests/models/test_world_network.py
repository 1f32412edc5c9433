import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tileloom.maps.tileset import Tile, TileSet
from tileloom.play.game import Game
from tileloom.play.world import WorldModel
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.eager import EagerNetwork
from tileloom_models.world.network import WorldNetwork

TILES = TileSet(tuple(Tile(name, name) for name in "abc"))
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture(scope="module")
def no_gradients():
    with torch.no_grad():
        yield


@st.composite
def networks(draw):
    """A network with random weights, and a window of frames and actions for it."""
    width, height, context = draw(st.integers(1, 4)), draw(st.integers(1, 3)), draw(st.integers(2, 5))
    game = Game(width, height, len(TILES), ("x", "y"), draw(st.booleans()), TILES)
    torch.manual_seed(draw(st.integers(0, 1000)))
    network = WorldNetwork(WorldConfig(width=16, heads=2, feed_forward=16, context=context), game).eval()
    for block in network.blocks:  # so that what lies far back in the window decides some tokens
        block.attention.out.weight.data *= 8
    return network, torch.randint(len(TILES), (1, context, game.tokens)), torch.randn(1, context - 1, 2)


@given(networks(), st.data())
def test_a_token_changes_no_logits_before_its_position(drawn, data):
    network, frames, actions = drawn
    _, context, cells = frames.shape
    frame, cell = data.draw(st.integers(0, context - 1)), data.draw(st.integers(0, cells - 1))
    changed = frames.clone()
    later = changed.view(-1)[frame * cells + cell :]
    later.copy_((later + 1) % len(TILES))
    before, after = network.predict(frames, actions)[0], network.predict(changed, actions)[0]
    position = frame * (cells + 1) + cell
    assert torch.equal(before[:position], after[:position])
    assert not torch.equal(before[position], after[position])


@given(networks(), st.data())
def test_an_action_changes_no_logits_before_its_position(drawn, data):
    network, frames, actions = drawn
    step = data.draw(st.integers(0, actions.shape[1] - 1))
    changed = actions.clone()
    changed[:, step:] += 1
    before, after = network.predict(frames, actions)[0], network.predict(frames, changed)[0]
    position = step * (frames.shape[2] + 1) + frames.shape[2]
    assert torch.equal(before[:position], after[:position])
    assert not torch.equal(before[position], after[position])


@given(networks())
def test_the_loss_has_a_target_wherever_a_frame_token_comes_next(drawn):
    network, frames, actions = drawn
    _, t, s = frames.shape
    logits = network.predict(frames, actions)[0].log_softmax(-1)
    sequence = [token for frame in frames[0].tolist() for token in (*frame, "action")][:-1]
    expected = [-logits[at, token].item() for at, token in enumerate(sequence[1:]) if token != "action"]
    losses = network.token_losses(frames, actions)[0]
    assert len(logits) == t * s + (t - 1)
    assert len(losses) == t * (s - 1) + (t - 1)
    assert losses.tolist() == pytest.approx(expected, abs=1e-5)


@settings(max_examples=20)
@given(networks(), st.sampled_from([0.0, 1.0]), st.integers(0, 2**53))
def test_every_decoding_gives_the_frames_of_the_training_pass_past_the_context(drawn, temperature, seed):
    network, window, _ = drawn
    game, context, rng = network.game, network.config.context, np.random.default_rng(seed)
    moves = rng.normal(size=(2 * context + 1, 2)) if game.continuous else rng.integers(2, size=2 * context + 1)
    edits = {int(rng.integers(len(moves))): rng.integers(len(TILES), size=game.grid)}
    first = window[0, 0].reshape(game.grid).numpy()

    frames, actions, expected = [first.ravel()], [], []
    for step, move in enumerate(moves):
        if len(frames) == context:
            frames, actions = frames[-(context // 2) :], actions[context - context // 2 :]
        frames.append(np.zeros(game.tokens, np.int64))
        actions.append(game.action_vector(move))
        noise = temperature * np.random.default_rng([step, seed]).gumbel(size=(game.tokens, len(TILES)))
        for cell in range(game.tokens):
            seen, done = torch.zeros_like(window), torch.zeros(1, context - 1, 2)
            seen[0, : len(frames)], done[0, : len(actions)] = (
                torch.tensor(np.array(frames)),
                torch.tensor(np.array(actions)),
            )
            logits = network.predict(seen, done)[0, (len(frames) - 1) * (game.tokens + 1) + cell - 1]
            frames[-1][cell] = np.argmax(logits.numpy() + noise[cell])
        expected.append(frames[-1].reshape(game.grid))
        frames[-1] = edits.get(step, frames[-1]).ravel()

    for decoding in ("drafted", "cached", "plain"):
        world = WorldModel(game, EagerNetwork(network), decoding)
        world.reset(first, seed, temperature)
        for step, move in enumerate(moves):
            assert np.array_equal(world.step(move), expected[step])
            if step in edits:
                world.correct(edits[step])
