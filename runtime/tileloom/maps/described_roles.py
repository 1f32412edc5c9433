"""How the player moves, and which tiles have a role in that, in words for a report."""

from collections import Counter

from tileloom.errors import counted, listed
from tileloom.maps.movement import MOVEMENT_ROLES, Movement
from tileloom.maps.stacks import Stacks
from tileloom.maps.tileset import TileSet


def described_movement(movement: Movement) -> str:
    typed = movement.as_typed()
    if isinstance(typed, str):
        return typed
    if not movement.gravity:
        return f"walks in {movement.directions} directions"
    cells = [cell for arc in movement.jumps for cell in arc]
    if not cells:
        return "walks, climbs and falls"
    return f"jumps {max(-y for _, y in cells)} up and {max(x for x, _ in cells)} across"


def described_roles(tileset: TileSet) -> list[str]:
    """A line for each of those roles that some tile has."""
    lines = []
    for role in MOVEMENT_ROLES:
        ids = [index for index, tile in enumerate(tileset.tiles) if tile.role == role]
        if ids and tileset.stacks:
            names = _telling_parts(tileset, tileset.stacks, role)
            lines.append(f"{role}: {counted(len(ids), 'stack')}" + (f", with {listed(names)}" if names else ""))
        elif ids:
            lines.append(f"{role}: {listed([tileset.names[index] for index in ids])}")
    return lines


def _telling_parts(tileset: TileSet, stacks: Stacks, role: str) -> list[str]:
    """The tiles of its stacks that are in no plain floor on the same layer, the commonest first."""
    placed = [(tile.role, one) for tile, stack in zip(tileset.tiles, stacks.stacks, strict=True) for one in stack]
    in_floors = {one for its_role, one in placed if its_role == "floor"}
    parts = [stacks.parts[one.part] for its_role, one in placed if its_role == role and one not in in_floors]
    return [name for name, _ in Counter(part.names[0] for part in parts if part.names).most_common()]
