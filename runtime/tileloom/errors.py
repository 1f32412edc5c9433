"""The one exception family for a user's mistakes. Each message is one line: the cause, then the fix."""

from collections.abc import Iterable


class TileloomError(Exception):
    """Something that the user can put right."""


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
    listed = ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")
    return RequestError(
        f"unknown {what} {name!r}; " + (f"choose from {listed}" if names else "there is none to choose")
    )
