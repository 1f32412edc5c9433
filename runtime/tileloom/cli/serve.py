import os
import sys
from threading import Thread
from typing import TYPE_CHECKING

import click

from tileloom.cli.learning import learn_option, maps_to_learn
from tileloom.cli.options import device_option
from tileloom.errors import RequestError

if TYPE_CHECKING:
    from tileloom.serve.served_maps import ServedMaps


@click.command("serve")
@click.option("--stdio", is_flag=True, help="Speak JSON lines on stdin and stdout, and end when stdin closes.")
@click.option(
    "--model", "models", multiple=True, help="A bundled name or an .onnx file; repeatable. Default: all bundled ones."
)
@learn_option
@click.option("--layer", "layers", metavar="NAME", multiple=True, help="Learn only this layer; repeat it for more.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks a free one.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the studio.")
@device_option
def command(
    stdio: bool,
    models: tuple[str, ...],
    learn: tuple[str, ...],
    layers: tuple[str, ...],
    port: int,
    browser: bool,
    device: str,
) -> None:
    """Open the web studio, or serve the protocol to an editor or a game."""
    if layers and not learn:
        raise RequestError("--layer chooses among the layers of the maps in --learn; give those, or leave it out")
    # Whatever a library or a browser prints goes to stderr from here on.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    from tileloom.serve.catalogue import Catalogue
    from tileloom.serve.dispatcher import Dispatcher

    learned = _served_maps(learn, layers) if learn else None
    dispatcher = Dispatcher(Catalogue(models, device, learned), for_editors=stdio)
    try:
        if stdio:
            from tileloom.serve.stdio import serve_stdio

            serve_stdio(dispatcher, output)
        else:
            import asyncio

            from tileloom.serve.http import serve_http

            asyncio.run(serve_http(dispatcher, port, lambda url: _announce(url, browser)))
    except KeyboardInterrupt:
        pass
    sys.stderr.flush()
    os._exit(0)  # an ordinary exit would wait for the requests that are running


def _served_maps(paths: tuple[str, ...], layers: tuple[str, ...]) -> "ServedMaps":
    from tileloom.generate.generator import Generator
    from tileloom.serve.served_maps import ServedMaps

    data = maps_to_learn(paths, layers or None)
    return ServedMaps(Generator.of_maps(data), data.labels, layers)


def _announce(url: str, browser: bool) -> None:
    import webbrowser

    click.echo(f"The studio is at {url} (Ctrl+C stops it)", err=True)
    if browser:
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
