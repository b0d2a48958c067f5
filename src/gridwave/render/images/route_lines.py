"""Draws routes and their ends on a canvas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.render.images import strokes
from gridwave.render.images.canvas import Canvas
from gridwave.render.model import colours
from gridwave.render.model.lines import MOST_TAGS, Line, climbs, line_of, seam_stubs
from gridwave.render.model.many_routes import ManyRoutes
from gridwave.render.model.route_width import bold_width


def route_sheet(canvas: Canvas, length: int | None = None) -> Image.Image:
    """A clear sheet with the sources, and the route or its last `length` cells, from a ring to a dot."""
    field, whole, sheet = canvas.scene.field, canvas.overview.line, canvas.sheet()
    pen, thickness = ImageDraw.Draw(sheet), _thickness(canvas)
    if field is not None and len(field.sources) <= 200 and not canvas.has_numbers:
        _draw_spots(canvas, pen, field.sources, 1.7 * thickness, colours.WALL, colours.PAPER)
    if failure := canvas.scene.failure:
        _draw_ends(canvas, pen, failure.starts, failure.goals)
    if whole is not None:
        line = whole if length is None else whole.since(len(whole.cells) - length)
        if len(line.cells):
            _draw_line(canvas, pen, line, thickness)
        if len(line.cells) == len(whole.cells):
            _draw_waits(canvas, pen, thickness)
        _draw_ends(canvas, pen, whole.cells[:1], whole.cells[-1:])
        if len(line.cells):
            _draw_climbs(canvas, pen, line.cells, colours.ROUTE)
    return sheet.reduce(canvas.fine)


def _draw_ends(canvas: Canvas, pen: ImageDraw.ImageDraw, starts: CellArray, goals: CellArray) -> None:
    radius = max(2.2 * _thickness(canvas), 0.3 * canvas.scale * canvas.fine)
    _draw_spots(canvas, pen, starts, radius, colours.PAPER, colours.ROUTE)
    _draw_spots(canvas, pen, goals, radius, colours.ROUTE, colours.PAPER)


def _draw_line(canvas: Canvas, pen: ImageDraw.ImageDraw, line: Line, thickness: int) -> None:
    fine, waypoints = canvas.fine, canvas.scene.waypoints
    if canvas.overview.blocks.has_panels:
        _draw_shadows(canvas, pen, line)
    for step in np.flatnonzero(line.is_hop):
        tail, head = (canvas.points(line.cells[step : step + 2]) * fine).tolist()
        strokes.draw_hop(pen, tail, head, thickness)
    stubs = canvas.stubs(seam_stubs(canvas.overview.blocks, line, canvas.scene.space.moves.wrap))
    stretches = [*_stretches(canvas, line), *stubs.reshape(-1, 2, 2)]
    for colour, width in ((colours.PAPER, thickness + 2 * fine), (colours.ROUTE, thickness)):
        for stretch in stretches:
            pen.line((stretch * fine).ravel().tolist(), colour, width, "curve" if len(stretch) < 5000 else None)
    if waypoints is not None:
        numbers = (np.ravel_multi_index(tuple(cells.T), canvas.scene.grid.shape) for cells in (waypoints, line.cells))
        _draw_spots(canvas, pen, waypoints[np.isin(*numbers)], 1.4 * thickness, colours.PAPER, colours.WALL)


def _draw_waits(canvas: Canvas, pen: ImageDraw.ImageDraw, thickness: int) -> None:
    fine = canvas.fine
    radius = max(3.2 * thickness, 0.44 * canvas.scale * fine)
    for cell, *_ in canvas.scene.waits:
        pen.circle(tuple(canvas.centres(np.array([cell]))[0] * fine), radius, None, colours.ROUTE, 2 * fine)


def _draw_spots(
    canvas: Canvas, pen: ImageDraw.ImageDraw, cells: CellArray, radius: float, fill: colours.Colour, rim: colours.Colour
) -> None:
    for centre in canvas.centres(cells) * canvas.fine:
        pen.circle(tuple(centre), radius, fill, rim, max(canvas.fine, round(radius / 3)))


def _stretches(canvas: Canvas, line: Line) -> list[NDArray[np.float64]]:
    """The line's corners, split wherever it takes a link, goes around a wrapped edge or leaves a panel."""
    breaks = ~line.is_straight
    if canvas.overview.blocks.has_panels:
        breaks |= climbs(line.cells) != 0
    stretches = []
    centres = canvas.block_centres(canvas.overview.blocks.along(line.cells, line.points))
    for points in np.split(centres, np.flatnonzero(breaks) + 1):
        turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > 1e-6
        stretches.append(np.vstack([points[:1], points[1:-1][turns], points[-1:]]))
    return stretches


def _draw_shadows(canvas: Canvas, pen: ImageDraw.ImageDraw, line: Line) -> None:
    """All of the route, faintly, in each layer that it visits, so that the eye can pick it up again."""
    shadow = line.cells.copy()
    for layer in np.unique(line.cells[:, 0]):
        shadow[:, 0] = layer
        for stretch in _stretches(canvas, line._replace(cells=shadow)):
            pen.line((stretch * canvas.fine).ravel().tolist(), (*colours.ROUTE, 140), _thickness(canvas) * 2 // 5)


def _draw_climbs(canvas: Canvas, pen: ImageDraw.ImageDraw, route: CellArray, ink: colours.Colour) -> None:
    """A dot at each end of a step between panels, and where it leaves, a tag with the layer that it goes to."""
    if not canvas.overview.blocks.has_panels:
        return
    steps, fine = np.flatnonzero(climbs(route)), canvas.fine
    tails, heads = (canvas.centres(route[ends]) * fine for ends in (steps, steps + 1))
    is_inner = np.isin(np.r_[steps, steps + 1], (0, len(route) - 1), invert=True)
    for centre in np.vstack([tails, heads])[is_inner]:
        pen.circle(tuple(centre), 1.2 * _thickness(canvas), ink, colours.PAPER, fine)
    if len(steps) > MOST_TAGS:
        return
    font, half = ImageFont.load_default(12 * fine), np.array([18, 8]) * fine
    # A tag goes on the side that the route doesn't come from.
    is_from_above = route[(steps - 1).clip(0), 1] < route[steps, 1]
    tails[:, 1] += np.where(is_from_above, 1, -1) * max(0.5 * canvas.scale, 13) * fine
    for centre, layer in zip(tails, route[steps + 1, 0].tolist(), strict=True):
        middle = np.clip(centre, half, np.array([canvas.width, canvas.height]) * fine - half)
        pen.rounded_rectangle((*(middle - half), *(middle + half)), 5 * fine, ink, colours.PAPER, fine)
        pen.text(tuple(middle), f"to {layer}", colours.PAPER, font, "mm")


def many_routes_sheet(canvas: Canvas, routes: ManyRoutes) -> Image.Image:
    """A clear sheet with many routes on it, each with a ring at its start and a dot at its end."""
    sheet, fine, thickness = canvas.sheet(), canvas.fine, _thickness(canvas)
    pen, is_few = ImageDraw.Draw(sheet), routes.busiest is None

    def locate(blocks: NDArray[Any]) -> NDArray[np.float64]:
        return canvas.block_centres(blocks.reshape(-1, 2)).reshape(-1, 4) * fine

    for is_casing in (True, False):  # a white edge parts a line from ground of any colour
        for lines in routes.lines:
            ink, width = colours.PAPER if is_casing else lines.colour, round(lines.weight * thickness)
            width += 2 * fine * is_casing
            steps = np.vstack([locate(lines.steps), canvas.stubs(lines.stubs) * fine])
            for step in (steps + lines.lane * thickness).tolist():
                pen.line(step, ink, width)
                for end in (step[:2], step[2:]) if width > 4 else ():
                    pen.circle(end, (width - 1) / 2, ink)
    for x, y, to_x, to_y in locate(routes.hops).tolist():
        strokes.draw_hop(pen, complex(x, y), complex(to_x, to_y), thickness // 2)
    radius = max(2 * thickness, 0.3 * canvas.scale * fine) if is_few else fine * min(6, max(2, 0.22 * canvas.scale))
    for at, ends in enumerate(locate(routes.ends[:, 1:]).tolist()):
        ink, rim = routes.lines[at].colour if is_few else colours.WALL, max(fine, round(radius / 3))
        pen.circle(ends[:2], radius, colours.PAPER, ink, rim)
        pen.circle(ends[2:], radius, ink, colours.PAPER if is_few else ink, rim)
    for route, lines in zip(canvas.scene.routes.values(), routes.lines, strict=True) if is_few else ():
        _draw_climbs(canvas, pen, line_of(canvas.scene, route, by_layers=True).cells, lines.colour)
    return sheet.reduce(fine)


def _thickness(canvas: Canvas) -> int:
    bold = min(8, round(bold_width(canvas.scene) * canvas.scale / canvas.overview.factor))
    return canvas.fine * max(3, bold, min(7, canvas.scale // 4), canvas.width // 400)
