"""The SOK format's run lengths: a number repeats the next symbol, or the next group in brackets."""

import re

from tileloom.formats.contents import MAX_NESTING

STEP = re.compile(r"([0-9]*)(.?)")
RUN = re.compile(r"(.)\1+")


def expand(line: str, limit: int) -> str | None:
    """None if the line is not well formed. Raises OverflowError before it makes more than `limit` symbols."""
    groups: list[tuple[int, list[str]]] = [(1, [])]  # the open ones, each with its count
    size = 0
    for digits, symbol in STEP.findall(line):
        if digits and (symbol in ("", ")") or len(digits) > 12):
            return None
        count = int(digits or 1)
        if symbol == "(":
            groups.append((count, []))
            if len(groups) > MAX_NESTING:
                return None
            continue
        if symbol == ")":
            if len(groups) == 1:
                return None
            count, members = groups.pop()
            symbol = "".join(members)
            size -= len(symbol)
        size += count * len(symbol)
        if size > limit:
            raise OverflowError
        if not count:
            return None
        groups[-1][1].append(symbol * count)
    return "".join(groups[0][1]) if len(groups) == 1 else None


def compress(row: str) -> str:
    return RUN.sub(lambda run: f"{len(run[0])}{run[1]}", row)
