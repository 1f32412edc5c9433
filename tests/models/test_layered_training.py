"""`tileloom train`, `export` and `info` on layered maps."""

import json
import shutil

import numpy as np
import onnx
import pytest
import torch

from layered_game import Game
from tileloom.cli import info
from tileloom.cli.train import command
from tileloom.engine.manifest import BUNDLED, from_metadata, to_metadata
from tileloom.engine.model import Model
from tileloom.errors import ModelError, RequestError
from tileloom.generate.profile import Profile
from tileloom.maps.stacks import paths_in
from tileloom_exporter import export_checkpoint
from tileloom_exporter.layered import random_inputs
from tileloom_models.checkpoints import BEST, LAST, load_checkpoint, save_checkpoint
from tileloom_models.layered.task import restore


def run(*arguments):
    command.main(["--batch", "2", "--device", "cpu", *map(str, arguments)], standalone_mode=False)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """With a run in `runs/first`, and its model beside the tilesets."""
    game = Game(tmp_path_factory.mktemp("game"))
    for seed in range(4):
        game.save_random(f"map{seed}", seed)
    run(game.maps, "-o", game.folder / "runs" / "first", "--steps", 2, "--export", game.folder / "game.onnx")
    return game


def test_the_exported_model_answers_as_the_network_does_at_any_size(game):
    model, (network, profile) = Model(game.folder / "game.onnx"), restore(load_checkpoint(game.folder / "runs/first"))
    inputs = random_inputs(len(profile.tileset), 45, 7, 77, 19, torch.Generator().manual_seed(1))
    [logits] = model.run({name: rows.numpy() for name, rows in inputs.items()} | {"example": np.zeros((1, 3, 3))})
    assert logits.shape == (1, 19, 77)
    np.testing.assert_allclose(logits, network(inputs).detach(), atol=1e-4)
    assert len(Profile.from_manifest(model.manifest).examples) == 4


def test_it_exports_in_half_precision(game, tmp_path):
    assert 0 < export_checkpoint(game.folder / "runs/first", tmp_path / "half.onnx", half=True) < 0.1
    assert (tmp_path / "half.onnx").stat().st_size < 0.7 * (game.folder / "game.onnx").stat().st_size


def test_only_layered_models_have_the_format_that_older_versions_refuse(game):
    assert Model(game.folder / "game.onnx").manifest["format"] == 2
    assert load_checkpoint(game.folder / "runs/first").manifest["format"] == 2
    tower = Model(BUNDLED / "tower.onnx").manifest
    assert from_metadata(to_metadata(tower, "tower.onnx"), "tower.onnx")["format"] == 1


def test_a_model_and_a_checkpoint_find_the_tilesets_after_the_game_is_moved(game, tmp_path):
    moved = shutil.copytree(game.folder, tmp_path / "moved")
    for manifest in Model(moved / "game.onnx").manifest, load_checkpoint(moved / "runs/first").manifest:
        tilesets = Profile.from_manifest(manifest).tileset.stacks.tilesets
        assert (moved / "land.tsx").resolve().as_posix() in [path for setup in tilesets for path in paths_in(setup)]
    for file in "game.onnx", f"runs/first/{BEST}":
        assert game.folder.name.encode() not in (moved / file).read_bytes()


def test_a_run_resumes_with_the_same_layers_only(game, tmp_path):
    folder = shutil.copytree(game.folder / "runs/first", tmp_path / "run")
    with pytest.raises(ModelError, match="other data"):
        run(game.maps, "-o", folder, "--steps", 3, "--resume", "--layer", "Ground", "--layer", "Things")
    run(game.maps, "-o", folder, "--steps", 3, "--resume")
    assert [row[0] for row in load_checkpoint(folder / LAST).manifest["history"]["losses"]] == [1, 2, 3]


def test_fine_tuning_adds_the_stacks_of_new_maps_after_the_old_ones(game, tmp_path):
    more = Game(tmp_path / "more")
    more.save_random("new", 9)
    run(more.maps, "-o", tmp_path / "run", "--steps", 1, "--init", game.folder / "runs/first")
    old, new = (
        restore(load_checkpoint(run))[1].tileset.names for run in (game.folder / "runs/first", tmp_path / "run")
    )
    assert new[: len(old)] == old and len(new) > len(old)


def test_a_dry_run_names_the_chosen_layers_and_leaves_no_tiles_to_edit(game, tmp_path, capsys):
    run(game.maps, "-o", tmp_path, "--dry-run", "--layer", "Ground", "--layer", "Things")
    assert "layers   Ground, Things\n" in capsys.readouterr().out
    assert not (tmp_path / "tiles.toml").exists()


def test_a_preset_that_is_for_one_layer_is_refused(game, tmp_path):
    with pytest.raises(RequestError, match="choose default or large"):
        run(game.maps, "-o", tmp_path, "--preset", "reference")


def test_info_is_brief_and_names_the_layers_and_the_tiles(game, capsys):
    info.command.main([str(game.folder / "game.onnx")], standalone_mode=False)
    shown = capsys.readouterr().out
    assert "Ground, Things, Above Player (above)" in shown and "TILESET:NUMBER, as in " in shown
    assert shown.count("\n") < 16


def test_damage_to_a_layered_manifest_is_named(game, tmp_path):
    model = onnx.load(game.folder / "game.onnx")
    manifest = json.loads(model.metadata_props[0].value)
    manifest["tileset"]["stacks"] = 3
    onnx.helper.set_model_props(model, {"tileloom": json.dumps(manifest)})
    onnx.save(model, tmp_path / "bad.onnx")
    with pytest.raises(ModelError, match="damaged"):
        Model(tmp_path / "bad.onnx")

    checkpoint = load_checkpoint(game.folder / "runs/first")
    checkpoint.manifest["network"]["coarse_layers"] = 1000
    save_checkpoint(tmp_path / BEST, checkpoint.tensors, checkpoint.manifest)
    with pytest.raises(ModelError, match="coarse_layers cannot be 1000"):
        load_checkpoint(tmp_path)


def test_a_resumed_run_and_its_model_keep_the_movement(tmp_path, cli):
    game = Game(tmp_path / "game")
    game.save_random("town", 0)
    train = ["train", game.maps, "-o", "run", "--batch", 2, "--window", 8]
    assert "movement ladders" in cli(*train, "--steps", 1, "--movement", "ladders").stdout
    resumed = cli(*train, "--steps", 2, "--resume", "--export", "game.onnx")
    assert resumed.returncode == 0, resumed.stderr
    assert "movement    ladders" in cli("info", "game.onnx").stdout
