"""One way to draw what the designer has asked for."""

from typing import Any, NamedTuple

from tileloom.maps import Array

SEAMS = (1, 3)  # how many cells along a region's edge give way, if the rules clash there
Options = dict[str, Any]


class Plan(NamedTuple):
    options: Options  # of a request
    region: Array  # the cells that may change. The options may draw more, which are thrown away.
    note: str = ""
