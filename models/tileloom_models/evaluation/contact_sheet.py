"""An evaluation as a picture: what the figures cannot say."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tileloom.maps import UNDRAWN
from tileloom.maps.pictures import BACKGROUND, sheet
from tileloom_models.evaluation.result import Evaluation

LONGEST_SIDE = 40  # of larger maps, the top left corner is shown
CELLS_ACROSS = 112
MARGIN = 190
INK = "#e8e8f0"


def contact_sheet(evaluation: Evaluation) -> Image.Image:
    """A row of each kind of map; then the drawn maps that come nearest to being copies, above their originals."""
    rows = {column.replace("_", " "): grids for column, grids in evaluation.samples.items() if grids}
    if evaluation.matches:
        rows["nearest to copies"] = [match.piece for match in evaluation.matches]
        rows["their originals"] = [match.original for match in evaluation.matches]
    widest = min(LONGEST_SIDE, max(grid.shape[1] for grids in rows.values() for grid in grids))
    columns = min(CELLS_ACROSS // (widest + 1) + 1, max(map(len, rows.values())))
    cells = []
    for grids in rows.values():
        chosen = grids[:columns]
        cells += [grid[:LONGEST_SIDE, :LONGEST_SIDE] for grid in chosen]
        cells += [np.full((1, 1), UNDRAWN)] * (columns - len(chosen))
    maps = sheet(cells, evaluation.tileset, columns)

    picture = Image.new("RGB", (maps.width + MARGIN, maps.height), BACKGROUND)
    picture.paste(maps, (MARGIN, 0))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(20)
    for index, caption in enumerate(rows):
        pen.text((MARGIN - 14, (index + 0.5) * maps.height / len(rows)), caption, INK, font, anchor="rm")
    return picture
