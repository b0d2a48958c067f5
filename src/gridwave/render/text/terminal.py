"""Colours a text picture with a terminal's escape codes."""

import math
from typing import Any

import numpy as np

from gridwave.render.model import colours
from gridwave.render.model.fleet import agent_colours
from gridwave.render.scene import Scene
from gridwave.render.text.cells import unreduced
from gridwave.render.text.routes import cells_crossed, other_routes


def coloured(scene: Scene, cells: list[list[str]], until: float) -> list[list[str]]:
    overview = unreduced(scene)
    backs = colours.cell_colours(overview)
    if (times := overview.distance if overview.turns is None else overview.turns) is not None:
        later = times > until
        backs[later] = colours.walled(overview, colours.ground(overview))[later]
    routes = other_routes(scene) if scene.path is None else [scene.path]
    for route in routes if until == math.inf else []:
        backs[tuple(overview.blocks.of(cells_crossed(scene, route)).T)] = colours.ROUTE
    if scene.plan is not None:
        inks = np.array(agent_colours(len(scene.plan.arrivals))).reshape(-1, 3)
        backs[tuple(overview.blocks.of(scene.plan.cells[-1]).T)] = (inks + 255) // 2
        backs[tuple(overview.blocks.of(scene.plan.cells[0 if until == math.inf else int(until)]).T)] = inks

    def paint(cell: str, back: list[int]) -> str:
        ink = (110, 115, 130) if tuple(back) == colours.WALL else colours.ink_on(back)
        return f"\x1b[38;5;{_nearest_of_256(ink)};48;5;{_nearest_of_256(back)}m{cell}"

    return [list(map(paint, row, row_backs)) for row, row_backs in zip(cells, backs.tolist(), strict=True)]


def _nearest_of_256(colour: Any) -> int:
    """Every terminal has xterm's 6 × 6 × 6 cube and its greys; not all have true colour."""
    if max(colour) - min(colour) < 24:
        return 231 if colour[1] > 250 else 232 + min(23, max(0, (colour[1] - 4) // 10))
    red, green, blue = (0 if level < 48 else max(1, (level - 35) // 40) for level in colour)
    return int(16 + 36 * red + 6 * green + blue)
