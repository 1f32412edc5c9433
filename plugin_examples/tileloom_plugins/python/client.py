"""Clients for `tileloom serve`. This file needs only the standard library, so a game can take a copy of it."""

import json
import subprocess
import sys
import uuid
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any, Self
from urllib.parse import urlsplit

PROTOCOL = 1
Message = dict[str, Any]


class ServerError(Exception):
    """`kind` is one of the protocol's error kinds, or `connection`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Client(ABC):
    """One request at a time; give each thread its own client."""

    def call(self, method: str, **params: Any) -> Message:
        """The method's result."""
        *_, reply = self.stream(method, **params)
        return reply["result"]

    def stream(self, method: str, **params: Any) -> Generator[Message, None, None]:
        """The events, and then the reply. Closing the iterator early cancels the request."""
        request_id = uuid.uuid4().hex
        with closing(self.exchange(_encode(request_id, method, params), request_id)) as messages:
            for message in messages:
                if "error" in message:
                    raise ServerError(**message["error"])
                yield message

    @abstractmethod
    def exchange(self, request: bytes, request_id: str | None = None) -> Generator[Message, None, None]:
        """Everything that the server says to these bytes."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class StdioClient(Client):
    """Starts its own server, which ends when the client closes or the program does."""

    def __init__(self, *arguments: str, python: str = sys.executable) -> None:
        """`arguments` go to `tileloom serve`; `python` is an interpreter that has Tileloom installed."""
        command = [python, "-m", "tileloom", "serve", "--stdio", *arguments]
        try:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise ServerError("connection", f"cannot start {python}: {error.strerror}") from None
        assert self.process.stdin and self.process.stdout
        self._requests, self._lines = self.process.stdin, self.process.stdout
        self._unanswered = 0

    def exchange(self, request: bytes, request_id: str | None = None) -> Generator[Message, None, None]:
        for _ in self._receive():  # what is left of a cancelled request
            pass
        self._send(request)
        try:
            yield from self._receive()
        except (GeneratorExit, KeyboardInterrupt):
            if self._unanswered:
                self._send(_encode(None, "cancel", {"id": request_id}))
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._lines.close()
        self.process.wait()

    def _send(self, request: bytes) -> None:
        self._unanswered += 1
        with suppress(OSError, ValueError):  # reading reports a server that has gone
            self._requests.write(request + b"\n")
            self._requests.flush()

    def _receive(self) -> Iterator[Message]:
        while self._unanswered:
            if not (line := self._lines.readline()).endswith(b"\n"):
                raise ServerError("connection", f"the server ended with code {self.process.wait()}; see its stderr")
            message = json.loads(line)
            self._unanswered -= _is_reply(message)
            yield message


class HttpClient(Client):
    """Talks to a server that is already running."""

    def __init__(self, url: str = "http://127.0.0.1:8765/") -> None:
        self.url, self._connection = url, HTTPConnection(urlsplit(url).netloc)

    def exchange(self, request: bytes, request_id: str | None = None) -> Generator[Message, None, None]:
        answered = False
        try:
            self._connection.request("POST", "/api", request, {"Content-Type": "application/json"})
            with self._connection.getresponse() as response:
                while not answered:
                    message = json.loads(response.readline())
                    if answered := _is_reply(message):
                        response.read()
                    yield message
        except (OSError, HTTPException, json.JSONDecodeError):
            raise ServerError("connection", f"no answer from {self.url}; start `tileloom serve`") from None
        finally:
            if not answered:
                self.close()  # which cancels the request; the next one connects again

    def close(self) -> None:
        self._connection.close()


def _encode(request_id: str | None, method: str, params: Message) -> bytes:
    request = {"protocol": PROTOCOL, "id": request_id, "method": method, "params": params}
    return json.dumps(request, separators=(",", ":")).encode()


def _is_reply(message: Message) -> bool:
    return "result" in message or "error" in message
