"""The example game ships without Python: it plays a level pack."""

import json
import shutil
import subprocess

from layered_game import Game
from plugins.editors import DRIVERS, PATIENCE, launcher, scratch_environment


def test_the_example_game_plays_a_generated_pack_without_the_addon(cli, tmp_path, tower):
    godot = [launcher("TILELOOM_GODOT"), "--headless", "--path", tmp_path / "game"]
    assert cli("plugin", "example", "godot", "game").returncode == 0
    assert (
        cli(
            "generate", "--force", "-n", 3, "--seed", 5, "--size", "11x9", "--device", "cpu", "-o", "game/pack.json"
        ).returncode
        == 0
    )
    shutil.rmtree(tmp_path / "game/addons")
    for arguments in ["--import"], ["--script", DRIVERS / "godot_game.gd"]:
        options = {"env": scratch_environment(tmp_path), "timeout": PATIENCE}
        run = subprocess.run([*godot, *arguments], capture_output=True, text=True, **options)
    assert "FLOOR " in run.stdout and "ERROR" not in run.stderr, run.stderr
    second = tower.generate(3, 5, width=11, height=9)[1].tiles
    shown = json.loads(run.stdout.partition("FLOOR ")[2].splitlines()[0])
    assert shown == [[tower.tileset.names[tile] for tile in row] for row in second]


def test_a_pack_of_layered_maps_is_refused_with_what_to_do_instead(cli, tmp_path):
    godot = [launcher("TILELOOM_GODOT"), "--headless", "--path", tmp_path / "game"]
    assert cli("plugin", "example", "godot", "game").returncode == 0
    learned = Game(tmp_path / "layered").save_random("map", 0)
    assert cli("generate", "--learn", learned, "--force", "-n", 3, "-o", "game/pack.json").returncode == 0
    shutil.rmtree(tmp_path / "game/addons")
    for arguments in ["--import"], ["--script", DRIVERS / "godot_game.gd"]:
        options = {"env": scratch_environment(tmp_path), "timeout": PATIENCE}
        run = subprocess.run([*godot, *arguments], capture_output=True, text=True, **options)
    assert "if the model is layered, write scenes" in run.stderr
