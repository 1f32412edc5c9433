"""A layered map as the file of a `Source`."""

from dataclasses import dataclass, field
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

    def redrawn(self, new: Grid | Painted | Redrawn, tileset: TileSet, target: Path) -> dict[Path, bytes]:
        """The files of a copy at `target`. Of the two tile sets, one extends the other."""
        from tileloom.formats.stacks.redrawing import redrawn_files

        fuller = tileset if len(tileset) > len(self.tileset) else self.tileset
        new = new.tiles if isinstance(new, Painted) else new
        return redrawn_files(self.layered, self.maps[0].values, new, fuller, target)
