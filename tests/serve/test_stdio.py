import json
import subprocess
import sys
from threading import Timer

import pytest

from serve.servers import ENDLESS, SERVE, tower_with_floor_named
from tileloom.serve.dispatcher import MAX_PENDING
from tileloom_plugins.python.client import ServerError, StdioClient


def line(request_id, method, **params):
    return json.dumps({"id": request_id, "method": method, "params": params}) + "\n"


@pytest.fixture
def child():
    with subprocess.Popen(
        [*SERVE, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1, text=True
    ) as process:
        yield process
        process.kill()


def replies(child):
    return (message for message in map(json.loads, child.stdout) if message.keys() & {"result", "error"})


def test_a_running_request_can_be_cancelled(child):
    child.stdin.write(line("long", "generate", **ENDLESS))
    assert "map" in json.loads(child.stdout.readline())
    child.stdin.write(line("stop", "cancel", id="long") + line("none", "cancel", id="other"))
    heard = {reply["id"]: reply for _, reply in zip(range(3), replies(child), strict=False)}
    assert heard["long"]["error"]["kind"] == "cancelled"
    assert (heard["stop"]["result"], heard["none"]["result"]) == ({"cancelled": True}, {"cancelled": False})


def test_too_many_waiting_requests_are_refused_and_closing_stdin_ends_the_rest_unread(child):
    child.stdin.write("".join(line(number, "generate", **ENDLESS) for number in range(MAX_PENDING + 1)))
    refused = next(replies(child))
    assert (refused["id"], refused["error"]["kind"]) == (MAX_PENDING, "busy")
    child.stdin.write(line("greeting", "hello") * 2000)  # more replies than the pipe holds
    child.stdin.close()
    assert child.wait(60) == 0


def test_quick_methods_and_games_are_answered_while_the_queue_is_full_of_endless_streams(child):
    child.stdin.write("".join(line(number, "generate", **ENDLESS) for number in range(MAX_PENDING)))
    deadline = Timer(120, child.kill)
    deadline.start()

    def ask(method, **params):
        child.stdin.write(line(method, method, **params))
        return next(replies(child))["result"]

    try:
        assert ask("models")["models"][0]["name"] == "tower"
        world = ask("describe", model="sokoban-world")["description"]
        frame = [[0] * world["width"]] * world["height"]
        assert ask("play_step", session=ask("play_start", frame=frame)["session"], action=0)["frame"]
        assert ask("write", maps=[[[1] * 5] * 5])["content"] == "#####\n" * 5
    finally:
        deadline.cancel()


def test_what_a_library_prints_does_not_reach_stdout():
    noisy = """
import os
from tileloom import Generator
from tileloom.cli import main
load = Generator.load
Generator.load = lambda *args: (print("from Python", flush=True), os.write(1, b"from C"), load(*args))[-1]
main()
"""
    command = [sys.executable, "-c", noisy, "serve", "--stdio", "--model", "tower"]
    done = subprocess.run(command, input="\n" + line(1, "hello"), capture_output=True, text=True, timeout=120)
    assert json.loads(done.stdout)["id"] == 1
    assert "from Python\nfrom C" in done.stderr


def test_only_the_named_models_are_served(tmp_path):
    with StdioClient("--model", str(tower_with_floor_named("lawn", tmp_path / "mine.onnx"))) as client:
        assert client.call("models")["models"] == [{"name": "mine", "kind": "generator"}]
        assert client.call("describe")["description"]["tileset"]["tiles"][0]["name"] == "lawn"
        with pytest.raises(ServerError, match="unknown model 'tower'; choose from mine"):
            client.call("generate", model="tower")
        with pytest.raises(ServerError, match="no world model is served"):
            client.call("play_start", frame=[[0]])


def test_a_bad_model_stops_the_start_with_one_line(cli, tmp_path):
    (tmp_path / "broken.onnx").write_text("not a graph")
    done = cli("serve", "--stdio", "--model", "broken.onnx", input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "broken.onnx" in done.stderr
