import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tileloom.formats.tiles_toml import read_tileset

CONVERT = """
for (const [source, target] of JOBS) {
    const map = tiled.mapFormat(source.endsWith(".tmx") ? "tmx" : "json").read(source);
    map.layerDataFormat = TileMap.CSV;
    tiled.mapFormat("tmx").write(map, target);
}
"""


@pytest.fixture(scope="session")
def tiles():
    """The tower's tile set."""
    return read_tileset(Path(__file__).parents[2] / "models/pretrained/tower/tiles.toml")


@pytest.fixture
def as_tiled_sees(tmp_path):
    """Maps as the real Tiled loads them and saves them again: as XML with CSV layers, all in one folder."""
    program = os.environ.get("TILELOOM_TILED")
    if not program:
        pytest.skip("THE REAL TILED DID NOT JUDGE THESE FILES: set TILELOOM_TILED to the program")
    home = tmp_path / "tiled-home"
    (home / "tiled/extensions").mkdir(parents=True)
    (home / "mapeditor.org").mkdir()
    (home / "mapeditor.org/tiled.conf").write_text("[Install]\nCheckForUpdates=false\nDisplayNews=false\n")
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(home), "HOME": str(home)}

    def load(paths):
        jobs = [(str(path), str(home / f"{index}.tmx")) for index, path in enumerate(paths)]
        (home / "tiled/extensions/convert.js").write_text(CONVERT.replace("JOBS", json.dumps(jobs)))
        # Listing the formats runs the extensions.
        done = subprocess.run([program, "--export-formats"], env=settings, capture_output=True, text=True, timeout=300)
        said = done.stdout + done.stderr
        if "json" not in said.split() and any(path.suffix != ".tmx" for path in paths):
            pytest.skip("THE REAL TILED DID NOT JUDGE JSON MAPS: this installation does not load its JSON plugin")
        for source, target in jobs:
            assert Path(target).exists(), f"Tiled could not load {source}: {said}"
        return [ElementTree.parse(target).getroot() for _, target in jobs]

    return load
