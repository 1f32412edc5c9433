"""Real servers for the tests, each in a process of its own and on a free port."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tileloom.engine.manifest import KEY, find_model

SERVE = [sys.executable, "-m", "tileloom", "serve", "--device", "cpu"]
ENDLESS = {"n": 10**6, "stream": True, "width": 5, "height": 5, "steps": 1}


@contextmanager
def http_server(*arguments, **options):
    """Yields the process, with its address as `url`."""
    command = [*SERVE, "--port", "0", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            line = next(line for line in process.stderr if "The studio is at" in line)
            process.url = re.findall(r"http\S+", line)[0]
            yield process
        finally:
            process.kill()


def tower_with_floor_named(name: str, path: Path) -> Path:
    """A user's own model: the bundled graph, under another name and with another first tile."""
    import onnx

    model = onnx.load(find_model("tower"))
    entry = next(entry for entry in model.metadata_props if entry.key == KEY)
    manifest = json.loads(entry.value)
    manifest["tileset"]["tiles"][0]["name"] = name
    entry.value = json.dumps(manifest)
    onnx.save(model, path)
    return path
