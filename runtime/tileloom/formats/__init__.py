"""Reading and writing maps. A file's extension picks its format (extensions.py).

A reader gives a `MapFile` in the file's own values (contents.py), and a `Matcher` turns those into tile ids.
"""

from tileloom.formats.matching import Matcher
from tileloom.formats.reading import open_maps
from tileloom.formats.sources import read_maps, read_source
from tileloom.formats.writing import write_maps

__all__ = ["Matcher", "open_maps", "read_maps", "read_source", "write_maps"]
