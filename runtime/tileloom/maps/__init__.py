"""Tile sets, and what can be measured on a grid of their tiles."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Grid = Array  # integer tile ids, [height, width]
Cell = tuple[int, int]  # x, y
Piece = str | int  # a tile's name, or one of its editor ids

UNDRAWN = -1  # a cell that is still to be drawn
MIN_SIDE, MAX_SIDE = 5, 512  # of a map that is drawn
Routes = tuple[tuple[Cell, ...], ...]  # for each path of a map, its cells from start to goal
Box = tuple[slice, slice]  # rows and columns
