import json
import subprocess
import sys

import pytest

from tileloom.datasets.inference import infer_tileset
from tileloom.datasets.loading import load_dataset
from tileloom.formats.tile_info import TileInfo


@pytest.mark.parametrize(
    ("name", "tags", "role"),
    [
        ("empty jar", ("solid",), "wall"),
        ("coin block", ("solid",), "wall"),
        ("stairs", ("isSolid",), "wall"),
        ("floor lamp", ("collides",), "wall"),
        ("solid_floor", (), "wall"),
        ("door", ("solid",), "gate"),
        ("bat", ("solid", "enemy"), "gate"),
        ("treasure door", ("solid",), "gate"),
        ("air", ("non-solid",), "floor"),
        ("coin", ("not solid",), "item"),
        ("shallow water", ("passable",), "floor"),
        ("gold rock", ("passable",), "item"),
        ("water", ("not passable",), "wall"),
    ],
)
def test_what_a_tile_does_beats_what_it_is_called(name, tags, role):
    uses = {TileInfo("tiled", number=0, names=(name,), tags=tags): 2, TileInfo("tiled", number=1): 1}
    assert infer_tileset(uses, {}).tiles[0].role == role


@pytest.mark.parametrize(
    ("game", "walls", "gates"), [("mario", "XS?Q<>[]Bb", "E"), ("lode-runner", "Bb", "E"), ("zelda", "BPIW-", "DM")]
)
def test_the_solid_tiles_of_the_vglc_are_walls(real_data, game, walls, gates):
    tiles = load_dataset([real_data / "vglc" / game]).tileset.tiles
    assert {tile.glyph for tile in tiles if tile.role == "wall"} == set(walls)
    assert {tile.glyph for tile in tiles if tile.role == "gate"} == set(gates)


def test_maps_are_read_and_reported_on_without_pytorch(tmp_path):
    (tmp_path / "a.txt").write_text("###\n#.#\n###\n")
    program = (
        "import sys; sys.modules['torch'] = None\n"
        "from tileloom.datasets import loading, report\n"
        "print(*report.describe(loading.load_dataset(['.'])))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "1 from 1 file, 9 cells" in done.stdout


def test_a_legend_gives_the_roles_that_paths_need(tmp_path):
    tags = {
        "#": ["passable", "climbable", "ladder"],
        "-": ["passable", "climbable", "rope"],
        "T": ["solidtop", "passable", "platform"],
        "^": ["solid", "damaging", "hazard"],
        "E": ["enemy", "damaging", "hazard", "moving"],
        "B": ["cannon", "solid", "hazard"],
        "G": ["passable", "pickupable", "gold"],
        "M": ["passable", "spawn"],
    }
    (tmp_path / "legend.json").write_text(json.dumps({"tiles": tags}))
    (tmp_path / "level.txt").write_text(f"{''.join(tags)}\n" * 3)
    data = load_dataset([tmp_path])
    roles = [data.tileset.tiles[tile].role for tile in data.grids[0][0]]
    assert roles == ["ladder", "rope", "platform", "hazard", "gate", "wall", "item", "entrance"]
