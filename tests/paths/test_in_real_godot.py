"""In the real Godot, a body with the preset's physics climbs the levels that are drawn for the skeleton demo."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from player import Jumper, signs_of
from plugins.editors import launcher, scratch_environment
from tileloom import Generator
from tileloom.errors import RequestError

START, GOAL = (4, 26), (35, 8)


def test_a_scripted_body_follows_the_route_to_the_goal(real_data, tmp_path):
    godot, project = launcher("TILELOOM_GODOT"), tmp_path / "skeleton"
    shutil.copytree(real_data / "godot/demos/2d/skeleton", project)
    generator, jobs = Generator.learn(project / "level.tscn"), []
    with pytest.raises(RequestError, match="choose a movement"):
        generator.generate(path=[(START, GOAL)], width=40, height=30)
    for result in generator.generate(10, seed=0, width=40, height=30, path=[(START, GOAL)], movement="platformer"):
        result.save(project / f"{result.seed}.tscn")
        [route], player = result.routes, Jumper(signs_of(result))
        rests = [index for index, cell in enumerate(route) if player.stands(*cell)]
        jobs.append({"scene": f"res://{result.seed}.tscn", "route": route, "rests": rests})
    (project / "jobs.json").write_text(json.dumps(jobs))

    for arguments in ["--import"], ["--script", Path(__file__).with_name("follow.gd"), "--quit-after", "2000"]:
        command, environment = (
            [godot, "--headless", "--path", project, *arguments],
            scratch_environment(tmp_path / "home"),
        )
        run = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
    assert (project / "report.json").exists(), run.stderr[-3000:]
    ends = json.loads((project / "report.json").read_text())
    arrived = [is_on_floor and int(x) == GOAL[0] and 0.8 < feet - GOAL[1] < 2.1 for x, feet, is_on_floor in ends]
    assert arrived == [True] * 10, ends
