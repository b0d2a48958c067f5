"""Draws routes and their ends on a canvas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridwave.grid.cells import CellArray
from gridwave.grid.moves import wrapped_steps
from gridwave.render import colours, strokes
from gridwave.render.canvas import Canvas
from gridwave.render.corridors import bold_width
from gridwave.render.traffic import Traffic


def draw_route(canvas: Canvas, image: Image.Image, route: CellArray | None, ends: CellArray | None) -> None:
    """The sources, and a route or the last part of it, with a ring at its start and a dot at its end."""
    field, fine = canvas.scene.field, canvas.fine
    skipped = 0 if route is None or ends is None else len(ends) - len(route)
    hops = [] if route is None else [step - skipped for step in canvas.scene.hops if step >= skipped]
    sheet = canvas.sheet()
    pen, thickness = ImageDraw.Draw(sheet), _thickness(canvas)

    def spot(centre: Any, radius: float, fill: colours.Colour, rim: colours.Colour) -> None:
        pen.circle(tuple(centre * fine), radius, fill, rim, max(fine, round(radius / 3)))

    if field is not None and len(field.sources) <= 200 and not canvas.has_numbers:
        for centre in canvas.centres(field.sources):
            spot(centre, 1.7 * thickness, colours.WALL, colours.PAPER)
    for step in hops:
        assert route is not None
        tail, head = (complex(*centre) for centre in canvas.centres(route[step : step + 2]) * fine)
        strokes.draw_hop(pen, tail, head, thickness)
    for colour, width in ((colours.PAPER, thickness + 2 * fine), (colours.ROUTE, thickness)):
        for stretch in [] if route is None else _stretches(canvas, route, hops):
            pen.line((stretch * fine).ravel().tolist(), colour, width, "curve" if len(stretch) < 5000 else None)
    if route is not None and canvas.scene.waypoints is not None:
        for centre in canvas.centres(route):
            spot(centre, 1.4 * thickness, colours.PAPER, colours.WALL)
    if ends is not None:
        radius = max(2.2 * thickness, 0.3 * canvas.scale * fine)
        spot(canvas.centres(ends)[0], radius, colours.PAPER, colours.ROUTE)
        spot(canvas.centres(ends)[-1], radius, colours.ROUTE, colours.PAPER)
    sheet = sheet.reduce(fine)
    image.paste(sheet, mask=sheet)


def _stretches(canvas: Canvas, route: CellArray, hops: list[int]) -> list[NDArray[np.float64]]:
    """The route's corners, split wherever it takes a link or goes around a wrapped edge."""
    grid = canvas.scene.grid
    breaks = wrapped_steps(grid.moves, grid.shape, route)
    breaks[hops] = True
    stretches = []
    for points in np.split(canvas.centres(route), np.flatnonzero(breaks) + 1):
        turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > 1e-6
        stretches.append(np.vstack([points[:1], points[1:-1][turns], points[-1:]]))
    return stretches


def traffic_sheet(canvas: Canvas, traffic: Traffic) -> Image.Image:
    """A clear sheet with many routes on it, each with a ring at its start and a dot at its end."""
    sheet, fine, thickness = canvas.sheet(), canvas.fine, _thickness(canvas)
    pen, is_few = ImageDraw.Draw(sheet), traffic.busiest is None

    def locate(blocks: NDArray[np.int64]) -> NDArray[np.float64]:
        return canvas.centres(blocks.reshape(-1, 2) * canvas.layers.factor).reshape(-1, 4) * fine

    for is_casing in (True, False) if is_few else (False,):
        for lines in traffic.lines:
            ink, width = colours.PAPER if is_casing else lines.colour, round(lines.weight * thickness)
            width += 2 * fine * is_casing
            for step in (locate(lines.steps) + lines.lane * thickness).tolist():
                pen.line(step, ink, width)
                for end in (step[:2], step[2:]) if width > 4 else ():
                    pen.circle(end, (width - 1) / 2, ink)
    for x, y, to_x, to_y in locate(traffic.hops).tolist():
        strokes.draw_hop(pen, complex(x, y), complex(to_x, to_y), thickness // 2)
    radius = max(2 * thickness, 0.3 * canvas.scale * fine) if is_few else fine * min(6, max(2, 0.22 * canvas.scale))
    for at, ends in enumerate(locate(traffic.ends[:, 1:]).tolist()):
        ink, rim = traffic.lines[at].colour if is_few else colours.WALL, max(fine, round(radius / 3))
        pen.circle(ends[:2], radius, colours.PAPER, ink, rim)
        pen.circle(ends[2:], radius, ink, colours.PAPER if is_few else ink, rim)
    return sheet.reduce(fine)


def _thickness(canvas: Canvas) -> int:
    bold = min(8, round(bold_width(canvas.scene) * canvas.scale / canvas.layers.factor))
    return canvas.fine * max(3, bold, min(7, canvas.scale // 4), canvas.width // 400)
