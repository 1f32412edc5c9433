"""What a floor's events say: where they lead, and which cells they name."""

import re
from collections.abc import Iterator
from typing import Any

from tileloom.formats.contents import objects_in
from tileloom.formats.mota.scripts import Json

Cell = tuple[int, int]  # x, y
THIS_FLOOR = ":now"


def destinations(event: Any) -> list[str]:
    """The floors to which an event may take the hero. It is a text, a list of actions, or an object with `data`."""
    if not isinstance(event, dict | list):
        return []
    changes = []
    for item in objects_in(event):
        if item.get("type") == "changeFloor":
            changes.append(item)
        elif item.get("trigger") == "changeFloor" and isinstance(item.get("data"), dict):
            changes.append(item["data"])
    return [destination(change) for change in changes]


def destination(change: Json) -> str:
    return str(change.get("floorId") or THIS_FLOOR)


def named_cells(floor: Json) -> Iterator[Cell]:
    """The cells of the floor that one of its own actions or stairs names in a `loc`: one place, or a list of them."""
    for action in objects_in(floor):
        places = action.get("loc")
        if not (isinstance(places, list) and places):
            continue
        if destination(action) in (THIS_FLOOR, floor.get("floorId")):
            for place in places if isinstance(places[0], list) else [places]:
                if cell := cell_at(place):
                    yield cell


def cell_at(place: str | list[Any]) -> Cell | None:
    """Of "x,y" or [x, y]. A place that a script works out has none."""
    text = place if isinstance(place, str) else ",".join(map(str, place))
    found = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", text)
    return (int(found[1]), int(found[2])) if found else None
