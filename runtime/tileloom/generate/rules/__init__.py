"""The rules that always hold, one a file. To add one, write a `Rule` and name it in a field of `Request`."""

import copy
from typing import TYPE_CHECKING

import numpy as np

from tileloom.maps import Array

if TYPE_CHECKING:
    from tileloom.generate.canvas import Canvas
    from tileloom.generate.result import Map


class Rule:
    """A canvas calls these. All but `applies` and `start` are optional.

    A cell is an index into `canvas.choices`, and its choices are an integer with a bit for each tile that it may take.
    """

    name: str  # in messages
    watches = True  # False spares the calls of `narrow` and `undo` after the start

    @staticmethod
    def applies(canvas: "Canvas") -> bool:
        """Whether `canvas.request`, or a default of the model, asks for this rule."""
        raise NotImplementedError

    def start(self, canvas: "Canvas") -> None:
        """Set up, and `canvas.require` what is plain from the start. Raise `canvas.clash` if no map can exist."""
        raise NotImplementedError

    def narrow(self, canvas: "Canvas", cell: int, old: int, new: int) -> bool:
        """A cell's choices have narrowed. Pass on what follows with `canvas.limit`, or refuse by returning False."""
        return True

    def undo(self, canvas: "Canvas", cell: int, old: int, new: int) -> None:
        """Take back a call of `narrow`, whatever it returned. The last is taken back first."""

    def steer(self, canvas: "Canvas", cells: Array, chances: Array, rng: np.random.Generator) -> Array:
        """Before each step: the chances [cells, tiles] to draw by. Tiles that must come first are placed here."""
        return chances

    def blame(self, canvas: "Canvas", masked: Array, repair: int, rng: np.random.Generator) -> Array:
        """After a dead end: the cells [height, width] to draw again, which are `masked` and any that this rule adds."""
        return masked

    def flaw(self, canvas: "Canvas") -> str | None:
        """Once every cell is drawn: what is wrong with the map, if only the whole of it can show that."""
        return None

    def mend(self, canvas: "Canvas", again: "Canvas", rng: np.random.Generator) -> bool:
        """After a flaw: `promise` on `again`, which is this try with nothing drawn, what would put it right.

        The cells whose tiles go against that are drawn again, with their surroundings. False starts a fresh try.
        """
        return False

    def vouch(self, canvas: "Canvas", result: "Map") -> "Map":
        """The finished map, with the proof that this rule holds. Keys may have been placed in it since `flaw`."""
        return result

    def copy(self) -> "Rule":
        """For another canvas. A rule that changes a list while drawing copies it."""
        return copy.copy(self)
