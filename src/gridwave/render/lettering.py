"""Writes numbers, letters and arrows in a canvas's cells."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.grid import data_of
from gridwave.render import colours
from gridwave.render.canvas import Canvas
from gridwave.render.scene import number
from gridwave.search.dtypes import reached_in

_font = functools.cache(ImageFont.load_default)


def write_cells(
    canvas: Canvas, image: Image.Image, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None
) -> None:
    """Each cell's arrow, number or letter, where there is room."""
    field, pen = canvas.scene.field, ImageDraw.Draw(image)
    flow = field.flow if field is not None and canvas.scene.part == "flow" else None
    if flow is None and not canvas.has_numbers:
        return
    # Where cells are too small for an arrow each, every few get one.
    every = 1 if canvas.scale >= 10 else math.ceil(20 / canvas.scale)
    cells = np.stack(np.divmod(np.unique(canvas.cell_at[canvas.cell_at >= 0]), canvas.layers.shape[1]), axis=1)
    cells = cells[(cells % every == every // 2).all(axis=1)]
    for (row, col), centre in zip(cells.tolist(), canvas.centres(cells * canvas.layers.factor), strict=True):
        back = tuple(cell_colours[row, col].tolist())
        if flow is not None and field is not None:
            cell = row * canvas.layers.factor, col * canvas.layers.factor
            if reached_in(field.distance[cell]) and (shown is None or shown[row, col]):
                _arrow(canvas, pen, centre, every * canvas.scale, cell, flow[cell], colours.ink_on(back))
        elif text := _letter(canvas, row, col) if (value := _value(canvas, row, col, shown)) is None else number(value):
            font = _font(round(canvas.scale * min(0.4, 1.45 / len(text))))
            pen.text(tuple(centre), text, colours.ink_on(back), font, "mm", stroke_width=2, stroke_fill=back)


def _value(canvas: Canvas, row: int, col: int, shown: NDArray[np.bool_] | None) -> Any:
    layers, field = canvas.layers, canvas.scene.field
    if shown is not None and not shown[row, col]:
        return None
    if layers.labels is not None:
        return layers.labels[row, col] or None
    if field is None or not field.reached[row, col]:
        return None
    return getattr(field, "nearest" if canvas.scene.part == "nearest" else "distance")[row, col]


def _letter(canvas: Canvas, row: int, col: int) -> str:
    tiles, path = data_of(canvas.scene.grid).tiles, canvas.scene.path
    is_end = path is not None and (row, col) in (path[0], path[-1])
    tile = str(tiles.at(row, col)) if tiles and tiles.characters and canvas.layers.open[row, col] else ""
    return tile.strip(". ") if tile.isascii() and tile.isprintable() and not is_end else ""


def _arrow(
    canvas: Canvas, pen: ImageDraw.ImageDraw, centre: Any, size: int, cell: Any, move: Any, ink: colours.Colour
) -> None:
    if not move.any():
        pen.circle(tuple(centre), size / 6, ink)
        return
    way = complex(*(canvas.centres(np.array([cell]) + move.astype(int) * canvas.layers.factor)[0] - centre))
    outline = [0.3, -0.05 + 0.2j, 0.05j, -0.3 + 0.05j, -0.3 - 0.05j, -0.05j, -0.05 - 0.2j]
    points = [complex(*centre) + point * way / abs(way) * size for point in outline]
    pen.polygon([(point.real, point.imag) for point in points], ink)
