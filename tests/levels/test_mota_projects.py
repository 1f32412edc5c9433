import shutil

import numpy as np
import pytest

from tileloom.errors import FileError, TileloomError
from tileloom.formats import read_maps, read_source
from tileloom.formats.mota import project as project_module
from tileloom.formats.mota.scripts import Script
from tileloom.levels.mota import add_floors
from tileloom.maps.game_rules import Lock


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_scripted_tiles_bosses_and_backdrops_stay_out_of_the_palette(tower, project):
    tileset = tower.with_palette(project).tileset
    used = {
        tile.name: {i for i, w in zip(tile.editor.ids, tile.palette.weights, strict=True) if w}
        for tile in tileset.tiles
    }
    assert used.pop("entrance") <= {187, 188}
    assert used == {"floor": {0}, "wall": {1}, "door": {81, 82}, "resource": {27, 31}, "monster": {201}}
    assert (tileset.game.locks, tileset.game.arrival, tileset.game.exit) == ((Lock(81, 21), Lock(82, 22)), 188, 187)


def test_new_floors_join_the_tower_and_nothing_else_changes(tower, project):
    (project / "floors/mt4.js").write_text("not listed")
    before, title = files_in(project), '";\n</script>\u2028\\ 塔 {n}'
    added = add_floors(tower, project.parent, 3, 1, title=title, steps=6)
    assert list(added.floors) == ["MT5", "MT6", "MT7"] and added.after == "MT1"

    new_lines = "".join(f',\r\n\t\t\t"{name}"' for name in added.floors).encode()
    before[project / "data.js"] = before[project / "data.js"].replace(b'"MT1"', b'"MT1"' + new_lines)
    assert before.items() < files_in(project).items()
    x, y = 7, 1
    for name, level in added.floors.items():
        floor = Script(path := project / f"floors/{name}.js").data
        assert np.array_equal(read_maps(path, tower.tileset)[0], level.tiles)
        assert floor["map"] == level.editor_ids.tolist() and floor["map"][y][x] == 188
        assert floor["changeFloor"].pop(f"{x},{y}") == {"floorId": ":before", "stair": "upFloor"}
        x, y = level.exit
        assert floor["changeFloor"] == {f"{x},{y}": {"floorId": ":next", "stair": "downFloor"}}
        assert (floor["title"], floor["defaultGround"], floor["map"][y][x]) == (title[:-3] + name[2:], "grass", 187)
        assert "</script>" not in path.read_text(encoding="utf-8")

    more = add_floors(tower, project, 1, 2, steps=6)
    assert (more.after, more.floors["MT8"].arrival) == ("MT7", (x, y))


@pytest.mark.parametrize(("fails_at", "error"), [("MT4.js", FileError), ("data.js", KeyboardInterrupt)])
def test_a_failure_leaves_the_project_as_it_was(tower, project, monkeypatch, fails_at, error):
    def write_bytes(path, data, write=project_module.write_bytes):
        if path.name == fails_at:
            raise error("no space")
        write(path, data)

    before = files_in(project)
    monkeypatch.setattr(project_module, "write_bytes", write_bytes)
    with pytest.raises(error):
        add_floors(tower, project, 2, 1, steps=4)
    assert files_in(project) == before


def test_a_read_only_project_is_refused_before_anything_is_drawn(tower, project):
    (project / "data.js").chmod(0o444)
    before, steps = files_in(project), []
    with pytest.raises(FileError, match=r"data\.js: it is read-only"):
        add_floors(tower, project, 1, 1, steps=4, on_step=lambda *step: steps.append(step))
    assert not steps and files_in(project) == before
    assert add_floors(tower, project, 1, 1, steps=4, dry_run=True).floors


def test_mistakes_and_dry_runs_change_nothing(tower, project, palette):
    before = files_in(project)
    for options, message in (
        ({"after": "MT9"}, "unknown floor 'MT9'; choose from MT1, MT2"),
        ({"prefix": "../a"}, "only letters, digits and _"),
        ({"palette": ["MT9"]}, "cannot read MT9"),
        ({"palette": [palette], "counts": {"monster": 12}}, r"tile number 2\d*, and .*maps\.js does not"),
    ):
        with pytest.raises(TileloomError, match=message):
            add_floors(tower, project, 1, 1, steps=4, **options)
    assert "no stair leads to MT3" in add_floors(tower, project, 1, 1, after="MT2", dry_run=True, steps=4).notes[0]
    assert files_in(project) == before


def test_a_redraw_keeps_cells_with_events_and_the_rest_of_the_file(tower, project):
    path = project / "floors/MT1.js"
    events = {(7, 1), (1, 7), (4, 4), (4, 5), (5, 5), (7, 3), (3, 4), (3, 6), (7, 6)}
    locked, before = read_source(path, tower.tileset).locked, Script(path)
    assert {(x, y) for y, x in np.argwhere(locked)} == events
    level = tower.generate(1, 1, source=path, region=(1, 1, 7, 7), keys=False)[0]
    with pytest.raises(FileError, match="another floor"):
        level.save(project / "floors/MT2.js")
    level.save(path)
    after = Script(path)
    old, new = (np.array(script.data.pop("map")) for script in (before, after))
    assert np.array_equal(new, level.editor_ids) and (old != new).sum() > 10 and (old == new)[locked].all()
    assert not np.isin(new[~locked], (7, 11, 85, 121, 187, 188)).any()
    assert after.data == before.data and after.text.startswith("// the first") and after.text.endswith("} // }\n")


def test_one_command_adds_ten_floors_to_a_real_project(cli, tower, real_data, tmp_path):
    game = shutil.copytree(real_data / "mota-js/ArcherTower", tmp_path / "game", copy_function=shutil.copyfile)
    for folder in (game / "project", game / "project/floors"):
        folder.chmod(0o755)
    done = cli("mota", "game", "-n", 10, "--seed", 1, "--palette", "MT2", "--palette", "MT3", "-o", "floors.txt")
    assert "added 10 floors after MT7" in done.stdout, done.stderr
    listed = Script(game / "project/data.js").data["main"]["floorIds"]
    assert listed[6:18] == ["MT7", *(f"MT{number}" for number in range(16, 26)), "MT10"]
    written = [read_maps(game / f"project/floors/{name}.js", tower.tileset)[0] for name in listed[7:17]]
    assert np.array_equal(written, read_maps(tmp_path / "floors.txt", tower.tileset))
