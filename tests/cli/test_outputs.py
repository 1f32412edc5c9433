"""Commands refuse, before they work, to write where something would be lost."""

import sys

import pytest

LONG = "x" * 300
TELLTALE = ("--accept", f"\"{sys.executable}\" -c \"open('drawn', 'w')\"")  # leaves a file if a map is drawn


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def work(tmp_path, tower):
    maps = tower.generate(2, seed=1, steps=2)
    for number, drawn in enumerate(maps, 1):
        drawn.save(tmp_path / f"levels/floor-{number}.tmx")
    (tmp_path / "all.txt").write_text(f"{maps[0]}\n\n{maps[1]}\n")
    (tmp_path / "mine.style.onnx").write_text("mine")
    return contents(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-n 2 -o levels/floor.tmx", "floor-1.tmx already exists"),
        ("-n 2 --like levels/floor-2.tmx -o levels/floor.tmx --force", "would overwrite the input"),
        ("-n 2 --palette levels -o levels/floor.tmx --force", "would overwrite the input"),
        ("--like all.txt#2 -o all.txt --force", "would overwrite the input"),
        ("--from all.txt#1 --vary 0.3 --report all.txt --force", "would overwrite the input"),
        ("--report all.txt", "all.txt already exists"),
        ("--report a.json -o ./a.json", "both be written"),
        ("-o all.txt", "holds 2 maps"),
        ("-o all.txt/a.txt", "cannot write"),
        ("-o a.docx", "cannot tell a format"),
        (f"-o new/{LONG}.txt", "cannot write"),
        ("-n 3200 -o sheet.png", "one picture holds"),
    ],
    ids=lambda text: text[:40],
)
def test_generate_refuses_before_drawing(cli, tmp_path, work, words, message):
    done = cli("generate", *words.split(), *TELLTALE)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and message in done.stderr
    assert contents(tmp_path) == work


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evaluate all.txt -o all.txt --force", "would overwrite the input"),
        ("evaluate levels -o all.txt", "holds 2 maps"),
        ("palette levels -o mine.onnx", "mine.style.onnx already exists"),
        ("export run -o mine.onnx", "mine.style.onnx already exists"),
        ("train levels -o run --export mine.onnx", "mine.style.onnx already exists"),
        ("train levels -o all.txt", "cannot write"),
        ("record FrozenLake-v1 -o all.txt/a.npz", "cannot write"),
    ],
)
def test_the_other_commands_refuse_too(cli, tmp_path, work, words, message):
    done = cli(*words.split())
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and message in done.stderr
    assert contents(tmp_path) == work


@pytest.mark.parametrize("words", ["-o floor.tmx", "-n 3 -o floors.txt", "-n 2 -o floors.ldtk"])
def test_an_ordinary_command_can_be_run_again(cli, words):
    assert [cli("generate", "--steps", 2, *words.split()).returncode for _ in range(2)] == [0, 0]


def test_an_evaluation_replaces_an_earlier_one(cli, work):
    words = "evaluate all.txt -n 4 --per-level 0 --steps 2 -o report.txt -o report.json"
    assert [cli(*words.split()).returncode for _ in range(2)] == [0, 0]
