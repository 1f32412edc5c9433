import json
import signal
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from serve.servers import ENDLESS, http_server
from tileloom.serve.dispatcher import WORKERS
from tileloom.serve.wire import MAX_BYTES
from tileloom_plugins.python.client import HttpClient, ServerError

HELLO = b'{"method": "hello"}'


def ask(server, method="POST", path="/api", body=HELLO, **headers):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=60)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, {"Content-Type": "application/json", **headers})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_it_listens_on_loopback_only(server):
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"]


def test_its_own_pages_may_call_it(server):
    host = f"localhost:{urlsplit(server.url).port}"
    assert ask(server, Host=host, Origin=f"http://{host}")[0] == 200


@pytest.mark.parametrize(("method", "path"), [("POST", "/api"), ("OPTIONS", "/api"), ("GET", "/")])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
    ],
)
def test_a_page_from_elsewhere_is_refused(server, method, path, headers):
    status, sent, body = ask(server, method, path, **headers)
    assert (status, json.loads(body)["error"]["kind"]) == (403, "protocol")
    assert "Access-Control-Allow-Origin" not in sent


def test_what_a_form_can_send_is_refused(server):
    assert ask(server, Content_Type="text/plain")[0] == 415


def test_only_the_studios_files_are_served(server):
    status, headers, _ = ask(server, "GET", "/main.js", None)
    assert (status, headers.get_content_type()) == (200, "text/javascript")
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    for path in "/../__init__.py", "/%2e%2e/__init__.py", "/../python/client.py":
        assert ask(server, "GET", path, None)[0] == 404


def test_an_oversized_request_is_refused_before_its_body_comes_or_when_it_comes_in_chunks(server):
    assert ask(server, body=None, Content_Length=str(MAX_BYTES + 1))[0] == 413
    assert ask(server, body=iter([HELLO, b" " * MAX_BYTES]))[0] == 413


def test_one_connection_can_cancel_the_request_of_another(server):
    with HttpClient(server.url) as drawing, HttpClient(server.url) as other:
        endless = drawing.stream("generate", **ENDLESS)
        assert other.call("cancel", id=next(endless)["id"]) == {"cancelled": True}
        with pytest.raises(ServerError, match="cancelled"):
            list(endless)


def test_closed_connections_free_their_workers(server):
    silent = json.dumps({"method": "generate", "params": {"n": 6000, "steps": 1024}})
    with HttpClient(server.url) as client:
        for _ in range(WORKERS):
            with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
                connection.request("POST", "/api", silent, {"Content-Type": "application/json"})
                client.call("hello")  # by its reply, the other request has been taken
    assert ask(server, body=b'{"method": "generate", "params": {"steps": 1}}')[0] == 200


def test_a_port_in_use_is_one_line(server, cli):
    done = cli("serve", "--no-browser", "--port", urlsplit(server.url).port)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--port" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_it_quietly_in_the_middle_of_a_request():
    def hear_ctrl_c():  # a shell's background jobs ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with http_server(preexec_fn=hear_ctrl_c) as server, HttpClient(server.url) as client:
        endless = client.stream("generate", **ENDLESS)
        next(endless)
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == 0
