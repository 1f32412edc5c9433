"""From bytes to a checked request, and from a reply or an exception to bytes."""

import logging
from typing import Any

import msgspec

from tileloom.errors import DeviceError, ModelError, RuleError, TileloomError, unknown
from tileloom.serve.messages import VERSION, ErrorKind, Id, Params, Problem
from tileloom.serve.methods import METHODS, Event, Failure, Reply
from tileloom.serve.mistakes import in_words

MAX_BYTES = 2**23
MAX_MESSAGE = 1000  # characters; an error may quote what the client sent


class ProtocolError(TileloomError):
    """A request that the server turns down for a reason of its own."""

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class _Addressed(msgspec.Struct):
    id: Id = None


class _Envelope(_Addressed, forbid_unknown_fields=True, kw_only=True):
    method: str
    params: dict[str, Any] | None = None
    protocol: int = VERSION


def _number(text: str) -> float:
    """GDScript writes 3 as 3.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


_decoder = msgspec.json.Decoder(float_hook=_number)


def too_large() -> ProtocolError:
    return ProtocolError("limit", f"a request may have at most {MAX_BYTES} bytes; send less at once")


def parse(data: bytes) -> tuple[Id, Any]:
    """The id comes first, so that any other mistake can be reported under it."""
    try:
        message = _decoder.decode(data)
        return msgspec.convert(message, _Addressed).id, message
    except RecursionError:
        raise ProtocolError("limit", "the request is nested too deeply; none needs more than 8 levels") from None
    except msgspec.ValidationError as error:
        raise ProtocolError("protocol", in_words(error, "a request")) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ProtocolError("protocol", f"a request is one JSON object in UTF-8, and this is not: {error}") from None


def check(message: Any) -> tuple[str, Params]:
    if message.get("protocol", VERSION) != VERSION:
        raise ProtocolError("protocol", f"this server speaks only protocol {VERSION}; update Tileloom or the plugin")
    try:
        envelope = msgspec.convert(message, _Envelope)
    except msgspec.ValidationError as error:
        raise ProtocolError("protocol", in_words(error, "a request")) from None
    if envelope.method not in METHODS:
        raise ProtocolError("protocol", str(unknown("method", envelope.method[:64], METHODS)))
    try:
        return envelope.method, msgspec.convert(envelope.params or {}, METHODS[envelope.method][0])
    except msgspec.ValidationError as error:
        raise ProtocolError("request", in_words(error, f"the params of {envelope.method}")) from None


def failure(request_id: Id, error: Exception) -> Failure:
    kind: ErrorKind = "request"
    message = str(error)
    if isinstance(error, ProtocolError):
        kind = error.kind
    elif isinstance(error, RuleError):
        kind = "rule"
    elif isinstance(error, ModelError | DeviceError):
        kind = "model"
    elif not isinstance(error, TileloomError):
        logging.getLogger(__name__).error("request %r failed", request_id, exc_info=error)
        kind, message = "internal", f"a bug in Tileloom ({error!r}); the server's stderr has the details"
    return Failure(request_id, Problem(kind, " ".join(message[:MAX_MESSAGE].splitlines())))


def to_line(message: Reply | Event) -> bytes:
    return msgspec.json.encode(message) + b"\n"
