import json
import subprocess
import sys
from pathlib import Path

import pytest

SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_eight_clients_get_right_answers_to_good_and_malformed_requests(transport):
    command = [sys.executable, SOAK, "--requests", "400", "--idle", "0", "--transport", transport]
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=600)
    report = json.loads(done.stdout)
    assert (report["wrong_answers"], report["survived"]) == (0, True)
    assert 0 < report["malformed"] < report["requests"]
