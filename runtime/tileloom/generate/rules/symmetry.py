"""Exact symmetry: a cell and its mirror images have the same choices."""

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import Array
from tileloom.maps.symmetry import flips_needed, images


class Symmetry(Rule):
    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return canvas.request.symmetry not in (None, "none")

    def start(self, canvas: Canvas) -> None:
        self.form = str(canvas.request.symmetry)
        self.name = f"the symmetry ({self.form})"
        if missing := flips_needed(self.form) - set(canvas.tileset.flips):
            flips = " or ".join(sorted(missing))
            raise RuleError(f"{self.name} cannot be met: this model's tiles may not be flipped {flips}")
        self.mirrors = [canvas.framed(image, 0).tolist() for image in images(canvas.cells, self.form)[1:]]
        cells = canvas.cells.ravel().tolist()
        canvas.require([(cell, canvas.choices[mirror[cell]]) for mirror in self.mirrors for cell in cells], self.name)

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        for mirror in self.mirrors:
            canvas.limit(mirror[cell], new, self)
        return True

    def blame(self, canvas: Canvas, masked: Array, repair: int, rng: np.random.Generator) -> Array:
        return np.logical_or.reduce(images(masked, self.form))
