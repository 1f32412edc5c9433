"""A request that has been accepted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event as Flag

from tileloom.serve.messages import Id
from tileloom.serve.methods import Event
from tileloom.serve.wire import ProtocolError


@dataclass(eq=False)
class Call:
    """`emit` sends an event, and waits while the client is behind."""

    id: Id
    emit: Callable[[Event], None]
    stop: Flag = field(default_factory=Flag)

    def raise_if_stopped(self) -> None:
        if self.stop.is_set():
            raise ProtocolError("cancelled", "the request was cancelled")
