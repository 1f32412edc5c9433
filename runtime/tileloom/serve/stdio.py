"""The protocol as JSON lines on stdin and stdout."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Thread, current_thread
from typing import BinaryIO

from tileloom.serve import wire
from tileloom.serve.dispatcher import Dispatcher
from tileloom.serve.methods import Event, Reply

GRACE = 2.0  # seconds for running requests once stdin has closed, so that `echo ... | tileloom serve` is answered


def serve_stdio(dispatcher: Dispatcher, output: BinaryIO) -> None:
    """Returns when stdin closes, even if a request is still running."""
    lock, reader, outbox = Lock(), current_thread(), ThreadPoolExecutor(1)

    def send(message: Reply | Event) -> None:
        if current_thread() is reader:  # it must see stdin close, even if the client has stopped reading
            outbox.submit(send, message)
            return
        line = wire.to_line(message)
        with lock:
            try:
                output.write(line)
                output.flush()
            except OSError:  # the client has gone
                os._exit(0)

    def finish() -> None:
        dispatcher.finish()
        outbox.shutdown()

    while line := sys.stdin.buffer.readline(wire.MAX_BYTES + 1):
        if len(line.removesuffix(b"\n")) > wire.MAX_BYTES:
            send(wire.failure(None, wire.too_large()))
            while line and not line.endswith(b"\n"):
                line = sys.stdin.buffer.readline(wire.MAX_BYTES)
        elif line.strip():
            _, reply = dispatcher.submit(line, send)
            reply.add_done_callback(lambda done: send(done.result()))
    finishing = Thread(target=finish, daemon=True)
    finishing.start()
    finishing.join(GRACE)
