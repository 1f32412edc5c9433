"""A layered map that is open in an editor, read from the snapshot that the editor's plugin has written."""

from abc import ABC, abstractmethod
from typing import Any

from tileloom.formats.layered import LayeredMap, Layers
from tileloom.maps import Array


class OpenMap(ABC):
    """Each editor's is made from the snapshot's path, the editor's current layer, and the layers that the model reads.

    Cells are arrays [n, 2] of x and y.
    """

    layered: LayeredMap  # as the command line reads it
    is_bounded = False  # a bounded map grows only when it is extended, and not to hold a selection

    @abstractmethod
    def to_grid(self, cells: Array) -> Array:
        """From the editor's cells to those of `layered`, which they may lie outside."""

    @abstractmethod
    def to_editor(self, cells: Array) -> Array: ...

    @abstractmethod
    def grow(self, left: int, top: int, right: int, bottom: int) -> None:
        """Replace `layered` by one with so many empty cells at each side. A shallow copy must stay as it was."""

    @abstractmethod
    def edits(self, content: Layers, drawn: Array) -> dict[str, Any]:
        """What the plugin must do for the open map to be what `LayeredMap.rewritten` would write."""

    def tile_name(self, brush: str) -> str:
        """What a rule calls the tile that the plugin has spelled so."""
        return brush
