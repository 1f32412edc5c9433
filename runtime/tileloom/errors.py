"""The one exception family for a user's mistakes. Each message is one line: the cause, then the fix."""

import re
from collections.abc import Iterable, Sequence

MOST_LISTED = 12

# What steers a terminal, breaks a line or turns text round, and the halves of characters that no encoding has.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def listed(items: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more


def counted(number: int, noun: str) -> str:
    """As in "1 cell" and "1,200 cells"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def printable(text: str) -> str:
    """`text` with each control character spelled out, as in \\x1b."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


class TileloomError(Exception):
    """Something that the user can put right."""

    def __str__(self) -> str:
        return printable(" ".join(super().__str__().splitlines()))


class FileError(TileloomError):
    """A file cannot be read or written, or holds something that it should not."""


class ModelError(TileloomError):
    """A model or a checkpoint is missing, damaged, foreign or too new."""


class DeviceError(TileloomError):
    """The requested device cannot be used."""


class RequestError(TileloomError):
    """An option has an unknown name or a value out of range."""


class RuleError(TileloomError):
    """The rules clash, or no map that keeps them all was found."""


def unknown(what: str, name: object, choices: Iterable[str]) -> RequestError:
    """The error for a name that is not among the choices."""
    names = list(choices)
    first = ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")
    return RequestError(f"unknown {what} {name!r}; " + (f"choose from {first}" if names else "there is none to choose"))
