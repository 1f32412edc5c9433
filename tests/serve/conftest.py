import pytest

from serve.servers import http_server
from tileloom_plugins.python.client import HttpClient, StdioClient


@pytest.fixture(scope="session")
def server():
    with http_server() as process:
        yield process


@pytest.fixture(scope="session", params=["stdio", "http"])
def client(request):
    over_stdio = request.param == "stdio"
    with StdioClient("--device", "cpu") if over_stdio else HttpClient(request.getfixturevalue("server").url) as opened:
        yield opened
