import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tileloom.errors import FileError
from tileloom.play.episodes import Episodes, read_episodes

GOOD = {"frames": np.zeros((5, 2, 3), np.uint8), "actions": np.array([0, 1, 1]), "lengths": np.array([2, 3])}


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.booleans(), st.booleans())
def test_episodes_come_back_from_files_as_they_were(tmp_path_factory, steps, pixels, continuous):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("episodes")
    shape = (2, 4, 3) if pixels else (2, 4)
    plays = [
        (
            rng.integers(200, size=(n + 1, *shape), dtype=np.uint8),
            rng.random((n, 2)) if continuous else np.arange(n) % 2,
        )
        for n in steps
    ]
    for name in ("a.npz", "b.npz"):
        Episodes.of(plays, ["x", "y"]).save(folder / name)
    episodes = read_episodes([folder])
    assert (episodes.pixels, episodes.continuous, episodes.names) == (pixels, continuous, ("x", "y"))
    np.testing.assert_equal(list(episodes), plays + plays)


def test_frames_and_actions_alone_are_one_episode(tmp_path):
    np.savez(tmp_path / "one.npz", frames=GOOD["frames"], actions=[0, 2, 1, 0])
    episodes = read_episodes([tmp_path / "one.npz"])
    assert (len(episodes), episodes.names) == (1, ("0", "1", "2"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frames": None}, "no array named frames"),
        ({"frames": np.zeros((5, 2, 3))}, r"not float64 \[5, 2, 3\]"),
        ({"frames": np.zeros((5, 2, 3, 4), np.uint8)}, "uint8 pixels"),
        ({"frames": np.zeros((5, 0, 3), int)}, "frames must be"),
        ({"frames": np.array(3), "lengths": None}, "frames must be"),
        ({"frames": np.full((5, 2, 3), -1)}, "tile ids must be 0 to"),
        ({"frames": np.array([{}], object)}, "plain arrays"),
        ({"lengths": [2, 2]}, "add up to the 5 frames"),
        ({"lengths": [1, 4]}, "episode 0 has fewer"),
        ({"lengths": [2.0, 3.0]}, "lengths must be integers"),
        ({"actions": [0, 1, 1, 0, 0]}, "3 in all, not 5"),
        ({"actions": [0.5, 1, 1]}, "actions must be integers"),
        ({"actions": [0, -1, 1]}, "actions must be 0 to"),
        ({"actions": [[0.0], [np.nan], [1.0]]}, "finite"),
        ({"action_names": ["only"]}, "actions must be 0 to 0"),
        ({"action_names": ["same", "same"]}, "names must differ"),
        ({"action_names": [1, 2]}, "list of strings"),
    ],
)
def test_a_malformed_episode_is_refused_with_its_file_and_its_fault(tmp_path, change, message):
    np.savez(tmp_path / "bad.npz", **{name: array for name, array in (GOOD | change).items() if array is not None})
    with pytest.raises(FileError, match=f"bad.npz.*{message}"):
        read_episodes([tmp_path])


@given(st.data())
def test_a_damaged_file_is_refused_or_read_whole(tmp_path_factory, data):
    path = tmp_path_factory.mktemp("damaged") / "play.npz"
    Episodes(**GOOD).save(path)
    content = bytearray(path.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[: data.draw(st.sampled_from([at, None]))])
    try:
        assert np.array_equal(read_episodes([path]).frames, GOOD["frames"])
    except FileError as error:
        assert "play.npz" in str(error)


def test_a_small_file_that_would_unpack_past_the_limit_is_refused_by_its_header(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|u1", "fortran_order": False, "shape": (10**6, 999, 999)})
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("frames.npy", header.getvalue())
    with pytest.raises(FileError, match="limit of 2 GB"):
        read_episodes([tmp_path / "huge.npz"])


def test_episodes_of_two_games_or_of_none_are_refused(tmp_path):
    with pytest.raises(FileError, match=r"holds no \.npz episodes"):
        read_episodes([tmp_path])
    with pytest.raises(FileError, match="cannot read"):
        read_episodes([tmp_path / "missing.npz"])
    np.savez(tmp_path / "a.npz", **GOOD)
    np.savez(tmp_path / "b.npz", **GOOD | {"frames": np.zeros((5, 3, 3), int)})
    with pytest.raises(FileError, match=r"b\.npz has frames of 3x3 tiles .*a\.npz has frames of 3x2 tiles"):
        read_episodes([tmp_path])
