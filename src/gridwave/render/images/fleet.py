"""Draws a fleet on a canvas. An agent is a disc, and its goal a square of the same colour."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridwave.grid.cells import CellArray
from gridwave.render.images.canvas import Canvas, font_of, lay
from gridwave.render.model import colours
from gridwave.render.model.fleet import FEW_AGENTS, LINK, MOST_ROUTES, WALK, WRAP, agent_colours, step_kinds
from gridwave.render.model.links import along_arc, curve

MOST_FRAMES = 240
_FRAMES_PER_TICK = 6
_FINE = 4  # a disc is drawn this much larger and then shrunk, to smooth it


def frame_times(makespan: int) -> NDArray[np.float64]:
    """A few frames for each tick, or in a long plan, one for every few ticks."""
    per_tick = min(_FRAMES_PER_TICK, (MOST_FRAMES - 1) // max(makespan, 1))
    if per_tick:
        return np.arange(makespan * per_tick + 1) / per_tick
    return np.append(np.arange(0.0, makespan, math.ceil(makespan / (MOST_FRAMES - 1))), makespan)


class FleetArtist:
    """Points are x + yj, in pixels."""

    def __init__(self, canvas: Canvas) -> None:
        assert canvas.scene.plan is not None
        self._canvas, self._points, self._cells = canvas, canvas.points, canvas.scene.plan.cells
        self._kinds = step_kinds(canvas.scene.grid, self._cells)
        count = self._cells.shape[1]
        self._inks = agent_colours(count)
        # Where cells are tiny, a disc is larger than its cell: the fewer there are, the larger.
        self._radius = max(0.4 * canvas.scale, 8 if count <= FEW_AGENTS else 5 if count <= MOST_ROUTES else 3)
        self._discs = [self._disc(agent) for agent in range(count)]

    def draw_ground(self, image: Image.Image, *, most_routes: int) -> None:
        """What doesn't move: the goals, and the routes if they are few enough."""
        sheet, fine = self._canvas.sheet(), self._canvas.fine
        pen, half = ImageDraw.Draw(sheet), 1.1 * self._radius * fine
        for agent in range(len(self._inks)) if len(self._inks) <= most_routes else ():
            self._draw_route(pen, agent)
        for goal, ink in zip((self._points(self._cells[-1]) * fine).tolist(), self._inks, strict=True):
            box = goal.real - half, goal.imag - half, goal.real + half, goal.imag + half
            pen.rectangle(box, (*ink, 50), ink, max(fine, round(half / 7)))
        lay(image, sheet.reduce(fine))

    def draw_agents(self, image: Image.Image, time: float) -> None:
        points, sizes = self._places(time)
        for disc, point, size in zip(self._discs, points.tolist(), sizes.tolist(), strict=True):
            side = max(1, round(disc.width * size))
            sized = disc if side == disc.width else disc.resize((side, side))
            image.paste(sized, (round(point.real - side / 2), round(point.imag - side / 2)), sized)

    def _steps(self, tails: CellArray, heads: CellArray, kinds: NDArray[np.uint8]) -> NDArray[np.complex128]:
        """Four points for each step: its tail, where it makes for, where it seems to come from, and its head.

        A step around an edge of a map leaves by one side and enters by the other. One that leaves a volume's panel
        has nowhere to make for.
        """
        points = np.stack([self._points(ends) for ends in (tails, heads, tails, heads)])
        shape, is_wrap = np.array(self._canvas.scene.grid.shape), kinds == WRAP
        if len(shape) == 2:
            moves = ((heads - tails + shape // 2) % shape - shape // 2)[is_wrap]
            moves = np.where(self._canvas.scene.grid.moves.wrap, moves, (heads - tails)[is_wrap])
            points[1:3, is_wrap] = self._points(tails[is_wrap] + moves), self._points(heads[is_wrap] - moves)
        else:
            leaves = is_wrap | (
                (kinds == WALK) & (tails[:, 0] != heads[:, 0]) & self._canvas.overview.blocks.has_panels
            )
            points[1:3, leaves] = points[[0, 3]][:, leaves]
        return points

    def _places(self, time: float) -> tuple[NDArray[np.complex128], NDArray[np.float64]]:
        """Each agent's centre and size. One that leaves a panel shrinks away, and grows again where it enters."""
        tick, share = int(time), time % 1
        if not share:
            return self._points(self._cells[tick]), np.ones(len(self._inks))
        kinds = self._kinds[tick]
        tails, toward, since, heads = self._steps(self._cells[tick], self._cells[tick + 1], kinds)
        points = tails + (toward - tails) * share if share < 0.5 else since + (heads - since) * share
        for agent in np.flatnonzero(kinds == LINK):
            points[agent] = along_arc(tails[agent], heads[agent], share)
        return points, np.where((toward == tails) & (heads != tails), 0.3 + 0.7 * abs(1 - 2 * share), 1)

    def _draw_route(self, pen: ImageDraw.ImageDraw, agent: int) -> None:
        count, fine, kinds = len(self._inks), self._canvas.fine, self._kinds[:, agent]
        width = max(2, self._radius / 4.5) * fine if count <= FEW_AGENTS else 1.4 * fine
        # Each keeps to a lane, so that routes which share a corridor all show.
        lanes = min(count, FEW_AGENTS)
        aside = (agent % lanes - (lanes - 1) / 2) * min(width, 0.5 * self._canvas.scale * fine / lanes) * (1 + 1j)
        steps, ink = self._steps(self._cells[:-1, agent], self._cells[1:, agent], kinds), self._inks[agent]
        for (tail, toward, since, head), kind in zip((steps.T * fine + aside).tolist(), kinds.tolist(), strict=True):
            if kind == LINK:
                for dot in curve(tail, head, int(abs(head - tail) / (2.5 * width)) + 3).tolist():
                    pen.circle((dot.real, dot.imag), 0.7 * width, ink)
            elif tail != head:
                for end, other in ((tail, toward), (head, since)):
                    middle = (end + other) / 2
                    pen.line((end.real, end.imag, middle.real, middle.imag), ink, round(width))
                    pen.circle((end.real, end.imag), width * (1.3 if end == other else 0.45), ink)

    def _disc(self, agent: int) -> Image.Image:
        side, ink, label = 2 * round(self._radius) * _FINE, self._inks[agent], str(agent)
        disc = Image.new("RGBA", (side, side), (*ink, 0))
        pen = ImageDraw.Draw(disc)
        pen.ellipse((0, 0, side - 1, side - 1), ink, colours.WALL, _FINE if self._radius >= 5 else _FINE // 2)
        if (size := 2 * self._radius * min(0.7, 1.3 / len(str(len(self._inks) - 1)))) >= 8:
            pen.text((side / 2, side / 2), label, colours.ink_on(ink), font_of(round(size * _FINE)), "mm")
        return disc.reduce(_FINE)
