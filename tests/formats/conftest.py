import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from formats import ldtk_projects
from tiled_games import sheet
from tileloom.formats.tiles_toml import read_tileset

EACH_MAP = """
for (const [source, target] of JOBS) {
    save(tiled.mapFormat(source.endsWith(".tmx") ? "tmx" : "json").read(source), target);
}
"""
AS_XML = """
function save(map, target) {
    map.layerDataFormat = TileMap.CSV;
    tiled.mapFormat("tmx").write(map, target);
}
"""
AS_PNG = "function save(map, target) { map.toImage().save(target); }"


@pytest.fixture(scope="session")
def tiles():
    """The tower's tile set."""
    return read_tileset(Path(__file__).parents[2] / "models/pretrained/tower/tiles.toml")


@pytest.fixture(params=["map.tmx", "map.tmj"])
def path(request, tmp_path):
    return tmp_path / request.param


@pytest.fixture
def art(tmp_path):
    return sheet(tmp_path, "art")


@pytest.fixture
def save_ldtk(tmp_path):
    """Writes a made-up project, with the pictures of its tilesets."""

    def run(data, name="game/world.ldtk", external=False):
        path = ldtk_projects.write_project(tmp_path / name, data | {"externalLevels": external}, external)
        for tileset in ("Summer", "Winter"):
            Image.fromarray(ldtk_projects.art(tileset)).save(path.parent / f"{tileset}.png")
        return path

    return run


@pytest.fixture
def real_tiled(tmp_path):
    """Has the real Tiled load each map, and run a script's `save(map, target)` on it. Gives the targets."""
    program = os.environ.get("TILELOOM_TILED")
    if not program:
        pytest.skip("THE REAL TILED DID NOT JUDGE THESE FILES: set TILELOOM_TILED to the program")
    home = tmp_path / "tiled-home"
    (home / "tiled/extensions").mkdir(parents=True)
    (home / "mapeditor.org").mkdir()
    (home / "mapeditor.org/tiled.conf").write_text("[Install]\nCheckForUpdates=false\nDisplayNews=false\n")
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(home), "HOME": str(home)}

    def run(save, paths, suffix):
        jobs = [(str(path), str(home / f"{index}{suffix}")) for index, path in enumerate(paths)]
        (home / "tiled/extensions/convert.js").write_text(save + EACH_MAP.replace("JOBS", json.dumps(jobs)))
        # Listing the formats runs the extensions.
        done = subprocess.run([program, "--export-formats"], env=settings, capture_output=True, text=True, timeout=300)
        said = done.stdout + done.stderr
        if any(path.suffix != ".tmx" for path in paths):
            assert "json" in said.split(), f"{program} does not find its JSON plugin; get Tiled with .ci/editors"
        for source, target in jobs:
            assert Path(target).exists(), f"Tiled could not load {source}: {said}"
        return [target for _, target in jobs]

    return run


@pytest.fixture
def as_tiled_sees(real_tiled):
    """Maps as the real Tiled loads them and saves them again: as XML with CSV layers, all in one folder."""
    return lambda paths: [ElementTree.parse(target).getroot() for target in real_tiled(AS_XML, paths, ".tmx")]


@pytest.fixture
def as_tiled_draws(real_tiled):
    """Maps as the real Tiled draws them: [height, width, 4]."""
    return lambda paths: [np.array(Image.open(target).convert("RGBA")) for target in real_tiled(AS_PNG, paths, ".png")]
