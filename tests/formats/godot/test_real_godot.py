"""The real Godot loads what is written, and draws, places and collides with tiles as they are read."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from formats.godot.made_up import (
    GRASS,
    SAND,
    TREE,
    WALL,
    H,
    cells_of,
    editor_tile,
    filled,
    layer,
    random_scene,
    save,
    scene,
    scrambled,
    write_tileset,
)
from plugins.editors import launcher, scratch_environment
from tileloom.formats.godot.layered import new_map, read

MARGIN = 64  # pixels round a picture
SCENES = {
    "open-rpg": ["src/main.tscn"],
    "topdown": [f"scenes/levels/playground_0{number}.tscn" for number in (1, 2, 3)],
    "demos/2d/dynamic_tilemap_layers": ["world.tscn"],
    "demos/2d/isometric": ["dungeon.tscn"],
    "demos/2d/kinematic_character": ["world.tscn"],
    "demos/2d/navigation_astar": ["game.tscn"],
    "demos/2d/physics_platformer": ["stage.tscn"],
    "demos/2d/physics_tests": ["tests/functional/test_character_tilemap.tscn"],
    "demos/2d/platformer": ["level/level.tscn"],
    "demos/2d/role_playing_game": ["grid_movement/exploration.tscn"],
    "demos/2d/skeleton": ["level.tscn"],
    "demos/networking/multiplayer_bomber": ["world.tscn"],
}


def ask_godot(project, jobs, complete=True):
    """A project that is not `complete` lacks scripts and sounds, which Godot complains of."""
    command = [launcher("TILELOOM_GODOT"), "--path", project, "--script", Path(__file__).with_name("report.gd")]
    if any("picture" in job for job in jobs):
        if not shutil.which("xvfb-run"):
            pytest.skip("install xvfb, without which Godot draws nothing")
        command = ["xvfb-run", "-a", *command, "--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
    else:
        command.append("--headless")
    (project / "jobs.json").write_text(json.dumps(jobs, default=str))
    environment = scratch_environment(project.parent / "home")
    run = subprocess.run(
        [*command, "--quit-after", "2000"], capture_output=True, text=True, env=environment, timeout=120
    )
    assert (project / "report.json").exists() and not (complete and "ERROR" in run.stderr), run.stderr[-3000:]
    return json.loads((project / "report.json").read_text())


def loaded(report):
    return [{tuple(cell["at"]): tuple(cell["tile"]) for cell in each["cells"]} for each in report["layers"]]


def moved_to_zero(cells):
    left, top = np.min([*cells] or [(0, 0)], axis=0).tolist()
    return {(x - left, y - top): tile for (x, y), tile in cells.items()}


def picture_job(found, layers):
    (height, width), (across, down) = found.fixed.shape, found.cell_size
    return {
        "scene": found.path,
        "picture": found.path.with_name(f"{found.path.stem}-{found.name}.png"),
        "show": layers,
        "cell": found.origin,
        "centre": [MARGIN + across / 2, MARGIN + down / 2],
        "size": [width * across + 2 * MARGIN, height * down + 2 * MARGIN],
    }


def share_that_differs(found, job):
    """Of the pixels that Godot's picture or one made from the tiles' facts has anything in."""
    ours = Image.new("RGBA", job["size"])
    facts = [found.facts(tile) for tile in found.content.tiles]
    for each in found.content.layers:
        for y, x in np.argwhere(each.cells >= 0).tolist():
            _, picture, (left, top) = facts[each.cells[y, x]]
            place = MARGIN + x * found.cell_size[0] + left, MARGIN + y * found.cell_size[1] + top
            ours.alpha_composite(Image.fromarray(picture), place)
    mine, theirs = np.asarray(ours).astype(int), np.asarray(Image.open(job["picture"])).astype(int)
    mine[..., :3] = mine[..., :3] * mine[..., 3:] // 255  # as Godot's is
    return (np.abs(mine - theirs).max(axis=2) > 3).sum() / (mine[..., 3] + theirs[..., 3] > 0).sum()


def test_godot_loads_rewritten_and_new_scenes_of_every_form(project):
    rng = np.random.default_rng(1)
    expected = {}
    for number in range(24):
        [found] = read(random_scene(project, f"level{number}", rng)[0])
        content, drawn = scrambled(found, rng, new_layer_at=rng.choice([0, len(found.content.layers)]))
        expected[save(found, content, drawn, project / f"copies/{number}.tscn")] = cells_of(content, found.origin)
        blank = new_map(found.blank(), 6, 5, project / f"new/{number}.tscn")
        content, drawn = scrambled(blank, rng, found.content.tiles)
        expected[save(blank, content, drawn, blank.path)] = cells_of(content)
    reports = ask_godot(project, [{"scene": path} for path in expected])
    for layers, report in zip(expected.values(), reports, strict=True):
        assert [(each["name"], each["sources"]) for each in report["layers"]] == [(name, 3) for name in layers]
        assert loaded(report) == list(layers.values())


def test_isometric_cells_are_neighbours_as_godot_places_them_in_every_layout(project):
    maps = []
    for number in range(12):
        settings = f"tile_shape = 1\ntile_layout = {number // 2}\ntile_offset_axis = {number % 2}\n"
        resources = write_tileset(project / f"art/{number}.tres", f"{settings}tile_size = Vector2i(32, 16)\n")
        cells = {(x, y): (0, x + 3, y + 3, 0) for x, y in filled(6, 6, left=-3, top=-3)}
        marker = '[node name="Start" type="Marker2D" parent="."]\nposition = Vector2(18, 13)\n'
        [found] = read(scene(project / f"{number}.tscn", layer("Ground", cells), marker, resources=resources))
        content, drawn = scrambled(found, np.random.default_rng(number))
        save(found, content, drawn, project / f"copy{number}.tscn")
        maps += [(found, found.content, f"{number}.tscn"), (found, content, f"copy{number}.tscn")]

    reports = ask_godot(project, [{"scene": project / name} for *_, name in maps])
    for index, ((found, content, _), report) in enumerate(zip(maps, reports, strict=True)):
        centres = {tuple(cell["centre"]): tuple(cell["tile"]) for cell in report["layers"][0]["cells"]}
        ours = {(16 * (x - y), 8 * (x + y)): tile for (x, y), tile in cells_of(content)["Ground"].items()}
        if index % 2 == 0:
            shift = np.min([*centres], axis=0) - np.min([*ours], axis=0)
            [(y, x)] = np.argwhere(found.fixed)
            assert (np.abs(shift + np.array([16 * (x - y), 8 * (x + y)]) - (18, 13)) / (16, 8)).sum() <= 1
        assert {(x + shift[0], y + shift[1]): tile for (x, y), tile in ours.items()} == centres


def test_solid_cells_are_those_where_godot_finds_a_body(project):
    cells = {(3 * flips + 1, 2): (*TREE[:3], flips * H) for flips in range(8)} | {(0, 0): WALL}
    [found] = read(scene(project / "a.tscn", layer("Ground", filled(25, 5)), layer("Trees", cells)))
    points = [[16 * x + 8, 16 * y + 8] for x, y in filled(25, 5)]
    [report] = ask_godot(project, [{"scene": found.path, "points": points}])
    assert report["blocked"] == found.content.solid.ravel().tolist() and sum(report["blocked"]) == 17


def test_pictures_are_what_godot_draws_for_every_flip_and_origin(project):
    tiles = [GRASS, WALL, SAND, TREE, (0, 0, 1, 1), (0, 0, 1, 2)]
    cells = {(6 * x - 9, 6 * y - 9): (*tile[:3], tile[3] + x * H) for x in range(8) for y, tile in enumerate(tiles)}
    [found] = read(scene(project / "a.tscn", layer("Ground", cells)))
    assert editor_tile((0, 0, 1, 2 + 7 * H)) in found.content.tiles
    job = picture_job(found, ["Ground"])
    ask_godot(project, [job])
    assert share_that_differs(found, job) == 0


def copy_of(real_data, game, folder):
    """The data has only what its maps need, so each scene that it lacks becomes an empty one."""
    project = Path(shutil.copytree(real_data / "godot" / game, folder / "game", copy_function=shutil.copyfile))
    (project / "project.godot").write_text("config_version=5\n")
    for path in list(project.rglob("*.tscn")):
        for name in re.findall(r'type="PackedScene".* path="res://([^"]*)"', path.read_text()):
            if not (project / name).exists():
                (project / name).parent.mkdir(parents=True, exist_ok=True)
                (project / name).write_text('[gd_scene format=3]\n\n[node name="Stub" type="Node2D"]\n')
    return project


@pytest.mark.parametrize("game", SCENES)
def test_godot_loads_real_games_rewritten_and_new_scenes(real_data, tmp_path, game):
    project = copy_of(real_data, game, tmp_path)
    rng = np.random.default_rng(0)
    jobs, cases = [], []
    for number, found in enumerate(found for name in SCENES[game] for found in read(project / name)):
        content, drawn = scrambled(found, rng, new_layer_at=1)
        blank = new_map(found.blank(), 12, 9, project / f"new/{number}.tscn")
        fresh, fresh_drawn = scrambled(blank, rng, found.content.tiles)
        copy = save(found, content, drawn, project / f"copies/{number}.tscn")
        jobs += [{"scene": path} for path in (found.path, copy, save(blank, fresh, fresh_drawn, blank.path))]
        cases.append((found, content, fresh))

    reports = ask_godot(project, jobs, complete=False)
    for number, (found, content, fresh) in enumerate(cases):
        original, copy, new = reports[3 * number : 3 * number + 3]
        assert loaded(new) == list(cells_of(fresh).values()) and all(each["sources"] for each in new["layers"])
        # Each of the map's layers gives way to its new cells, and all others stay.
        expected = [moved_to_zero(cells) for cells in loaded(original)]
        for cells in cells_of(found.content).values():
            expected.remove(moved_to_zero(cells))
        expected += map(moved_to_zero, cells_of(content).values())
        written = map(moved_to_zero, loaded(copy))
        assert sorted(sorted(cells.items()) for cells in written) == sorted(sorted(cells.items()) for cells in expected)


@pytest.mark.parametrize("game", ["open-rpg", "demos/2d/physics_tests", "demos/2d/skeleton"])
def test_real_games_look_as_godot_draws_them(real_data, tmp_path, game):
    project = copy_of(real_data, game, tmp_path)
    found = read(project / SCENES[game][0])[0]
    blank = new_map(found.blank(), *found.fixed.shape[::-1], project / "new.tscn")
    [new] = read(save(blank, found.content, np.ones_like(found.fixed), blank.path))
    job = picture_job(new, [each.name for each in new.content.layers])
    ask_godot(project, [job], complete=False)
    assert share_that_differs(found, job) < 0.002
