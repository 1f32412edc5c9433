"""Taking requests from any transport, running them on a few threads, and answering each exactly once."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import Any

from tileloom import __version__
from tileloom.serve import documents, editing, generating, wire
from tileloom.serve.calls import Call
from tileloom.serve.catalogue import Catalogue
from tileloom.serve.messages import MAX_CELLS, VERSION, Cancelled, CancelParams, Hello, Id
from tileloom.serve.methods import EDITOR_METHODS, METHODS, Event, Reply, Success
from tileloom.serve.playing import MAX_SESSIONS, Sessions

WORKERS = 8  # in each lane
MAX_PENDING = 128  # running or waiting, in each lane
SLOW_METHODS = ("generate", *EDITOR_METHODS)
LIMITS = {
    "request_bytes": wire.MAX_BYTES,
    "reply_cells": MAX_CELLS,
    "pending_requests": MAX_PENDING,
    "play_sessions": MAX_SESSIONS,
}
Handler = Callable[[Any, Call], object]


class Lane:
    """Threads with a queue of their own, so that a request never waits for those of another lane."""

    def __init__(self, name: str) -> None:
        self._pool = ThreadPoolExecutor(WORKERS, f"tileloom-{name}")
        self._pending: set[Call] = set()
        self._lock = Lock()

    def submit(self, handler: Handler, params: object, call: Call) -> Future[Reply]:
        with self._lock:
            if len(self._pending) >= MAX_PENDING:
                raise wire.ProtocolError("busy", f"{MAX_PENDING} requests are waiting; ask again when one has ended")
            self._pending.add(call)
        return self._pool.submit(self._answer, handler, params, call)

    def calls(self) -> list[Call]:
        with self._lock:
            return list(self._pending)

    def finish(self) -> None:
        self._pool.shutdown()

    def _answer(self, handler: Handler, params: object, call: Call) -> Reply:
        try:
            call.raise_if_stopped()
            return Success(call.id, handler(params, call))
        except Exception as error:
            return wire.failure(call.id, error)
        finally:
            with self._lock:
                self._pending.discard(call)


class Dispatcher:
    def __init__(self, catalogue: Catalogue, for_editors: bool = False) -> None:
        """Only with `for_editors` may a request name a file."""
        self._slow, self._quick = Lane("slow"), Lane("quick")
        sessions = Sessions()
        self._handlers: dict[str, Handler] = {
            "models": lambda params, call: catalogue.models(),
            "describe": lambda params, call: catalogue.describe(params.model),
            "generate": lambda params, call: generating.generate(catalogue, params, call),
            "read": lambda params, call: documents.read(catalogue.tileset(params.model), params),
            "write": lambda params, call: documents.write(catalogue, params),
            "maps": lambda params, call: catalogue.maps(params.model).listed(),
            "open": lambda params, call: catalogue.maps(params.model).open(params.map),
            "tiles": lambda params, call: catalogue.maps(params.model).tiles(),
            "picture": lambda params, call: documents.picture(catalogue.tileset(params.model), params),
            "match": lambda params, call: editing.match(catalogue.tileset(params.model), params),
            "paint": lambda params, call: editing.paint(catalogue.tileset(params.model), params),
            "play_start": lambda params, call: sessions.start(catalogue.world(params.model), params),
            "play_step": lambda params, call: sessions.step(params),
            "play_stop": lambda params, call: sessions.stop(params),
        }
        if for_editors:
            self._handlers |= _editor_handlers(catalogue)
        self._methods = [method for method in METHODS if for_editors or method not in EDITOR_METHODS]

    def submit(self, data: bytes, emit: Callable[[Event], None]) -> tuple[Call, Future[Reply]]:
        """Neither waits nor raises. `emit` is called on a worker's thread, before the reply is ready."""
        call = Call(None, emit)
        reply: Future[Reply] = Future()
        try:
            call.id, message = wire.parse(data)
            method, params = wire.check(message)
            if method not in self._methods:
                raise wire.ProtocolError("protocol", f"{method} names files, so only `tileloom serve --stdio` has it")
            if method == "hello":
                reply.set_result(Success(call.id, Hello(VERSION, __version__, self._methods, LIMITS)))
            elif isinstance(params, CancelParams):
                reply.set_result(Success(call.id, self._cancel(params.id)))
            else:
                lane = self._slow if method in SLOW_METHODS else self._quick
                reply = lane.submit(self._handlers[method], params, call)
        except Exception as error:
            reply.set_result(wire.failure(call.id, error))
        return call, reply

    def finish(self) -> None:
        """Wait until every accepted request has been answered."""
        self._quick.finish()
        self._slow.finish()

    def _cancel(self, request_id: Id) -> Cancelled:
        pending = self._slow.calls() + self._quick.calls()
        calls = [call for call in pending if call.id == request_id and request_id is not None]
        for call in calls:
            call.stop.set()
        return Cancelled(bool(calls))


def _editor_handlers(catalogue: Catalogue) -> dict[str, Handler]:
    from tileloom.serve.editors import loading, redrawing, training

    loader = loading.Loader(catalogue)
    return {
        "load": lambda params, call: loader.load(params),
        "redraw": lambda params, call: redrawing.redraw(catalogue.generator(params.model), params, call),
        "train": training.train,
    }
