"""An evaluation as a picture: what the figures cannot say."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sheets import BACKGROUND, sheet
from tileloom_models.evaluation.layered import LayeredEvaluation
from tileloom_models.evaluation.result import Evaluation

LONGEST_SIDE = 40  # of larger maps, the top left corner is shown
CELLS_ACROSS = 128
MARGIN, GAP = 190, 48  # pixels
INK = "#e8e8f0"


def contact_sheet(evaluation: Evaluation | LayeredEvaluation) -> Image.Image:
    """A row of each kind of map; then the drawn maps that come nearest to being copies, above their originals."""
    groups = [{column.replace("_", " "): grids for column, grids in evaluation.samples.items() if grids}]
    if isinstance(evaluation, Evaluation) and (matches := evaluation.matches):
        pieces, originals = [match.piece for match in matches], [match.original for match in matches]
        groups.append({"nearest to copies": pieces, "their originals": originals})
    blocks = [_block(rows, evaluation.tileset) for rows in groups]
    size = MARGIN + max(block.width for block in blocks), sum(block.height + GAP for block in blocks) - GAP
    picture, top = Image.new("RGB", size, BACKGROUND), 0
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(20)
    for block, rows in zip(blocks, groups, strict=True):
        picture.paste(block, (MARGIN, top))
        for index, caption in enumerate(rows):
            pen.text((MARGIN - 14, top + 16 + index * block.height / len(rows)), caption, INK, font, anchor="rt")
        top += block.height + GAP
    return picture


def _block(rows: dict[str, list[Grid]], tileset: TileSet) -> Image.Image:
    widest = min(LONGEST_SIDE, max(grid.shape[1] for grids in rows.values() for grid in grids))
    columns = min(CELLS_ACROSS // (widest + 1), max(map(len, rows.values())))
    cells = []
    for grids in rows.values():
        cells += [grid[:LONGEST_SIDE, :LONGEST_SIDE] for grid in grids[:columns]]
        cells += [np.full((1, 1), UNDRAWN)] * (columns - len(grids))
    return sheet(cells, tileset, columns)
