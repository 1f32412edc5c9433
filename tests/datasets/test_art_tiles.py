import json
import time
from dataclasses import replace

import numpy as np
import pytest

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.datasets.report import describe
from tileloom.errors import FileError, RuleError
from tileloom.formats import read_source
from tileloom.formats.tiles_toml import write_tileset

H, V, D = 1 << 31, 1 << 30, 1 << 29
# Sand is 1 and water 2. Tile 1 has water along its right side, tile 2 is all water, and tile 4 has no terrain.
WANG = {0: "0,1,0,1,0,1,0,1", 1: "0,2,0,2,0,1,0,1", 2: "0,2,0,2,0,2,0,2", 3: "0,1,0,1,0,1,0,1"}
RIVER = [[1, 2, 3, 2 | H, 1, 1]] * 4 + [[4, 2, 3, 2 | H, 1, 5]]


def tmx(path, rows, wang=WANG, more="", header='orientation="orthogonal"'):
    tiles = "".join(f'<wangtile tileid="{tile}" wangid="{colours}"/>' for tile, colours in wang.items())
    path.write_text(
        f'<map {header} width="{len(rows[0])}" height="{len(rows)}" tilewidth="16" tileheight="8">'
        f'<tileset firstgid="1" name="art" tilecount="6"><wangsets><wangset>{tiles}</wangset></wangsets></tileset>'
        f"{layer('Ground', rows)}{more}</map>"
    )
    return path


def layer(name, rows):
    cells = ",".join(str(gid) for row in rows for gid in row)
    return (
        f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}"><data encoding="csv">{cells}</data></layer>'
    )


def after(tileset, name, side):
    pairs = tileset.neighbours[side]
    return {tileset.names[b].removeprefix("tile-") for a, b in pairs if tileset.names[a] == f"tile-{name}"}


def test_terrains_allow_pairs_that_the_map_lacks_and_other_tiles_touch_as_seen(tmp_path):
    tileset = load_dataset([tmx(tmp_path / "river.tmx", RIVER)], one_layer=True).tileset
    assert after(tileset, 0, "right") == {"0", "1", "3", "4"} and after(tileset, 3, "right") == {"0", "1", "3"}
    assert after(tileset, 1, "right") == {"2", "1-h"} and after(tileset, 1, "below") == {"1"}
    assert after(tileset, 4, "right") == set() and not tileset.flips


def test_a_turned_tile_has_its_terrain_turned(tmp_path):
    tileset = load_dataset(
        [tmx(tmp_path / "river.tmx", [[gid] * 3 for gid in (1, 2 | D, 3, 2 | D | V)])], one_layer=True
    ).tileset
    assert after(tileset, "1-d", "below") == {"2", "1-vd"} and after(tileset, "1-vd", "below") == {"0", "1-d"}


def test_json_and_old_wang_ids_read_the_same(tmp_path):
    expected = load_dataset([tmx(tmp_path / "river.tmx", RIVER)], one_layer=True).tileset
    old = {tile: "0x" + colours.replace(",", "")[::-1] for tile, colours in WANG.items()}
    wangtiles = [{"tileid": tile, "wangid": json.loads(f"[{colours}]")} for tile, colours in WANG.items()]
    tilesets = [{"firstgid": 1, "name": "art", "wangsets": [{"wangtiles": wangtiles}]}]
    layers = [{"type": "tilelayer", "width": 6, "height": 5, "data": np.ravel(RIVER).tolist()}]
    (tmp_path / "river.tmj").write_text(json.dumps({"tilesets": tilesets, "layers": layers}))
    for path in (tmp_path / "river.tmj", tmx(tmp_path / "old.tmx", RIVER, old)):
        assert load_dataset([path], one_layer=True).tileset == expected


def test_tiles_toml_says_where_neighbours_come_from_and_refuses_flips(tmp_path):
    path, toml = tmx(tmp_path / "river.tmx", [*RIVER, [3] * 6]), tmp_path / "tiles.toml"
    data = load_dataset([path], one_layer=True)
    assert any("4 seams in the maps break their terrain" in line for line in describe(data))
    write_tileset(toml, data.tileset)
    text = toml.read_text()
    assert load_dataset([path], toml).tileset == data.tileset and "right =" not in text
    toml.write_text(text.replace('from = "terrain"', 'from = "pairs"'))
    assert after(load_dataset([path], toml).tileset, 3, "below") == {"2"}
    toml.write_text(text.replace("flips = []", 'flips = ["left-right"]'))
    with pytest.raises(FileError, match="breaks their edges"):
        load_dataset([path], toml)


@pytest.fixture
def river(tmp_path, tower):
    """The tower's network knows nothing of rivers, so only the rule can make these six tiles fit."""
    tileset = load_dataset([tmx(tmp_path / "river.tmx", RIVER)], one_layer=True).tileset
    profile = replace(tower.profile, tileset=tileset, summaries=None, conditions=(), connected=False, counts={})
    return Generator(replace(profile, conditions=tower.profile.conditions[:1]), Blind(tower.network, tower.profile))


class Blind:
    """Gives the tower's network no conditions."""

    def __init__(self, network, profile):
        self.network, self.conditions, self.capacity = network, profile.conditions, network.capacity

    def forward_alone(self, feeds):
        unspecified = {c.name: np.full(len(feeds["tokens"]), c.unspecified) for c in self.conditions}
        return self.network.forward_alone(feeds | unspecified)

    def encode_style(self, tokens, needed):
        return None


def test_new_maps_keep_the_learned_neighbours_and_symmetry_is_refused(river):
    pairs = river.tileset.neighbours
    for seed in range(4):
        grid = river.generate(1, seed, width=8, height=8, steps=4)[0].tiles
        for side, rows in ("right", grid), ("below", grid.T):
            assert set(zip(rows[:, :-1].flat, rows[:, 1:].flat, strict=True)) <= set(pairs[side])
    with pytest.raises(RuleError, match=r"symmetry \(left-right\)"):
        river.generate(symmetry="left-right")


def test_neighbours_that_cannot_be_met_end_at_once_with_the_cell(river, tmp_path):
    began = time.process_time()
    with pytest.raises(RuleError, match=r"allowed neighbours.* at [123],[123]"):
        river.generate(source=tmp_path / "river.tmx", region=(2, 2, 1, 1), ban=["tile-2"])
    assert time.process_time() - began < 1


def locked_cells(path, chosen=None):
    locked = read_source(
        path, load_dataset([tmx(path.with_stem("plain"), RIVER)], one_layer=True).tileset, chosen
    ).locked
    return {(x, y) for y, x in np.argwhere(locked).tolist()}


def test_cells_under_higher_layers_are_kept(tmp_path):
    trees = np.zeros((5, 6), int)
    trees[1, 4] = 5
    path = tmx(tmp_path / "map.tmx", RIVER, more=f"<group>{layer('Trees', trees)}</group>")
    assert locked_cells(path) == {(4, 1)} and locked_cells(path, "Trees") == set()


@pytest.mark.parametrize(
    ("item", "cells"),
    [
        ('<object x="16" y="8" width="32" height="8"/>', {(1, 1), (2, 1)}),
        ('<object x="20" y="9"><point/></object>', {(1, 1)}),
        ('<object gid="1" x="16" y="16" width="16" height="16"/>', {(1, 0), (1, 1)}),
        ('<object x="32" y="8" width="16" height="16" rotation="90"/>', {(1, 1), (1, 2)}),
        ('<object x="32" y="8"><polygon points="0,0 -20,0 0,4"/></object>', {(0, 1), (1, 1)}),
        ('<object x="-40" y="-9" width="50" height="10"/>', {(0, 0)}),
        ('<object x="900" y="0" width="50" height="10"/>', set()),
        ('<object template="tree.tx" x="16" y="16"/>', {(1, 1)}),
    ],
)
def test_cells_under_objects_are_kept(tmp_path, item, cells):
    (tmp_path / "tree.tx").write_text('<template><object gid="1" width="16" height="8"/></template>')
    assert locked_cells(tmx(tmp_path / "map.tmx", RIVER, more=f"<objectgroup>{item}</objectgroup>")) == cells


def test_isometric_objects_are_measured_in_tile_heights(tmp_path):
    item = '<objectgroup><object x="16" y="8" width="8" height="8"/></objectgroup>'
    assert locked_cells(tmx(tmp_path / "map.tmx", RIVER, more=item, header='orientation="isometric"')) == {(2, 1)}
