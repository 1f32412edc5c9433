import os
import subprocess
import sys
from pathlib import Path

import pytest

from no_skips import SETTING

TESTS = """
import pytest

@pytest.fixture
def editor():
    pytest.skip("no editor")

def test_editor(editor): pass

@pytest.mark.skipif(False, reason="another system")
def test_data():
    pytest.skip("no data")

@pytest.mark.skipif(True, reason="no GPU")
def test_gpu(editor): pass
"""


@pytest.mark.parametrize(
    ("setting", "workers", "status", "summary"),
    [
        ("", 0, 0, "4 skipped"),
        ("1", 0, 1, "1 failed, 1 skipped, 2 errors"),
        ("1", 1, 1, "1 failed, 1 skipped, 2 errors"),
    ],
)
def test_with_the_setting_only_what_cannot_be_installed_is_skipped(tmp_path, setting, workers, status, summary):
    (tmp_path / "test_needs.py").write_text(TESTS)
    (tmp_path / "test_package.py").write_text("import pytest\npytest.importorskip('no_such_package')")
    (tmp_path / "conftest.py").write_text("pytest_plugins = ['no_skips']")
    environment = os.environ | {SETTING: setting, "PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, "-m", "pytest", f"--numprocesses={workers}", "--continue-on-collection-errors"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == status and f"= {summary} in" in done.stdout, done.stdout
