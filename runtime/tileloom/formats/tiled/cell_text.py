"""New cells in the text of a layer's data, which keeps its layout and comments."""

import re
from collections.abc import Mapping
from itertools import count

import numpy as np

from tileloom.maps import Array

# A number or a run of base64, as group 1. The XML markup that may lie between them is matched only to pass over it.
WORD = re.compile(r"<!--.*?-->|<\?.*?\?>|<!\[CDATA\[|&#\w+;|([\w+/=.-]+)", re.DOTALL)


def with_numbers(text: str, old: Array, new: Array) -> str:
    """`text` lists the numbers of `old`. Only those that differ in `new` are written again."""
    if sum(match[1] is not None for match in WORD.finditer(text)) != old.size:
        raise ValueError("its cells are not written as plain numbers; save it again in Tiled")
    changed = np.flatnonzero(old != new)
    return _with_words(text, dict(zip(changed.tolist(), map(str, new.ravel()[changed].tolist()), strict=True)))


def with_base64(text: str, packed: str) -> str:
    """The old base64 may be broken into lines. The new takes the place of the first."""
    return _with_words(text, {0: packed}, others="")


def _with_words(text: str, words: Mapping[int, str], others: str | None = None) -> str:
    """`words` are by their place. `others` replaces all the rest, if it is given."""
    places = count()

    def replacement(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        return words.get(next(places), match[0] if others is None else others)

    return WORD.sub(replacement, text)
