"""A project's maps.js: what each of its tile numbers is."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tileloom.formats.mota.events import destinations
from tileloom.formats.mota.scripts import Json, Script

KINDS = ("floor", "wall", "door", "resource", "monster", "entrance")
STAIRS = ("downFloor", "upFloor")
USUAL_TRIGGERS = {"door": "openDoor", "resource": "getItem", "monster": "battle", "entrance": "changeFloor"}
SCRIPT_FIELDS = ("script", "event", "cannotIn", "cannotOut")
QUOTED = {"true": True, "false": False, "null": None, "": None}  # as the menus of older editors save them
FIRST_TILESET_NUMBER = 10_000  # these are pictures from a tileset, which maps.js need not list


class Table:
    def __init__(self, data: Json) -> None:
        self.tiles: dict[int, Json] = {int(number): tile for number, tile in data.items()}
        self.numbers = {str(tile.get("id")): number for number, tile in self.tiles.items()}
        # Where the tile's own event leads, which newer engines run wherever the tile stands.
        self.destinations = {number: destinations(tile.get("event")) for number, tile in self.tiles.items()}

    def name(self, number: int) -> str:
        return str(self.tiles.get(number, {}).get("id", ""))

    def kind(self, number: int, event: Json | None = None, changes_floor: bool = False) -> str:
        tile, event, name = self.tiles.get(number, {}), event or {}, self.name(number)
        trigger = _setting(event, "trigger") or _setting(tile, "trigger")
        if tile.get("cls") in ("enemys", "enemy48"):
            return "monster"
        if tile.get("cls") == "items":
            return "resource"
        if changes_floor or self.destinations.get(number) or trigger == "changeFloor" or name in STAIRS:
            return "entrance"
        if re.search(r"Door\d*$", name) or (trigger == "openDoor" and (tile.get("doorInfo") or {}).get("keys")):
            return "door"
        return "floor" if number == 0 or _is_passable(tile, event) else "wall"

    @cached_property
    def keys(self) -> dict[int, int]:
        """The key of each door that takes just one."""
        keys: dict[int, int] = {}
        for number, tile in self.tiles.items():
            if self.kind(number) != "door":
                continue
            usual = {re.sub(r"Door\d*$", "Key", self.name(number)): 1}
            needed = (tile.get("doorInfo") or {}).get("keys", usual)
            if list(needed.values()) == [1]:
                key = self.numbers.get(next(iter(needed)), 0)
                if self.kind(key) == "resource":
                    keys[number] = key
        return keys

    def is_scripted(self, number: int) -> bool:
        """Whether the tile does more than its kind says, or is of no use without an event."""
        if number not in self.tiles:
            return 0 < number < FIRST_TILESET_NUMBER
        tile, kind, name = self.tiles[number], self.kind(number), self.name(number)
        return (
            tile.get("cls") in ("npcs", "npc48")
            or _setting(tile, "trigger") not in (None, USUAL_TRIGGERS.get(kind))
            or any(_setting(tile, field) for field in SCRIPT_FIELDS)
            or re.search("shop|portal", name, re.IGNORECASE) is not None
            or (kind == "door" and number not in self.keys)
            or (kind == "entrance" and name not in STAIRS)
        )


def _is_passable(tile: Json, event: Json) -> bool:
    for owner in (event, tile):
        if (no_pass := _setting(owner, "noPass")) is not None:
            return not no_pass
    return bool(_setting(tile, "canPass"))


def _setting(owner: Json, name: str) -> Any:
    value = owner.get(name)
    return QUOTED.get(value, value) if isinstance(value, str) else value


def read_table(path: Path) -> Table:
    return _read_table(path, path.stat().st_mtime_ns)


@lru_cache(2)
def _read_table(path: Path, modified: int) -> Table:
    return Table(Script(path).data)
