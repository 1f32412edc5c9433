"""Models like those that a user brings to an editor."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from layered_game import Game
from tileloom.cli import tileloom
from tileloom.engine.manifest import KEY, find_model


def trained_on_tmx(folder, tile_ids):
    """Trained for a few steps, with no tiles.toml, on maps whose tileset is named tower and names no tile."""
    pytest.importorskip("torch")
    from tileloom_exporter import export_generator
    from tileloom_models.checkpoints import load_checkpoint
    from tileloom_models.maskgit.eager import restore

    for number, gids in enumerate(np.random.default_rng(0).choice(tile_ids, (8, 81)) + 1):
        (folder / f"{number}.tmx").write_text(
            '<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">'
            '<tileset firstgid="1" name="tower" tilewidth="16" tileheight="16" tilecount="6" columns="6"/>'
            f'<layer name="Floor" width="9" height="9"><data encoding="csv">{",".join(map(str, gids))}</data></layer>'
            "</map>"
        )
    run, model = folder / "run", folder / "my model.onnx"
    train = ["train", *sorted(folder.glob("*.tmx")), "-o", run, "--steps", 3, "--batch", 2, "--device", "cpu"]
    result = CliRunner().invoke(tileloom, list(map(str, train)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    # Without the style encoder, a second graph that the editors can do without.
    export_generator(*restore(load_checkpoint(run)), model, inputs=("edges", "style", "budget"))
    return model


def tower_with_tile(folder, index, **fields):
    return tower_with_tiles(folder, {index: fields})


def tower_with_tiles(folder, changes):
    """The bundled tower, with other fields in some of its tiles: {tile id: fields}."""
    onnx = pytest.importorskip("onnx")
    model = onnx.load(find_model("tower"))
    (entry,) = (entry for entry in model.metadata_props if entry.key == KEY)
    manifest = json.loads(entry.value)
    for index, fields in changes.items():
        manifest["counts"].pop(manifest["tileset"]["tiles"][index]["name"], None)
        manifest["tileset"]["tiles"][index] |= fields
    manifest["tileset"]["editor_tileset"] = "tower"
    entry.value = json.dumps(manifest)
    onnx.save(model, folder / "changed.onnx")
    return folder / "changed.onnx"


def layered_model(folder):
    """Trained for two steps on a small game's maps, with all their layers."""
    pytest.importorskip("torch")
    game, model = Game(folder), folder / "layered.onnx"
    for seed in range(4):
        game.save_random(f"map{seed}", seed)
    train = ["train", game.maps, "-o", folder / "run", "--steps", 2, "--batch", 2, "--device", "cpu", "--export", model]
    result = CliRunner().invoke(tileloom, list(map(str, train)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return model
