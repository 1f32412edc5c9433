import os
import subprocess
import sys

import pytest
from PIL import Image

from tileloom.errors import RequestError
from tileloom.play.game import Game
from tileloom.play.script import parse_actions


def level(row):
    return "".join(f"#{inside:8}#\n" for inside in ["#" * 8, row, *[""] * 7, "#" * 8])


@pytest.fixture(autouse=True)
def level_file(tmp_path):
    (tmp_path / "level.txt").write_text(level("@$."))


def test_a_scripted_run_goes_to_the_screen_to_text_or_to_a_gif(cli, tmp_path):
    expected = "\n".join(map(level, ["@$.", " @*", "  +$", " @.$"]))
    assert cli("play", "level.txt", "--actions", "rRl").stdout == expected
    cli("play", "level.txt", "--actions", "right,right,left", "-o", "frames.txt", check=True)
    assert (tmp_path / "frames.txt").read_text() == expected
    cli("play", "level.txt", "--actions", "rrl", "-o", "play.gif", check=True)
    with Image.open(tmp_path / "play.gif") as film:
        assert film.n_frames == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("level.txt --actions rx -o out.txt", "unknown action 'rx'; choose from up, down, left, right"),
        ("small.txt --actions r -o out.txt", "frames of 10x10 tiles, not 4x3"),
        ("level.txt --actions r -o level.txt", "would overwrite the input"),
        ("level.txt --actions r -o out.mp4", "end the name in .txt or .gif"),
        ("level.txt", "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(cli, tmp_path, arguments, message):
    (tmp_path / "small.txt").write_text("####\n#@$#\n####\n")
    result = cli("play", *arguments.split())
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert sorted(os.listdir(tmp_path)) == ["level.txt", "small.txt"]
    assert (tmp_path / "level.txt").read_text() == level("@$.")


def test_keys_move_restart_undo_and_quit(tmp_path):
    pty, tty = pytest.importorskip("pty"), pytest.importorskip("tty")
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    command = [sys.executable, "-m", "tileloom", "play", "level.txt", "-o", "frames.txt"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=theirs, stdout=theirs) as game:
        os.close(theirs)
        shown = b""
        while b"q quits" not in shown:
            shown += os.read(ours, 2**16)
        for _ in range(60):  # keys that come before the game waits for them are dropped
            os.write(ours, b"sr\x1b[Cddz?q")
            try:
                game.wait(1)
                break
            except subprocess.TimeoutExpired:
                continue
        os.close(ours)
    assert (tmp_path / "frames.txt").read_text() == "\n".join(map(level, ["@$.", " @*", "  +$"]))


def test_actions_are_read_as_names_letters_or_numbers():
    game = Game(8, 8, 2, ("drop", "done", "turn left", "forward"), patch=8)
    assert parse_actions("ff, turn left,done drop T", game) == ["forward"] * 2 + [
        "turn left",
        "done",
        "drop",
        "turn left",
    ]
    with pytest.raises(RequestError, match="'d' could be drop or done"):
        parse_actions("fd", game)
    steering = Game(8, 8, 2, ("x", "y"), continuous=True, patch=8)
    assert [step.tolist() for step in parse_actions("0.5,-1 2, 0", steering)] == [[0.5, -1], [2, 0]]
    with pytest.raises(RequestError, match="vector of 2 finite"):
        parse_actions("0.5", steering)
