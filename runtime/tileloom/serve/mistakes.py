"""What msgspec finds wrong with a request, in words that a designer can be shown."""

import re

KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}
BOUNDS = {">=": "at least", "<=": "at most", ">": "over", "<": "under"}


def in_words(error: Exception, whole: str) -> str:
    """`whole` is what to call the value that was checked."""
    fault, _, place = str(error).partition(" - at `")
    name = place.removesuffix("`").rpartition("$")[2].removeprefix(".").replace("[...]", "") or whole
    if found := re.match(r"Object contains unknown field `(.*)`", fault, re.DOTALL):
        return f"{name} cannot have {found[1]!r}"
    if found := re.match(r"Object missing required field `(.*)`", fault):
        return f"{name} must have {found[1]!r}"
    if found := re.match(r"Invalid enum value (.*)", fault, re.DOTALL):
        return f"{name} cannot be {found[1]}"
    if found := re.match(r"Expected `\w+` of length ([<>]=)? ?(\d+)", fault):
        bound = f"{BOUNDS[found[1]]} " if found[1] else ""
        return f"{name} must have a length of {bound}{found[2]}"
    if found := re.match(r"Expected `\w+` ([<>]=?) (\S+)", fault):
        return f"{name} must be {BOUNDS[found[1]]} {found[2]}"
    if found := re.match(r"Expected `([\w |]+)`, got", fault):
        kinds = [KINDS.get(kind, kind) for kind in found[1].split(" | ") if kind != "null"]
        return f"{name} must be {' or '.join(kinds)}"
    return f"{name} has a value that it cannot take"
