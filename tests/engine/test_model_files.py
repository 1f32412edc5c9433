import json
import shutil

import onnx
import pytest

from tileloom import Generator
from tileloom.engine.manifest import BUNDLED
from tileloom.errors import ModelError
from tileloom.files import replacing

TOWER = BUNDLED / "tower.onnx"


def with_manifest(change):
    def write(path):
        model = onnx.load(TOWER)
        manifest = change(json.loads(model.metadata_props[0].value))
        onnx.helper.set_model_props(model, {"tileloom": json.dumps(manifest)} if manifest else {})
        onnx.save(model, path)

    return write


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "there is no model"),
        (lambda path: path.mkdir(), "tileloom export"),
        (lambda path: path.write_bytes(b""), "not an ONNX model"),
        (lambda path: path.write_bytes(TOWER.read_bytes()[:50_000]), "cut short"),
        (lambda path: path.write_text("hello"), "not an ONNX model"),
        (with_manifest(lambda manifest: None), "not made by Tileloom"),
        (with_manifest(lambda manifest: manifest | {"format": 99}), "upgrade Tileloom"),
        (with_manifest(lambda manifest: manifest | {"kind": "world"}), "needs a generator"),
        (with_manifest(lambda manifest: manifest | {"tileset": 3}), "damaged"),
    ],
)
def test_a_bad_model_gives_one_clear_line(cli, tmp_path, write, message):
    write(tmp_path / "bad.onnx")
    done = cli("generate", "--model", "bad.onnx")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_a_model_works_alone_and_names_the_sibling_that_like_needs(tmp_path):
    generator = Generator.load(shutil.copy(TOWER, tmp_path), "cpu")
    [floor] = generator.generate(seed=0)
    assert generator.generate(seed=0, source=floor, region=(1, 1, 3, 3))[0].measurements["connected"]
    with pytest.raises(ModelError, match=r"tower\.style\.onnx"):
        generator.generate(like=floor)

    shutil.copy(BUNDLED / "sokoban.style.onnx", tmp_path / "tower.style.onnx")
    with pytest.raises(ModelError, match="other weights"):
        generator.generate(like=floor)


def test_an_interrupted_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "maps.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]
