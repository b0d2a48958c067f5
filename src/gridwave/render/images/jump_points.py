"""Draws the few cells that jump point search expands as discs, since a lone cell may be too small to see."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridwave.grid.cells import CellArray, cells_of
from gridwave.render.images.canvas import Canvas, lay
from gridwave.render.model import colours
from gridwave.render.scene import ends_of

_MOST_DISCS, _FEW_DISCS = 5000, 2000
_PLAIN_CELL = 12  # pixels across, and so large enough to need no disc


def draw_jump_points(
    canvas: Canvas, image: Image.Image, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None
) -> None:
    blocks, radius = _discs(canvas)
    if not len(blocks):
        return
    blocks, sheet, fine = blocks if shown is None else blocks[shown[tuple(blocks.T)]], canvas.sheet(), canvas.fine
    pen = ImageDraw.Draw(sheet)
    for centre, colour in zip(canvas.block_centres(blocks), cell_colours[tuple(blocks.T)].tolist(), strict=True):
        pen.circle(tuple(centre * fine), radius * fine, tuple(colour), colours.WALL, fine)
    lay(image, sheet.reduce(fine))


def turns_by_pixel(canvas: Canvas) -> NDArray[np.int32]:
    """The expansion at which each pixel takes its colour, or -1."""
    turns = canvas.overview.turns
    assert turns is not None
    pixels = Image.fromarray(np.append(turns, np.int32(-1))[canvas.cell_at])
    (blocks, radius), pen = _discs(canvas), ImageDraw.Draw(pixels)
    for centre, turn in zip(canvas.block_centres(blocks), turns[tuple(blocks.T)].tolist(), strict=True):
        pen.circle(tuple(centre), radius + 1, turn)
    return np.asarray(pixels, np.int32)


def _discs(canvas: Canvas) -> tuple[CellArray, float]:
    """The jump points' blocks and their radius, without the route's ends. The earliest is last, to lie on top."""
    search, turns, none = canvas.scene.search, canvas.overview.turns, np.empty((0, 2), np.int64)
    if search is None or turns is None or search.method != "jps" or canvas.scale >= _PLAIN_CELL:
        return none, 0
    has_disc = turns > 0
    has_disc[tuple(canvas.overview.blocks.of(np.vstack(ends_of(search))).T)] = False
    if (count := has_disc.sum()) > _MOST_DISCS:
        return none, 0
    radius = max(
        0.71 * canvas.scale, max(4, canvas.width / 170) if count <= _FEW_DISCS else 2.2
    )  # which covers the cell
    return cells_of(has_disc)[np.argsort(-turns[has_disc])], radius
