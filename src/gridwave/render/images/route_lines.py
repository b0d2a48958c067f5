"""Draws routes and their ends on a canvas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.grid.moves import wrapped_steps
from gridwave.render.images import strokes
from gridwave.render.images.canvas import Canvas
from gridwave.render.model import colours
from gridwave.render.model.layer_changes import MOST_TAGS, climbs
from gridwave.render.model.many_routes import Traffic
from gridwave.render.model.route_width import bold_width
from gridwave.render.scene import line_of


def draw_route(canvas: Canvas, image: Image.Image, length: int | None = None) -> None:
    """The sources, and the route or its last `length` cells, with a ring at its start and a dot at its end."""
    field, fine, waypoints = canvas.scene.field, canvas.fine, canvas.scene.waypoints
    ends, hops = canvas.layers.line
    skipped = 0 if ends is None or length is None else len(ends) - length
    route = None if ends is None or length == 0 else ends[skipped:]
    hops = [step - skipped for step in hops if step >= skipped]
    sheet = canvas.sheet()
    pen, thickness = ImageDraw.Draw(sheet), _thickness(canvas)

    def spot(centre: Any, radius: float, fill: colours.Colour, rim: colours.Colour) -> None:
        pen.circle(tuple(centre * fine), radius, fill, rim, max(fine, round(radius / 3)))

    if field is not None and len(field.sources) <= 200 and not canvas.has_numbers:
        for centre in canvas.centres(field.sources):
            spot(centre, 1.7 * thickness, colours.WALL, colours.PAPER)
    if route is not None and canvas.layers.blocks.has_panels:
        _draw_shadows(canvas, pen, route, hops)
    for step in hops:
        assert route is not None
        tail, head = (complex(*centre) for centre in canvas.centres(route[step : step + 2]) * fine)
        strokes.draw_hop(pen, tail, head, thickness)
    for colour, width in ((colours.PAPER, thickness + 2 * fine), (colours.ROUTE, thickness)):
        for stretch in [] if route is None else _stretches(canvas, route, hops):
            pen.line((stretch * fine).ravel().tolist(), colour, width, "curve" if len(stretch) < 5000 else None)
    if route is not None and waypoints is not None:
        is_drawn = np.isin(
            *(np.ravel_multi_index(tuple(cells.T), canvas.scene.grid.shape) for cells in (waypoints, route))
        )
        for centre in canvas.centres(waypoints[is_drawn]):
            spot(centre, 1.4 * thickness, colours.PAPER, colours.WALL)
    if route is not None and not skipped and (waits := [cell for cell, *_ in canvas.scene.waits]):
        for centre in canvas.centres(np.array(waits)):
            pen.circle(
                tuple(centre * fine), max(3.2 * thickness, 0.44 * canvas.scale * fine), None, colours.ROUTE, 2 * fine
            )
    if ends is not None:
        radius = max(2.2 * thickness, 0.3 * canvas.scale * fine)
        spot(canvas.centres(ends)[0], radius, colours.PAPER, colours.ROUTE)
        spot(canvas.centres(ends)[-1], radius, colours.ROUTE, colours.PAPER)
    if route is not None:
        _draw_climbs(canvas, pen, route, colours.ROUTE)
    sheet = sheet.reduce(fine)
    image.paste(sheet, mask=sheet)


def _stretches(canvas: Canvas, route: CellArray, hops: list[int]) -> list[NDArray[np.float64]]:
    """The route's corners, split wherever it takes a link, goes around a wrapped edge or leaves a panel."""
    grid = canvas.scene.grid
    breaks = wrapped_steps(grid.moves, grid.shape, route)
    breaks[hops] = True
    if canvas.layers.blocks.has_panels:
        breaks |= climbs(route) != 0
    stretches = []
    for points in np.split(canvas.centres(route), np.flatnonzero(breaks) + 1):
        turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > 1e-6
        stretches.append(np.vstack([points[:1], points[1:-1][turns], points[-1:]]))
    return stretches


def _draw_shadows(canvas: Canvas, pen: ImageDraw.ImageDraw, route: CellArray, hops: list[int]) -> None:
    """All of the route, faintly, in each layer that it visits, so that the eye can pick it up again."""
    shadow = route.copy()
    for layer in np.unique(route[:, 0]):
        shadow[:, 0] = layer
        for stretch in _stretches(canvas, shadow, hops):
            pen.line((stretch * canvas.fine).ravel().tolist(), (*colours.ROUTE, 140), _thickness(canvas) * 2 // 5)


def _draw_climbs(canvas: Canvas, pen: ImageDraw.ImageDraw, route: CellArray, ink: colours.Colour) -> None:
    """A dot at each end of a step between panels, and where it leaves, a tag with the layer that it goes to."""
    if not canvas.layers.blocks.has_panels:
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


def traffic_sheet(canvas: Canvas, traffic: Traffic) -> Image.Image:
    """A clear sheet with many routes on it, each with a ring at its start and a dot at its end."""
    sheet, fine, thickness = canvas.sheet(), canvas.fine, _thickness(canvas)
    pen, is_few = ImageDraw.Draw(sheet), traffic.busiest is None

    def locate(blocks: NDArray[np.int64]) -> NDArray[np.float64]:
        return canvas.block_centres(blocks.reshape(-1, 2)).reshape(-1, 4) * fine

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
    for route, lines in zip(canvas.scene.routes.values(), traffic.lines, strict=True) if is_few else ():
        _draw_climbs(canvas, pen, line_of(canvas.scene.grid, route)[0], lines.colour)
    return sheet.reduce(fine)


def _thickness(canvas: Canvas) -> int:
    bold = min(8, round(bold_width(canvas.scene) * canvas.scale / canvas.layers.factor))
    return canvas.fine * max(3, bold, min(7, canvas.scale // 4), canvas.width // 400)
