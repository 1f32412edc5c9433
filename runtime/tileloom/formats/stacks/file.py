"""A layered map as the file of a `Source`."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from tileloom.formats.contents import MapFile
from tileloom.formats.layered import LayeredMap
from tileloom.maps import Grid
from tileloom.maps.palette import Painted
from tileloom.maps.stacks import Redrawn
from tileloom.maps.tileset import TileSet


@dataclass
class LayeredFile(MapFile):
    """The values of its one map are ids in `tileset`."""

    layered: LayeredMap = field(kw_only=True)
    tileset: TileSet = field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        self.suffixes = self.layered.suffixes

    def for_maps_like_it(self, tileset: TileSet) -> TileSet:
        """The tile set, with new maps set up as this one is, unless they would then have no collision."""
        if not (tileset.stacks and self.layered.collision):
            return tileset
        project = replace(tileset.stacks.project, blank=self.layered.blank())
        return replace(tileset, stacks=replace(tileset.stacks, project=project))

    def redrawn(self, new: Grid | Painted | Redrawn, tileset: TileSet, target: Path) -> dict[Path, bytes]:
        """The files of a copy at `target`. Of the two tile sets, one extends the other."""
        from tileloom.formats.stacks.redrawing import redrawn_files

        fuller = tileset if len(tileset) > len(self.tileset) else self.tileset
        new = new.tiles if isinstance(new, Painted) else new
        return redrawn_files(self.layered, self.maps[0].values, new, fuller, target)
