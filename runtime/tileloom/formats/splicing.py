"""Changing parts of a file's text or bytes, so that all the rest stays as it was saved."""

from collections.abc import Iterable
from typing import AnyStr, Generic, NamedTuple

Span = tuple[int, int]  # start, end


class Edit(NamedTuple, Generic[AnyStr]):
    start: int
    end: int
    new: AnyStr


def spliced(whole: AnyStr, edits: Iterable[Edit[AnyStr]]) -> AnyStr:
    """No two edits overlap. Those that insert at one place keep their order."""
    parts = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [whole[done:start], new]
        done = end
    parts.append(whole[done:])
    return whole[:0].join(parts)
