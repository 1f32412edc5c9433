"""Tileloom learns a game's tile maps and draws new ones, with rules that always hold."""

from importlib import import_module
from typing import TYPE_CHECKING

from tileloom.errors import TileloomError

if TYPE_CHECKING:
    from tileloom.generate.generator import Generator
    from tileloom.generate.request import Request
    from tileloom.generate.result import Map
    from tileloom.maps.tileset import Tile, TileSet
    from tileloom.play.world import WorldModel

__version__ = "0.1.0"
__all__ = ["Generator", "Map", "Request", "Tile", "TileSet", "TileloomError", "WorldModel"]

_HOMES = {
    "Generator": "generate.generator",
    "Request": "generate.request",
    "Map": "generate.result",
    "Tile": "maps.tileset",
    "TileSet": "maps.tileset",
    "WorldModel": "play.world",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `tileloom --help` waits for neither numpy nor onnxruntime."""
    if name not in _HOMES:
        raise AttributeError(f"module 'tileloom' has no attribute {name!r}")
    return getattr(import_module(f"tileloom.{_HOMES[name]}"), name)
