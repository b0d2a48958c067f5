"""Draws fences and links with a pen. Points are x + yj, in pixels."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL.ImageDraw import ImageDraw

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.moves import stagger
from gridwave.render.model import colours
from gridwave.render.model.fences import BOTH, ENTERING, each_fence_once
from gridwave.render.model.links import MOST_ARCS, Arcs, curve

Locate: TypeAlias = Callable[[CellArray], NDArray[np.complex128]]  # the centres of cells


def draw_fences(pen: ImageDraw, grid: Grid, locate: Locate, cell: int, width: int) -> None:
    """A one-way fence has its own colour, and an arrowhead that points the way through."""
    is_hex = any(stagger(grid.moves))
    for side, stops in each_fence_once(grid, seams_twice=True):
        cells = cells_of(stops > 0)
        centres = locate(cells)
        outward = locate(cells + side) - centres
        middles = centres + outward / 2
        halves = outward * 0.5j / math.sqrt(3) if is_hex else (locate(cells + side[::-1]) - centres) / 2
        halves *= 1 + (0.5 if is_hex else 1) * (width - 1) / 2 / np.abs(halves)  # so that corners close
        for middle, half, way, kind in zip(
            middles.tolist(), halves.tolist(), outward.tolist(), stops[stops > 0].tolist(), strict=True
        ):
            pen.line(_xy([middle - half, middle + half]), colours.WALL if kind == BOTH else colours.ONE_WAY, width)
            if kind != BOTH and cell >= 4 * width:
                way *= cell / abs(way) * (1 if kind == ENTERING else -1)
                _arrowhead(pen, middle + 0.24 * way, way, 0.26 * cell, colours.ONE_WAY, rim=width // 5)


def draw_links(pen: ImageDraw, arcs: Arcs, locate: Locate, cell: int, pixel: int) -> None:
    """A ring at each end, and an arc of the same colour between them, with an arrowhead if it is one-way."""
    count = len(arcs.tails)
    is_few = count <= 40
    radius = max(0.4 * cell, (6 if is_few else 3 if count <= MOST_ARCS else 1.5) * pixel)
    width = 2 * pixel if is_few else pixel
    inks = [colours.LINKS[at % len(colours.LINKS)] for at in range(count)]
    ends = list(zip(locate(arcs.tails).tolist(), locate(arcs.heads).tolist(), inks, strict=True))
    for (tail, head, ink), is_one_way in zip(ends if count <= MOST_ARCS else [], arcs.is_one_way, strict=False):
        points = curve(tail, head, int(abs(head - tail) / pixel / 2) + 16)
        points = points[(abs(points - tail) >= radius) & (abs(points - head) >= radius)]
        if len(points) > 1:
            if is_few:
                pen.line(_xy(points), (*colours.PAPER, 200), width + 2 * pixel)
            pen.line(_xy(points), (*ink, 255 if is_few else 150), width)
            if is_one_way:
                _arrowhead(pen, points[-1], points[-1] - points[-2], 6 * width, ink)
    for tail, head, ink in ends:
        for end in (tail, head):
            pen.circle((end.real, end.imag), radius, None, ink, max(pixel, round(radius / 5)))


def draw_hop(pen: ImageDraw, tail: complex, head: complex, width: int) -> None:
    """A route's step along a link: a dotted arc."""
    for point in curve(tail, head, int(abs(head - tail) / (2 * width)) + 3).tolist():
        pen.circle((point.real, point.imag), 0.75 * width, colours.ROUTE, colours.PAPER, max(1, width // 6))


def _arrowhead(pen: ImageDraw, tip: complex, way: complex, size: float, ink: colours.Colour, rim: int = 0) -> None:
    back = -way / abs(way) * size
    pen.polygon(_xy([tip, tip + back * (1 + 0.55j), tip + back * (1 - 0.55j)]), ink, colours.WALL, rim)


def _xy(points: Any) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]
