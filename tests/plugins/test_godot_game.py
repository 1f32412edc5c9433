"""A game ships without Python or the add-on, and plays level packs. Godot runs once, for all of these."""

import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from formats.godot import made_up
from formats.godot.made_up import CHEST, GRASS, SAND, WALL, WATER, D, H, V
from layered_game import FLIPPED, SIDE, TILESETS, Game, layers_in
from plugins.editors import DRIVERS, PATIENCE, launcher, scratch_environment
from tileloom import Generator
from tileloom.formats import read_source, write_maps
from tileloom.maps.editor_tiles import EditorTiles
from tileloom_plugins.godot.example import write_example

GROUND = made_up.filled(4, 3) | {(1, 1): SAND, (2, 1): (0, 1, 0, H + D), (3, 2): WALL}
THINGS = {(0, 0): (0, 0, 1, 1), (2, 0): (0, 0, 1, 2 + V), (3, 1): CHEST}
ROOF = {(2, 2): WATER}
ART = np.array([[0, 1, 2], [3, 4, 5], [1, 1, 0]])
TOWER = '[ext_resource type="TileSet" path="res://tiles.tres" id="set"]\n'


def pack_of(scene, pack):
    """A pack of the map itself."""
    source = read_source(scene, Generator.learn([scene]).tileset)
    write_maps(pack, [source.tiles[::-1], source.tiles], source.tileset)


def layered_cases(project):
    layers = [made_up.layer("Ground", GROUND), made_up.layer("Things", THINGS), made_up.layer("Roof", ROOF)]
    pack_of(made_up.scene(project / "learned.tscn", *layers), project / "layered.json")
    made_up.scene(project / "layered.tscn", made_up.layer("Things", made_up.filled(9, 9)))

    resources = made_up.write_tileset(project / "art/diamonds.tres", "tile_shape = 1\n")
    cells = {(0, 0): GRASS, (0, 1): WALL, (-1, 1): SAND, (0, 2): WALL, (0, 3): GRASS, (-1, 3): GRASS, (1, 2): SAND}
    scene = made_up.scene(project / "isometric.tscn", made_up.layer("Ground", cells), resources=resources)
    pack_of(scene, project / "isometric.json")
    return cells


def tiled_case(project):
    game = Game(project / "tiled")
    source = game.save_random("map", 0)
    pack_of(source, project / "from_tiled.json")
    resources = [f'[ext_resource type="Texture2D" path="res://tiled/{name}.png" id="{name}"]\n' for name in TILESETS]
    for name, (count, height) in {"land": (8, SIDE), "twin": (8, SIDE), "tall": (1, 2 * SIDE)}.items():
        tiles = "".join(f"{x}:0/0 = 0\n" for x in range(count))
        resources.append(
            f'[sub_resource type="TileSetAtlasSource" id="{name}"]\ntexture = ExtResource("{name}")\n'
            f"texture_region_size = Vector2i({SIDE}, {height})\n{tiles}"
        )
    sources = "".join(f'sources/{number} = SubResource("{name}")\n' for number, name in enumerate(TILESETS))
    resources.append(f'[sub_resource type="TileSet" id="set"]\n{sources}')
    ground = made_up.layer("Ground", {}, tile_set='SubResource("set")')
    made_up.scene(project / "from_tiled.tscn", ground, resources="\n".join(resources))
    generator = Generator.learn([source])
    write_maps(game.maps / "expected.tmx", [read_source(source, generator.tileset).tiles], generator.tileset)
    return layers_in(game.maps / "expected.tmx")


def one_layer_cases(project, tower):
    """An art model's tiles are numbers with flips. The pack `lacking` has one that the TileSet has not."""
    editors = [EditorTiles((number,), flips=flips) for number, flips in [(0, ""), (0, "h"), (3, "vd"), (-1, "")]]
    for case, last in {"art": 5, "lacking": 99}.items():
        ids = [*editors, EditorTiles((4,)), EditorTiles((last,))]
        pairs = zip(tower.tileset.tiles, ids, strict=True)
        tiles = tuple(replace(tile, name=f"tile-{tile.name}", editor=editor) for tile, editor in pairs)
        write_maps(project / f"{case}.json", [ART], replace(tower.tileset, tiles=tiles, editor_tileset="Desert"))
        made_up.scene(project / f"{case}.tscn", made_up.layer("Floor", {(7, 7): WALL}), resources=TOWER)


@pytest.fixture(scope="module")
def played(tmp_path_factory, tower):
    folder = tmp_path_factory.mktemp("pack")
    project = write_example(folder / "game").parent
    godot = [launcher("TILELOOM_GODOT"), "--headless", "--path", project]
    shutil.rmtree(project / "addons")
    shutil.copytree(
        made_up.make_project(folder / "art"), project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.godot")
    )
    write_maps(project / "pack.json", [map_.tiles for map_ in tower.generate(3, 5)], tower.tileset, force=True)
    expected = {"isometric": layered_cases(project), "from_tiled": tiled_case(project)}
    one_layer_cases(project, tower)
    targets = {"layered": ".", "isometric": "Ground", "from_tiled": ".", "art": "Floor", "lacking": "Floor"}
    (project / "cases.json").write_text(json.dumps(targets))

    for arguments in ["--import"], ["--script", DRIVERS / "godot_game.gd"]:
        options = {"env": scratch_environment(folder), "timeout": PATIENCE}
        run = subprocess.run([*godot, *arguments], capture_output=True, text=True, **options)
    assert "RESULTS " in run.stdout and "SCRIPT ERROR" not in run.stderr, run.stderr
    results = json.loads(run.stdout.partition("RESULTS ")[2].splitlines()[0])
    painted = {
        case: {name: {(x, y): tuple(tile) for x, y, *tile in cells} for name, cells in layers.items()}
        for case, layers in results.items()
    }
    return painted, expected, run.stderr


def test_the_example_game_plays_a_pack_of_named_tiles(played, tower):
    painted, _, _ = played
    second = tower.generate(3, 5)[1].tiles
    assert painted["game"]["Floor"] == {(x, y): (0, tile, 0, 0) for (y, x), tile in np.ndenumerate(second)}


def test_a_pack_holds_layers_alternatives_flips_and_scene_tiles(played):
    painted, _, _ = played
    assert list(painted["layered"].items()) == [("Ground", GROUND), ("Things", THINGS), ("Roof", ROOF)]


def test_an_isometric_map_keeps_its_shape_in_any_layout(played):
    painted, expected, _ = played

    def on_screen(cells):
        places = {(2 * x + y % 2, y): tile for (x, y), tile in cells.items()}
        left, top = min(places)
        return {(x - left, y - top): tile for (x, y), tile in places.items()}

    assert on_screen(painted["isometric"]["Ground"]) == on_screen(expected["isometric"])


def test_a_pack_that_was_learned_from_tiled_finds_its_atlases_by_name(played):
    painted, expected, _ = played
    names = list(TILESETS)
    for name in "Ground", "Things", "Above Player":
        found = {
            cell: f"{names[source]}:{number + FLIPPED * (flips == H)}"
            for cell, (source, number, _, flips) in painted["from_tiled"][name].items()
        }
        assert found == {(x, y): tile for (y, x), tile in np.ndenumerate(expected["from_tiled"][name]) if tile}


def test_an_art_models_pack_needs_no_names_and_keeps_its_flips(played):
    painted, _, _ = played
    tiles = [(0, 0, 0, 0), (0, 0, 0, H), (0, 3, 0, V + D), None, (0, 4, 0, 0), (0, 5, 0, 0)]
    assert painted["art"]["Floor"] == {(x, y): tiles[tile] for (y, x), tile in np.ndenumerate(ART) if tiles[tile]}


def test_a_map_is_painted_whole_or_not_at_all(played):
    painted, _, errors = played
    assert painted["lacking"]["Floor"] == {(7, 7): WALL}
    assert errors.count("was not painted") == 1 and 'no tile for "tile-entrance"' in errors
