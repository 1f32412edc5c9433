import base64
import gzip
import json
import tracemalloc
import zlib
from dataclasses import replace

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import tiled_games
from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps, write_maps
from tileloom.maps import UNDRAWN
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.tileset import Tile, TileSet

H = 1 << 31
GIDS = np.array([[1, 2, 2], [3, 0, 1 | H], [1, 1, 4]])
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
TILESET = (
    '<tileset firstgid="1" name="art" tilewidth="8" tileheight="8" tilecount="4"><image source="a.png"/>{}</tileset>'
)


def data_of(gids, how="csv"):
    if how == "xml":
        return "<data>" + "".join(f'<tile gid="{gid}"/>' for gid in gids.ravel()) + "</data>"
    if how == "csv":
        return f'<data encoding="csv">{",".join(map(str, gids.ravel()))}</data>'
    packed = base64.b64encode(PACKERS[how](gids.astype("<u4").tobytes())).decode()
    return f'<data encoding="base64" compression="{how}">{packed}</data>'


def layer_of(data, name="Ground", side=3):
    return f'<layer name="{name}" width="{side}" height="{side}">{data}</layer>'


def tmx(folder, body=None, tiles="", attributes='orientation="orthogonal"'):
    size = 'width="3" height="3" tilewidth="8" tileheight="8"'
    text = f"<map {attributes} {size}>{TILESET.format(tiles)}{body or layer_of(data_of(GIDS))}</map>"
    (folder / "a.tmx").write_text(text, encoding="utf-8")
    return folder / "a.tmx"


def values_of(path, layer=None):
    return open_maps(path, layer=layer).maps[0].values


@pytest.mark.parametrize("how", ["xml", "csv", *PACKERS])
def test_every_encoding_is_read_and_kept_with_its_flips(tmp_path, how):
    path = tmx(tmp_path, layer_of(data_of(GIDS, how)))
    before, data = path.read_bytes(), load_dataset([path], one_layer=True)
    write_maps(tmp_path / "b.tmx", [data.grids[0].T], data.tileset, path)
    assert (values_of(tmp_path / "b.tmx") == GIDS.T).all() and path.read_bytes() == before
    assert data_of(GIDS, how).split(">")[0] in (tmp_path / "b.tmx").read_text()


def test_a_property_comes_before_a_class_and_a_class_before_an_id(tmp_path):
    tiles = '<tile id="0" type="b"><properties><property name="tileloom" value="a"/></properties></tile>'
    path = tmx(tmp_path, tiles=tiles + '<tile id="1" class="B"/>')
    tileset = TileSet(
        (Tile("a", "a"), Tile("b", "b"), Tile("c", "c", editor=EditorTiles((0, 1, 2, 3)))), editor_tileset="art"
    )
    assert read_maps(path, tileset)[0].tolist() == [[0, 1, 1], [2, UNDRAWN, 0], [0, 0, 2]]
    with pytest.raises(FileError, match="cell 0,1: tile 2 of the tileset 'art' is not in the tile set"):
        read_maps(path, replace(tileset, editor_tileset="other"))


def test_tiles_that_share_a_class_stay_apart_and_those_that_share_the_property_merge(tmp_path):
    merged = '<tile id="{}"><properties><property name="tileloom" value="gem"/></properties></tile>'
    path = tmx(
        tmp_path, tiles='<tile id="0" type="wall"/><tile id="1" type="wall"/>' + merged.format(2) + merged.format(3)
    )
    data = load_dataset([path])
    found = {(tile.editor.ids, tile.editor.flips, tile.role) for tile in data.tileset.tiles}
    walls = {((0,), "", "wall"), ((0,), "h", "wall"), ((1,), "", "wall")}
    assert found == walls | {((2, 3), "", "item"), ((-1,), "", "floor")}
    assert len(np.unique(data.grids[0])) == 5


def test_cells_whose_tile_is_unchanged_keep_their_variant_and_flags(tmp_path):
    tileset = TileSet(
        (Tile("none", ".", editor=EditorTiles((-1,))), Tile("any", "#", editor=EditorTiles((1, 0, 2, 3))))
    )
    write_maps(path := tmx(tmp_path), [np.ones((3, 3), int)], tileset, path)
    assert (values_of(path) == np.where(GIDS, GIDS, 2)).all()


def test_a_redraw_keeps_the_rest_and_its_paths_stay_right_in_another_folder(tmp_path):
    rest = (
        '<!-- note --><mine odd="&lt;&amp;ü">text</mine><objectgroup><object id="1" template="t/a.tx" /></objectgroup>'
    )
    layers = layer_of(data_of(GIDS.T)) + f'<group name="Top">{layer_of(data_of(GIDS), "Décor")}</group>'
    data = load_dataset([path := tmx(tmp_path, layers + rest)], layer="décor", one_layer=True)
    write_maps(new := tmp_path / "out/b.tmx", [data.grids[0][::-1]], data.tileset, path, "Top/Décor")
    assert (values_of(new) == GIDS.T).all() and (values_of(new, "2") == GIDS[::-1]).all()
    assert rest.replace("t/a", "../t/a") in new.read_text("utf-8") and '"../a.png"' in new.read_text("utf-8")


@given(new=arrays(int, (6, 7), elements=st.integers(1, 4)), suffix=st.sampled_from([".tmx", ".tmj"]))
def test_an_infinite_map_gains_chunks_where_it_needs_them(tmp_path_factory, new, suffix):
    folder = tmp_path_factory.getbasetemp()
    chunks = [{"x": x, "y": y, "width": 2, "height": 2, "data": [0, 1, 0, 2]} for x, y in ((-4, -2), (2, 2))]
    if suffix == ".tmx":
        body = "".join('<chunk x="{x}" y="{y}" width="2" height="2">0,1,0,2</chunk>'.format(**c) for c in chunks)
        path = tmx(folder, layer_of(f'<data encoding="csv">{body}</data>'), attributes='infinite="1"')
    else:
        outline = {"infinite": True, "tilesets": [{"firstgid": 1}], "layers": [{"type": "tilelayer", "chunks": chunks}]}
        (path := folder / "a.tmj").write_text(json.dumps(outline))
    file = open_maps(path)
    path.write_bytes(file.rewritten(file.maps[0], new, path)[path])
    assert open_maps(path).box == (-3, -2, 7, 6) and (values_of(path) == new).all()


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_new_maps_are_numbered_and_read_back(tmp_path, tiles, suffix):
    grids = np.random.default_rng(0).integers(UNDRAWN, 6, (2, 5, 7))
    write_maps(tmp_path / f"a{suffix}", iter(grids), tiles)
    assert np.array_equal([read_maps(tmp_path / f"a-{number}{suffix}", tiles)[0] for number in (1, 2)], grids)


@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
def test_new_maps_open_in_tiled_with_a_tileset_and_names_stay_text(tmp_path, as_tiled_sees, name):
    tileset = TileSet((Tile('<a b="c">&', "a"), Tile("門", "b")))
    write_maps(tmp_path / name, [np.eye(3, dtype=int)], tileset)
    (seen,) = as_tiled_sees([tmp_path / name])
    assert seen.find("layer/data").text.split() == ["2,1,1,", "1,2,1,", "1,1,2"]
    assert [tile.get("type") for tile in seen.findall("tileset/tile")] == tileset.names
    assert (tmp_path / "tiled-home" / seen.find("tileset/image").get("source")).is_file()


def test_no_output_takes_the_inputs_place_or_loses_its_content_unasked(tmp_path):
    data = load_dataset([path := tmx(tmp_path).rename(tmp_path / "b-1.tmx")], one_layer=True)
    before = path.read_bytes()
    with pytest.raises(FileError, match="would overwrite the input"):
        write_maps(tmp_path / "b.tmx", [data.grids[0].T] * 2, data.tileset, path)
    with pytest.raises(FileError, match="would lose the rest"):
        write_maps(tmp_path / "b.tmj", data.grids, data.tileset, path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attributes": 'orientation="hexagonal"'}, "is a hexagonal map"),
        ({"body": "<objectgroup/>"}, "has no tile layer"),
        ({"body": "<layer>"}, "not valid XML.*line 1"),
        ({"body": layer_of(data_of(GIDS[:2]))}, "holds fewer cells"),
        ({"body": layer_of(data_of(GIDS), side=100_000)}, "the limit is 4,194,304 cells"),
        ({"body": layer_of('<data encoding="base64" compression="zlib">AAAA</data>')}, "damaged"),
        ({"body": "<group>" * 5000 + "</group>" * 5000}, "limit of 100 levels"),
        ({"body": '<tileset firstgid="9" source="gone.tsx"/>' + layer_of(data_of(GIDS))}, "gone.tsx, which is missing"),
    ],
)
def test_a_map_that_cannot_be_served_is_refused_by_name(tmp_path, options, message):
    with pytest.raises(FileError, match=message):
        open_maps(tmx(tmp_path, **options))


def test_entities_are_refused(tmp_path):
    (tmp_path / "a.tmx").write_text('<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><map>&b;</map>')
    with pytest.raises(FileError, match="XML entities"):
        open_maps(tmp_path / "a.tmx")


@pytest.mark.parametrize("how", ["zlib", "gzip", "zstd"])
def test_no_more_is_unpacked_than_the_layer_holds(tmp_path, how):
    path = tmx(tmp_path, layer_of(data_of(np.zeros(5_000_000, np.uint32), how)))
    tracemalloc.start()
    with pytest.raises(FileError, match="holds more cells"):
        open_maps(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@given(at=st.integers(0, 300), length=st.integers(0, 6), text=st.sampled_from(["", "-1", "x", "9" * 30, '"', "0"]))
def test_a_damaged_map_is_read_or_refused_and_never_crashes(tmp_path_factory, at, length, text):
    path = tmx(tmp_path_factory.getbasetemp())
    whole = path.read_text()
    path.write_text(whole[:at] + text + whole[at + length :])
    try:
        assert load_dataset([path]).grids[0].shape == (3, 3)
    except FileError as error:
        assert "a.tmx" in str(error)


def test_a_fraction_among_the_cells_of_a_json_map_is_refused(tmp_path):
    layer = {"type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [1.0, 1.5]}
    (tmp_path / "a.tmj").write_text(json.dumps({"tilewidth": 8, "tileheight": 8, "tilesets": [], "layers": [layer]}))
    with pytest.raises(FileError, match="not a whole number"):
        open_maps(tmp_path / "a.tmj")


def test_an_art_tile_has_the_colour_of_the_pixels_that_show(tmp_path, path, art):
    pixels = np.zeros((8, 32, 4), np.uint8)
    pixels[:, :8], pixels[:4, 8:16] = (10, 200, 30, 255), (255, 0, 0, 255)
    Image.fromarray(pixels).save(tmp_path / "art.png")
    tiled_games.save(path, [art], [tiled_games.tiles("Ground", [[1, 1, 2]] * 3)])
    tileset = load_dataset([path], one_layer=True).tileset
    assert [tile.look.colour for tile in tileset.tiles] == ["#0ac81e", "#ff0000"]
