"""Draws points, and the pins and names of a grid's marks, on a canvas."""

import functools

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import cells_of
from gridwave.render.images.canvas import Canvas
from gridwave.render.model import colours

_MOST_NAMES = 500  # to try for room
_NAME_SIZE, _PADDING = 13, 3


def pin_sheet(canvas: Canvas) -> Image.Image | None:
    """A clear sheet with the points and the marks on it, or None if there are none."""
    overview, fine = canvas.overview, canvas.fine
    if overview.points is None and not overview.marks:
        return None
    sheet = canvas.sheet()
    pen = ImageDraw.Draw(sheet)
    pins = canvas.centres(
        np.array([mark.pin for mark in overview.marks], np.int64).reshape(-1, len(overview.blocks.cells))
    )
    for centre in pins * fine:
        pen.circle(tuple(centre), 4 * fine, colours.MARK, colours.PAPER, fine)
    if overview.points is not None and not overview.has_crowded_points:
        blocks = cells_of(overview.points)
        radius = fine * max(0.36 * canvas.scale, 8 if len(blocks) <= 200 else 4)
        for x, y in canvas.block_centres(blocks) * fine:
            corners = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
            pen.polygon(corners, colours.POINT)
            pen.line([*corners, *corners[:2]], colours.WALL, max(fine, round(radius / 6)), "curve")
    sheet = sheet.reduce(fine)
    _write_names(sheet, [mark.label for mark in overview.marks[:_MOST_NAMES]], pins.tolist(), canvas.scale)
    return sheet


def _write_names(sheet: Image.Image, names: list[str], pins: list[list[float]], scale: int) -> None:
    """Each name goes on a side of its pin where it covers no pin and no other name, or else is left out."""
    pen, gap, height = ImageDraw.Draw(sheet), max(9, 0.4 * scale), _NAME_SIZE + 2 * _PADDING
    taken = np.array([(x - 4, y - 4, x + 4, y + 4) for x, y in pins])
    for name, (x, y) in zip(names, pins, strict=False):
        font = _font(name.isascii())
        width = font.getlength(name) + 2 * _PADDING
        middle = min(max(x - width / 2, 0), sheet.width - width)
        beside = [(x + gap, y - height / 2), (x - gap - width, y - height / 2)]
        for left, top in [(middle, y - gap - height), (middle, y + gap), *beside]:
            box = left, top, left + width, top + height
            is_inside = min(left, top) >= 0 and box[2] <= sheet.width and box[3] <= sheet.height
            if is_inside and not ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1).any():
                pen.rounded_rectangle(box, 4, colours.MARK)
                pen.text((left + width / 2, top + height / 2), name, colours.PAPER, font, "mm")
                taken = np.vstack([taken, box])
                break


@functools.cache
def _font(is_ascii: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has little beyond ASCII, so other names take one of the system's if there is one."""
    for name in () if is_ascii else ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf"):
        try:
            return ImageFont.truetype(name, _NAME_SIZE)
        except OSError:
            continue
    return ImageFont.load_default(_NAME_SIZE)
