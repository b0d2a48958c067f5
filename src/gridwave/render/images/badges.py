"""Draws keys as discs, doors as squares of their key's colour, and broken walls as crosses."""

from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.render.images.canvas import Canvas, lay
from gridwave.render.model import colours
from gridwave.render.model.overview import Overview

_FEW, _MOST = 60, 3000  # of one kind. More than a few are smaller, and more than the most would hide the map.
_FINE = 4  # a badge is drawn this much larger and then shrunk, to smooth it


class Badge(NamedTuple):
    colour: colours.Colour
    is_square: bool = True
    letter: str = ""
    has_cross: bool = False

    def image(self, radius: float) -> Image.Image:
        side = 2 * round(radius) * _FINE
        image = Image.new("RGBA", (side, side), (*colours.PAPER, 0))
        pen, corner = ImageDraw.Draw(image), side / (10 if self.is_square else 2)
        pen.rounded_rectangle((0, 0, side - 1, side - 1), corner, self.colour, colours.PAPER, side // 16)
        near, far = 0.3 * side, 0.7 * side
        for ends in ((near, near, far, far), (near, far, far, near)) if self.has_cross else ():
            pen.line(ends, colours.PAPER, side // 8)
        if self.letter and self.letter.isascii() and radius >= 5:  # Pillow's own font has little else
            font = ImageFont.load_default(side * min(0.7, 1.15 / len(self.letter)))
            pen.text((side / 2, side / 2), self.letter, colours.PAPER, font, "mm")
        return image.reduce(_FINE)


BROKEN_WALL = Badge(colours.BROKEN, has_cross=True)


def badges_in(overview: Overview) -> dict[str, Badge]:
    """One of each sort that the picture has, by its name in a legend."""
    badges: dict[str, Badge] = {}
    for lock, _ in sorted(overview.locks, key=lambda found: found[0].is_door):
        badges.setdefault("door" if lock.is_door else "key", Badge(colours.key_colour(lock.pair), lock.is_door))
    return badges | ({"broken wall": BROKEN_WALL} if len(overview.broken_walls) else {})


def draw_badges(canvas: Canvas, image: Image.Image, *, broken_walls: bool) -> None:
    if broken_walls:
        _stamp(canvas, image, BROKEN_WALL, canvas.overview.broken_walls, 0.36)
    for lock, blocks in canvas.overview.locks:
        badge = Badge(colours.key_colour(lock.pair), lock.is_door, lock.name)
        _stamp(canvas, image, badge, blocks, 0.44 if lock.is_door else 0.36)


def _stamp(canvas: Canvas, image: Image.Image, badge: Badge, blocks: CellArray, share_of_cell: float) -> None:
    if not 0 < len(blocks) <= _MOST:
        return
    stamp = badge.image(max(share_of_cell * canvas.scale, 7 if len(blocks) <= _FEW else 4))
    for x, y in (canvas.block_centres(blocks) - stamp.width / 2).round().astype(int).tolist():
        lay(image, stamp, (x, y))
