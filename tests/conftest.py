import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # test processes run side by side
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
pytest_plugins = ["no_skips"]


@pytest.fixture(scope="session")
def tower():
    from tileloom import Generator

    return Generator.load("tower", device="cpu")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real maps and editor files, which are not part of the project."""
    folder = os.environ.get("TILELOOM_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set TILELOOM_DATA to a folder of real data; see docs/development.md")
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path):
    """Runs `tileloom ARGUMENTS...` in `tmp_path`, as a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "tileloom", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600, **options)

    return run


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    """A user's own module, exported through the public function."""
    from own_module import PROFILE, OwnModule
    from tileloom_exporter import export_generator

    path = tmp_path_factory.mktemp("own") / "own.onnx"
    export_generator(OwnModule(), PROFILE, path)
    return path
