import json
import sys

import pytest
from PIL import Image


def test_the_command_draws_what_the_library_does(cli, tower):
    words = "-n 2 --seed 7 --size 21x15 --symmetry left-right --count entrance=2 --count door=4..6 --set monster=high"
    rules = "--outer-wall --ban resource@1,1,3,3 --allow walkable@10,7,1,1 --entrance-distance 6"
    maps = tower.generate(
        2,
        seed=7,
        width=21,
        height=15,
        symmetry="left-right",
        counts={"entrance": 2, "door": (4, 6)},
        conditions={"monster": "high", "outer-wall": "yes"},
        ban=[("resource", (1, 1, 3, 3))],
        allow=[("walkable", (10, 7, 1, 1))],
        entrance_distance=6,
    )
    assert cli("generate", "--device", "cpu", *words.split(), *rules.split()).stdout == f"{maps[0]}\n\n{maps[1]}\n"


def test_a_sketch_keeps_all_but_its_question_marks(cli, tmp_path):
    sketch = "#######\n#E???.#\n#?????#\n#.???$#\n#######\n"
    (tmp_path / "sketch.txt").write_text(sketch)
    drawn = cli("generate", "--from", "sketch.txt").stdout
    assert "?" not in drawn and all(before in ("?", after) for before, after in zip(sketch, drawn, strict=True))


def test_a_picture_and_a_report_are_written(cli, tmp_path):
    assert cli("generate", "-n", 3, "--seed", 4, "-o", "out/floors.PNG", "--report", "report.jsonl").returncode == 0
    assert len(Image.open(tmp_path / "out" / "floors.PNG").getcolors()) > 20
    report = [json.loads(line) for line in (tmp_path / "report.jsonl").read_text().splitlines()]
    assert cli("generate", "--steps", 2, "--report", "report.jsonl").returncode == 0
    assert len((tmp_path / "report.jsonl").read_text().splitlines()) == 1
    assert len(report) == 3 and report[0]["seed"] == 4 and sum(report[2]["counts"].values()) == 169


def test_numbered_files_are_named(cli):
    assert cli("generate", "-n", 3, "--steps", 2, "-o", "a.tmx").stderr == "wrote a-1.tmx to a-3.tmx\n"


def test_a_program_can_be_the_accept_test_and_steps_can_be_watched(cli, tmp_path):
    (tmp_path / "even.py").write_text("import sys; print('noise'); sys.exit(sys.stdin.read().count('#') % 2)")
    done = cli("generate", "-n", 5, "--steps", 3, "--watch", "--accept", f'"{sys.executable}" even.py')
    assert [floor.count("#") % 2 for floor in done.stdout.split("\n\n")] == [0] * 5
    assert "?" in done.stderr and "noise" not in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--set dragons=high", "unknown condition 'dragons'"),
        ("--set monster=lots", "low, medium, high"),
        ("--size 13", "21x15"),
        ("--count door=2 --count door=3", "two different values"),
        ("--count door=900", "exactly 900 door tiles"),
        ("--seed -1", "seed"),
        ("--from nowhere.txt", "nowhere.txt"),
        ("--accept no-such-program", "no-such-program"),
        ("--colour red", "--colour"),
        ("-o other.png", "give -o once"),
        ("--accept false --tries 2 --steps 1", "2 tries"),
    ],
)
def test_a_mistake_prints_one_line_and_leaves_the_output_alone(cli, tmp_path, words, message):
    (tmp_path / "out.txt").write_text("earlier")
    done = cli("generate", "-o", "out.txt", *words.split())
    assert done.returncode and done.stderr.count("\n") == 1 and message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
