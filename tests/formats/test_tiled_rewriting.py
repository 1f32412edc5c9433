"""A redraw of a Tiled map changes its cells and, in another folder, its paths. Nothing else changes."""

import base64
import copy
import json
import shutil
import zlib
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps, write_maps
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.tileset import Tile, TileSet

GIDS = arrays(np.int64, (3, 4), elements=st.sampled_from([0, 1, 2, 17, 3 | 1 << 31]))
WORDS = st.text(st.sampled_from(list("a1 ,\"'<>&/\\{}[]:=é門🙂")), max_size=8)
NEWLINES = st.sampled_from(["\n", "\r\n"])
ONES = np.ones((3, 4), np.int64)


def redrawn(path, values, target):
    file = open_maps(path)
    return file.rewritten(file.maps[0], values, target)[target]


def packed(gids):
    return base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()


@st.composite
def tmx_files(draw):
    """A function from cells, and what leads each path, to the bytes of a file that has much else in it."""
    word, text = quoteattr(draw(WORDS)), escape(draw(WORDS))
    notes = ["", "\n", "\n\t ", '<!-- 1,2 <image source="x.png"/> -->', "<?note 7 ?>"]
    extras = [
        *notes,
        f"<mine odd = {word} >{text}<![CDATA[ <data> ]]>&#233;</mine>",
        f"<properties><property name='source' value={word}></property></properties>",
        f"<imagelayer name={word}><image note=\"source='a'\" source='@@sky.png' /></imagelayer>",
        '<objectgroup><object id="1" template="@@t/a.tx" x="1.50"/></objectgroup>',
        '<properties><property name="f" type="file" value="@@a&amp;é.txt"/></properties>',
    ]
    before, inside, after = (draw(st.sampled_from(notes)) for _ in range(3))
    first, last = ("".join(draw(st.lists(st.sampled_from(extras), max_size=4))) for _ in range(2))
    doctype = draw(st.sampled_from(["", '<!DOCTYPE map SYSTEM "map.dtd">\n']))
    encoding = draw(st.sampled_from(["UTF-8", "utf-8-sig", "UTF-16", "ISO-8859-1"]))
    declaration = f"<?xml version='1.0' encoding='{encoding.removesuffix('-sig')}'?>\n"
    how, comma, newline = (
        draw(st.sampled_from(["csv", "base64", "xml"])),
        draw(st.sampled_from([",", ", "])),
        draw(NEWLINES),
    )

    def content(gids, lead):
        rows = f",{inside}\n".join(comma.join(map(str, row)) for row in gids.tolist())
        data = {
            "csv": f'<data encoding="csv">\n{rows}\n</data>',
            "base64": f'<data encoding="base64" compression="zlib">{inside}\n  {packed(gids)}\n</data>',
            "xml": "<data>" + inside.join(f'<tile gid="{gid}" />' for gid in gids.ravel()) + "</data>",
        }[how]
        whole = (
            f'{declaration}{doctype}{before}<map width="4" height="3">\n'
            '<tileset firstgid="1" name="art"><image source="@@art.png"/></tileset>'
            f'{first}<layer name={word} width="4" height="3">{data}</layer>{last}\n</map >{after}'
        )
        return whole.replace("@@", lead).replace("\n", newline).encode(encoding, "xmlcharrefreplace")

    return content


@st.composite
def tmj_files(draw):
    plain = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS
    keys = st.sampled_from(["data", "image", "source", "id", "layers"]) | WORDS
    extra = st.recursive(plain, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3))
    mine, name, is_packed, newline = draw(extra), draw(WORDS), draw(st.booleans()), draw(NEWLINES)
    style = {"indent": draw(st.sampled_from([None, 1, "\t"])), "sort_keys": draw(st.booleans())}
    style |= {"separators": draw(st.sampled_from([(",", ":"), (" , ", " : ")])), "ensure_ascii": draw(st.booleans())}
    encoding, ending = draw(st.sampled_from(["utf-8", "utf-8-sig"])), draw(st.sampled_from(["", "\n"]))

    def content(gids, lead):
        layer = {"type": "tilelayer", "name": name, "mine": mine, "width": 4, "height": 3, "opacity": "ODD"}
        layer["data"] = gids.ravel().tolist()
        if is_packed:
            layer |= {"encoding": "base64", "compression": "zlib", "data": packed(gids)}
        layers = [{"type": "imagelayer", "image": f"{lead}sky.png"}, {"type": "group", "layers": [layer]}]
        outline = {"mine": mine, "layers": layers, "tilesets": [{"firstgid": 1, "image": f"{lead}art.png"}]}
        text = json.dumps(outline, **style).replace('"ODD"', "1.00e0") + ending
        return text.replace("\n", newline).encode(encoding)

    return content


@pytest.mark.parametrize(("suffix", "files"), [(".tmx", tmx_files()), (".tmj", tmj_files())], ids=["tmx", "tmj"])
@given(data=st.data(), old=GIDS, new=GIDS)
def test_a_redraw_changes_no_byte_but_those_of_cells_and_moved_paths(tmp_path_factory, suffix, files, data, old, new):
    content, path = data.draw(files), tmp_path_factory.getbasetemp() / f"extras{suffix}"
    path.write_bytes(content(old, ""))
    assert redrawn(path, new, path) == content(new, "")
    assert redrawn(path, new, path.parent / "out" / path.name) == content(new, "../")


def json_map(lead, **fields):
    layer = {"type": "tilelayer", "width": 4, "height": 3, "data": [1] * 12}
    layers = [layer, *fields.pop("layers", [])]
    outline = {"tilewidth": 8, "tileheight": 8, "layers": layers, "tilesets": [{"firstgid": 1}]} | fields
    return json.dumps(outline).replace("@@", lead)


OLD_PROPERTIES = {"properties": {"image": "a.png", "music": "@@a.ogg"}, "propertytypes": {"music": "file"}}
CHEST = {"icon": "@@chest.png", "label": "chest.png", "lid": {"sound": "@@creak.ogg"}}
JSON_PATHS = {
    "layers without ids": {
        "layers": [
            {"type": "imagelayer", "image": "@@sky.png"} | OLD_PROPERTIES,
            {"type": "objectgroup", "objects": [{"template": "@@a.tj"} | OLD_PROPERTIES]},
        ]
    },
    "tiles by id": {
        "tilesets": [
            {
                "firstgid": 1,
                "tiles": {"0": {"image": "@@a.png"}},
                "tileproperties": {"0": {"step": "@@a.ogg", "note": "a.ogg"}},
                "tilepropertytypes": {"0": {"step": "file", "note": "string"}},
            }
        ]
    },
    "lists": {
        "properties": [
            {"name": "a", "type": "list", "value": [{"type": "list", "value": [{"type": "file", "value": "@@a"}]}]},
            {"name": "b", "type": "list", "value": [{"type": "class", "propertytype": "Chest", "value": CHEST}]},
        ]
    },
    "classes": {"properties": [{"name": "a", "type": "class", "propertytype": "Chest", "value": CHEST}]},
    "lookalikes": {
        "properties": [
            {"name": "a", "type": "class", "propertytype": "Unknown", "value": {"id": 1, "image": "a.png"}},
            {"name": "b", "type": "class", "propertytype": "Unknown", "value": {"type": "file", "value": "a"}},
            {"name": "c", "type": "file", "value": "https://example.org/a"},
            {"name": "d", "type": "file", "value": "@@takes/12:30.ogg"},
        ]
    },
}


@pytest.mark.parametrize("case", JSON_PATHS)
def test_paths_in_json_stay_right_in_another_folder(tmp_path, case):
    chest = [{"name": "icon", "type": "file"}, {"name": "lid", "type": "class", "propertyType": "Lid"}]
    classes = [{"name": "Chest", "members": chest}, {"name": "Lid", "members": [{"name": "sound", "type": "file"}]}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": classes}))
    (path := tmp_path / "maps/a.json").parent.mkdir()
    path.write_text(json_map("", **JSON_PATHS[case]))
    assert redrawn(path, ONES, tmp_path / "maps/out/a.json").decode() == json_map("../", **JSON_PATHS[case])


def xml_map(lead):
    paths = (
        f'<property name="a" type="list"><item type="file" value="{lead}a"/><item value="a"/></property>'
        f'<property name="b" type="class"><properties><property type="file" value="{lead}b"/></properties></property>'
    )
    layer = f'<layer width="4" height="3"><data encoding="csv">{",".join("1" * 12)}</data></layer>'
    return f'<map><properties>{paths}</properties><tileset firstgid="1"/>{layer}</map>'


def test_paths_in_xml_lists_and_classes_stay_right_and_stay_text(tmp_path):
    (path := tmp_path / 'a"<&\tb/a.tmx').parent.mkdir()
    path.write_text(xml_map(""))
    assert redrawn(path, ONES, tmp_path / "a.tmx").decode() == xml_map("a&quot;&lt;&amp;&#9;b/")


def test_a_path_that_xml_cannot_hold_is_refused(tmp_path):
    (path := tmp_path / "a\x1bb/a.tmx").parent.mkdir()
    path.write_text(xml_map(""))
    with pytest.raises(FileError, match="XML forbids a character"):
        redrawn(path, ONES, tmp_path / "a.tmx")


@pytest.mark.parametrize(
    ("name", "text"), [("a.tmx", xml_map), ("a.tmj", lambda lead: json_map(lead, **OLD_PROPERTIES))]
)
def test_a_copy_of_an_opened_map_is_saved_after_its_folder_has_gone(tmp_path, monkeypatch, name, text):
    (folder := tmp_path / "maps").mkdir()
    (folder / name).write_text(text(""))
    monkeypatch.chdir(folder)
    file, target = open_maps(name), tmp_path / name
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(folder)
    target.write_bytes(copy.deepcopy(file).rewritten(file.maps[0], 2 * ONES, target)[target])
    assert (open_maps(target).maps[0].values == 2).all()
    assert copy.deepcopy(file).rewritten(file.maps[0], ONES, target)[target].decode() == text("maps/")


@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
def test_names_with_control_characters_make_files_that_read_back(tmp_path, as_tiled_sees, name):
    names = ["a\x1bb", "a\x00b", "a_b", "a\\u001bb", "a\nb", "a\uffffb"]
    tiles = (Tile(name, str(number), editor=EditorTiles((number,))) for number, name in enumerate(names))
    tileset, grid = TileSet(tuple(tiles), editor_tileset="\x07"), np.arange(6).reshape(2, 3)
    write_maps(tmp_path / name, [grid], tileset)
    assert (read_maps(tmp_path / name, tileset)[0] == grid).all()
    assert [open_maps(tmp_path / name).tile_info(gid).group for gid in range(1, 7)] == names
    assert len(as_tiled_sees([tmp_path / name])[0].findall("tileset/tile")) == 6
