import pytest


@pytest.mark.parametrize(
    ("words", "option"),
    [
        ("train maps -o run --minutes 0", "--minutes"),
        ("generate --threads 0", "--threads"),
        ("evaluate maps --per-level -1", "--per-level"),
        ("export run -o a.onnx --steps 0", "--steps"),
        ("play level.txt --seed -1", "--seed"),
        ("record FrozenLake-v1 -o a.npz --set slippery", "--set"),
    ],
)
def test_a_bad_value_is_refused_by_its_options_name_before_any_file_is_looked_at(cli, tmp_path, words, option):
    done = cli(*words.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and f"'{option}'" in done.stderr
    assert not any(tmp_path.iterdir())
