"""Which of a map's tiles each part of a stack is written as."""

from tileloom.formats.layered import EditorTile, LayeredMap
from tileloom.formats.stacks.moved import check_present, looks_like, twin_in
from tileloom.maps.stacks import Part, Stacks, setup_key


class Brushes:
    """`tiles` and `tilesets` start as the map's own. A tileset is added only if none of those has the art."""

    def __init__(self, found: LayeredMap, stacks: Stacks) -> None:
        self.found, self.stacks = found, stacks
        self.tiles, self.tilesets = list(found.content.tiles), list(found.content.tilesets)
        self._tile_places = {tile: place for place, tile in enumerate(self.tiles)}
        self._tileset_places = {setup_key(setup): place for place, setup in enumerate(self.tilesets)}
        self._homes: dict[int, tuple[int | None, bool]] = {}
        self._chosen: dict[int, int] = {}

    def place_of(self, part: int) -> int:
        """In `tiles`."""
        if part not in self._chosen:
            tile = self._tile_for(self.stacks.parts[part])
            self._chosen[part] = self._tile_places.setdefault(tile, len(self.tiles))
            if self._chosen[part] == len(self.tiles):
                self.tiles.append(tile)
        return self._chosen[part]

    def _tile_for(self, part: Part) -> EditorTile:
        setup = self.stacks.tilesets[part.tileset]
        if part.tileset not in self._homes:
            own = self._tileset_places.get(setup_key(setup))
            is_own = own is not None
            self._homes[part.tileset] = own if is_own else twin_in(self.found, self.stacks, part.tileset), is_own
        home, is_own = self._homes[part.tileset]
        if home is not None and (is_own or looks_like(self.found, home, self.stacks, part)):
            return EditorTile(home, part.number, part.flips)

        check_present(setup)
        self._homes[part.tileset] = len(self.tilesets), True
        self.tilesets.append(setup)
        return EditorTile(len(self.tilesets) - 1, part.number, part.flips)
