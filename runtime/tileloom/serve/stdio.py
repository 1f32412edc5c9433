"""The protocol as JSON lines on stdin and stdout."""

import os
import sys
from threading import Lock, Thread
from typing import BinaryIO

from tileloom.serve import wire
from tileloom.serve.dispatcher import Dispatcher
from tileloom.serve.messages import Event, Reply

GRACE = 2.0  # seconds for running requests once stdin has closed, so that `echo ... | tileloom serve` is answered


def serve_stdio(dispatcher: Dispatcher, output: BinaryIO) -> None:
    """Returns when stdin closes, even if a request is still running."""
    lock = Lock()

    def send(message: Reply | Event) -> None:
        line = wire.to_line(message)
        with lock:
            try:
                output.write(line)
                output.flush()
            except OSError:  # the client has gone
                os._exit(0)

    while line := sys.stdin.buffer.readline(wire.MAX_BYTES + 1):
        if len(line.removesuffix(b"\n")) > wire.MAX_BYTES:
            send(wire.failure(None, wire.too_large()))
            while line and not line.endswith(b"\n"):
                line = sys.stdin.buffer.readline(wire.MAX_BYTES)
        elif line.strip():
            _, reply = dispatcher.submit(line, send)
            reply.add_done_callback(lambda done: send(done.result()))
    finishing = Thread(target=dispatcher.finish, daemon=True)
    finishing.start()
    finishing.join(GRACE)
