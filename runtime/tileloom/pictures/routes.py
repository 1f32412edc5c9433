"""The routes of a map's paths, drawn over its picture."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

COLOURS = ("#ffe14d", "#4de1ff", "#ff7ad9", "#ffffff")
OUTLINE, START, GOAL = "#101018", "#38d060", "#ff4040"


def draw_routes(picture: Image.Image, lines: Sequence[Sequence[tuple[float, float]]], side: int) -> None:
    """Each line, in pixels, runs from a green dot to a red one. `side` is a cell's."""
    pen, width = ImageDraw.Draw(picture), max(1, side // 6)
    for index, points in enumerate(lines):
        pen.line(points, OUTLINE, width + 2, joint="curve")
        pen.line(points, COLOURS[index % len(COLOURS)], width, joint="curve")
        for (x, y), colour in (points[0], START), (points[-1], GOAL):
            pen.ellipse((x - 2 * width, y - 2 * width, x + 2 * width, y + 2 * width), colour, OUTLINE)
