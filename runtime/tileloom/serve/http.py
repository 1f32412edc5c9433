"""The protocol over loopback HTTP, and the studio's files."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from importlib.resources import files

from aiohttp import web

from tileloom.errors import RequestError
from tileloom.serve import wire
from tileloom.serve.dispatcher import Dispatcher
from tileloom.serve.methods import Event, Failure, Reply

ADDRESS = "127.0.0.1"
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
STALLED = 30  # seconds that a client may leave its events unread
STATUS = {"limit": 413, "busy": 503, "rule": 422, "cancelled": 409, "model": 500, "internal": 500}
PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
DISPATCHER = web.AppKey("dispatcher", Dispatcher)
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


async def serve_http(dispatcher: Dispatcher, port: int, on_ready: Callable[[str], None]) -> None:
    """Serves until it is interrupted. `on_ready` is given the studio's address."""
    app = web.Application(middlewares=[_local_only], client_max_size=wire.MAX_BYTES)
    app[DISPATCHER] = dispatcher
    app.router.add_post("/api", _call)
    _add_studio(app)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1, auto_decompress=False)
    await runner.setup()
    try:
        await web.TCPSite(runner, ADDRESS, port).start()
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise RequestError(f"cannot listen on port {port} ({reason}); give another --port, or 0 for any") from None
    try:
        on_ready(f"http://{ADDRESS}:{runner.addresses[0][1]}/")
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


@web.middleware
async def _local_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Host stops a page that points its own name at this machine, and Origin any other page."""
    host = request.headers.get("Host", "")
    if not LOOPBACK.fullmatch(host) or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return _refuse(403, "this server answers only its own pages and local programs; check Host and Origin")
    try:
        return await handler(request)
    except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
        return _refuse(error.status, "there is nothing here; POST requests to /api, or open / for the studio")
    except web.HTTPRequestEntityTooLarge:
        return _respond(wire.failure(None, wire.too_large()))


async def _call(request: web.Request) -> web.StreamResponse:
    if request.content_type != "application/json":  # which a form on another site cannot send
        return _refuse(415, "send the request with Content-Type: application/json")
    if (request.content_length or 0) > wire.MAX_BYTES:
        return _respond(wire.failure(None, wire.too_large()))
    loop = asyncio.get_running_loop()
    events = web.StreamResponse(headers={**HEADERS, "Content-Type": "application/x-ndjson"})

    async def write(line: bytes) -> None:
        await events.prepare(request)
        await events.write(line)

    def emit(event: Event) -> None:
        try:
            asyncio.run_coroutine_threadsafe(write(wire.to_line(event)), loop).result(STALLED)
        except OSError:
            raise wire.ProtocolError("cancelled", "the client stopped reading") from None

    call, pending = request.app[DISPATCHER].submit(await request.read(), emit)
    try:
        reply = await asyncio.shield(asyncio.wrap_future(pending))
    finally:
        call.stop.set()  # a closed connection cancels its request
    if not events.prepared:
        return _respond(reply)
    await events.write_eof(wire.to_line(reply))
    return events


def _respond(reply: Reply, status: int | None = None) -> web.Response:
    status = status or (STATUS.get(reply.error.kind, 400) if isinstance(reply, Failure) else 200)
    return web.Response(body=wire.to_line(reply), status=status, content_type="application/json", headers=HEADERS)


def _refuse(status: int, message: str) -> web.Response:
    return _respond(wire.failure(None, wire.ProtocolError("protocol", message)), status)


def _add_studio(app: web.Application) -> None:
    """The files are read now, so that no request ever names one on the disk."""

    def page(body: bytes, content_type: str) -> Handler:
        async def get(request: web.Request) -> web.Response:
            return web.Response(body=body, content_type=content_type, charset="utf-8", headers=HEADERS)

        return get

    for file in (files("tileloom_plugins") / "web").iterdir():
        if content_type := PAGE_TYPES.get(os.path.splitext(file.name)[1]):
            app.router.add_get("/" + file.name.removesuffix("index.html"), page(file.read_bytes(), content_type))
