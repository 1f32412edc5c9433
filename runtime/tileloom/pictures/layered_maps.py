"""Maps of stacks, drawn as their editor draws them: layer by layer, and each layer from the back to the front."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from tileloom.maps import UNDRAWN, Cell, Grid
from tileloom.maps.stacks import NO_PICTURE, Picture, Stacks
from tileloom.pictures.stack_art import stand_in_colour


class Sprite(NamedTuple):
    image: Image.Image  # RGBA
    left: int
    top: int


class MapPainter:
    """`scale` is at most 1. Only the art that a map uses is made ready."""

    def __init__(self, stacks: Stacks, scale: float = 1) -> None:
        self.stacks, self.isometric = stacks, stacks.project.isometric
        self.cell_width, self.cell_height = (max(1, int(side * scale)) for side in stacks.project.cell_size)
        self._depths = {name: depth for depth, name in enumerate(stacks.project.layer_order)}
        self._sprites: dict[tuple[int, float], Sprite] = {}

    def size(self, height: int, width: int) -> tuple[int, int]:
        """The width and height in pixels of a map with so many cells."""
        if self.isometric:
            return (width + height) * self.cell_width // 2, (width + height) * self.cell_height // 2
        return width * self.cell_width, height * self.cell_height

    def middle_of(self, cell: Cell, height: int) -> tuple[float, float]:
        """In pixels, in a map that is `height` cells high."""
        x, y = cell
        if self.isometric:
            return (x - y + height) * self.cell_width / 2, (x + y + 1) * self.cell_height / 2
        return (x + 0.5) * self.cell_width, (y + 0.5) * self.cell_height

    def picture(self, grid: Grid, background: tuple[int, int, int]) -> Image.Image:
        y, x = np.nonzero(grid != UNDRAWN)
        if self.isometric:
            order = np.lexsort((x, x + y))
            y, x = y[order], x[order]
            left, top = (x - y + len(grid) - 1) * self.cell_width // 2, (x + y) * self.cell_height // 2
        else:
            left, top = x * self.cell_width, y * self.cell_height

        cells = grid[y, x].tolist()
        sprites_of = {stack: self._sprites_of(stack) for stack in set(cells)}
        layers: dict[int, list[tuple[Sprite, int, int]]] = {}
        for stack, cell_left, cell_top in zip(cells, left.tolist(), top.tolist(), strict=True):
            for depth, sprite in sprites_of[stack]:
                layers.setdefault(depth, []).append((sprite, cell_left, cell_top))

        picture = Image.new("RGB", self.size(*grid.shape), background)
        for depth in sorted(layers):
            for sprite, cell_left, cell_top in layers[depth]:
                picture.paste(sprite.image, (cell_left + sprite.left, cell_top + sprite.top), sprite.image)
        return picture

    def _sprites_of(self, stack: int) -> list[tuple[int, Sprite]]:
        """From the bottom up, each with the depth of its layer. Tiles with no art show only where nothing else does."""
        stacks = self.stacks
        form = [(placed, stacks.parts[placed.part].picture) for placed in stacks.stacks[stack] if placed.visible]
        form = [(placed, picture) for placed, picture in form if picture != NO_PICTURE]
        with_art = [(placed, picture) for placed, picture in form if stacks.pictures[picture].pixels.size]
        sprites, depth = [], 0
        for placed, picture in with_art or form[-1:]:
            # Maps may order their layers differently, and a stack's own order must hold.
            depth = max(depth, self._depths.get(placed.layer.casefold(), 0))
            key = picture, placed.opacity
            if key not in self._sprites:
                self._sprites[key] = self._sprite(stacks.pictures[picture], placed.opacity)
            sprites.append((depth, self._sprites[key]))
        return sprites

    def _sprite(self, picture: Picture, opacity: float) -> Sprite:
        if not picture.pixels.size:
            return Sprite(self._plain_cell(stand_in_colour(picture)), 0, 0)
        image = Image.fromarray((picture.pixels * (1, 1, 1, opacity)).round().astype(np.uint8))
        scale = np.divide((self.cell_width, self.cell_height), self.stacks.project.cell_size)
        width, height = np.maximum(1, np.round(scale * image.size)).astype(int).tolist()
        left, top = np.round(scale * picture.corner).astype(int).tolist()
        return Sprite(image.resize((width, height), Image.Resampling.BOX), left, top)

    def _plain_cell(self, colour: tuple[int, int, int]) -> Image.Image:
        width, height = self.cell_width, self.cell_height
        if not self.isometric:
            return Image.new("RGBA", (width, height), colour)
        image = Image.new("RGBA", (width, height))
        corners = [(width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)]
        ImageDraw.Draw(image).polygon(corners, colour)
        return image
