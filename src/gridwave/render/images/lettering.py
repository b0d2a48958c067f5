"""Writes numbers, letters and arrows in a canvas's cells."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridwave.grid.cells import Cell, listed
from gridwave.grid.grid import data_of
from gridwave.render.images.canvas import Canvas, font_of
from gridwave.render.model import colours
from gridwave.render.scene import Scene, ends_of, number


def write_cells(
    canvas: Canvas, image: Image.Image, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None
) -> None:
    """Each cell's arrow, number or letter, where there is room."""
    field, turns, pen = canvas.scene.field, canvas.overview.turns, ImageDraw.Draw(image)
    flow = field.flow if field is not None and canvas.scene.part == "flow" else None
    if canvas.overview.is_projection:
        return  # the cells behind one square each have their own
    if flow is None and not canvas.has_numbers:
        return
    # Where cells are too small for an arrow each, every few get one.
    every = 1 if canvas.scale >= 10 else math.ceil(20 / canvas.scale)
    blocks = np.stack(np.divmod(np.unique(canvas.cell_at[canvas.cell_at >= 0]), canvas.overview.shape[1]), axis=1)
    blocks = blocks[(blocks % canvas.overview.blocks.panel_shape % every == every // 2).all(axis=1)]
    cells = listed(canvas.overview.blocks.first_cells(blocks))
    for block, cell, centre in zip(listed(blocks), cells, canvas.block_centres(blocks), strict=True):
        back, is_shown = tuple(cell_colours[block].tolist()), shown is None or shown[block]
        if flow is not None and field is not None:
            if field.reached[cell] and is_shown:
                _arrow(canvas, pen, centre, every * canvas.scale, block, flow[cell], colours.ink_on(back))
            continue
        value, letter = _value(canvas.scene, cell) if is_shown else None, _letter(canvas.scene, cell)
        if turns is not None and is_shown and turns[block] > 0 and not letter.isalpha():  # keys and doors stay
            value = turns[block]
        if text := letter if value is None else number(value):
            font = font_of(round(canvas.scale * min(0.4, 1.45 / len(text))))
            pen.text(tuple(centre), text, colours.ink_on(back), font, "mm", stroke_width=2, stroke_fill=back)


def _value(scene: Scene, cell: Cell) -> Any:
    if scene.regions is not None:
        return scene.regions.labels[cell] or None
    if scene.field is None or not scene.field.reached[cell]:
        return None
    return scene.numbers[cell]


def _letter(scene: Scene, cell: Cell) -> str:
    tiles, search = data_of(scene.grid).tiles, scene.search
    is_end = search is not None and any((ends == cell).all(axis=1).any() for ends in ends_of(search))
    tile = chr(tiles.values.item(cell)) if tiles and tiles.characters and scene.grid.passable[cell] else ""
    return tile.strip(". ") if tile.isascii() and tile.isprintable() and not is_end else ""


def _arrow(
    canvas: Canvas, pen: ImageDraw.ImageDraw, centre: Any, size: int, block: Cell, move: Any, ink: colours.Colour
) -> None:
    """A move to a later layer has a plus sign, and one to an earlier layer a minus."""
    if not move.any():
        pen.circle(tuple(centre), size / 6, ink)
        return
    if len(move) == 2:
        way = complex(*(canvas.block_centres(np.array([block]) + move)[0] - centre))
    else:
        way = complex(*(move * canvas.scene.proportions)[:0:-1])
    if len(move) == 3 and move[0]:
        beside, arm = complex(*centre) + (way and 0.33j * size * way / abs(way)), size * (0.1 if way else 0.2)
        for half in (arm, arm * 1j) if move[0] > 0 else (arm,):
            pen.line([(end.real, end.imag) for end in (beside - half, beside + half)], ink, max(1, size // 14))
    if not way:
        return
    outline = [0.3, -0.05 + 0.2j, 0.05j, -0.3 + 0.05j, -0.3 - 0.05j, -0.05j, -0.05 - 0.2j]
    points = [complex(*centre) + point * way / abs(way) * size for point in outline]
    pen.polygon([(point.real, point.imag) for point in points], ink)
