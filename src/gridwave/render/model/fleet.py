"""A fleet's plan, as every kind of picture shows it."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import wrapped_steps
from gridwave.render.model import colours

WALK, LINK, WRAP = range(3)  # the kinds of step; a wait is a walk that goes nowhere
FEW_AGENTS = 10  # whose routes are bold, and who have a digit each in text
MOST_ROUTES = 60  # more would hide the agents
_GOLDEN = 0.381966  # of a turn, so that each hue falls in the widest gap left by those before it


def agent_colours(count: int) -> list[colours.Colour]:
    inks = colours.AGENTS[:count]
    for agent in range(len(inks), count):
        lightness, saturation = (0.36, 0.62, 0.48)[agent % 3], 0.85 - 0.3 * (agent * 0.137 % 1)
        red, green, blue = colorsys.hls_to_rgb(agent * _GOLDEN % 1, lightness, saturation)
        inks.append((round(255 * red), round(255 * green), round(255 * blue)))
    return inks


def step_kinds(grid: Grid, cells: CellArray) -> NDArray[np.uint8]:
    """For a plan's cells, the kind of each agent's step from each tick to the next."""
    kinds, links = np.full((len(cells) - 1, cells.shape[1]), WALK, np.uint8), data_of(grid).links
    for agent in range(cells.shape[1]) if any(grid.moves.wrap) else ():
        kinds[wrapped_steps(grid.moves, grid.shape, cells[:, agent]), agent] = WRAP
    if links:
        places, tails = (np.ravel_multi_index(tuple(each.T), grid.shape).T for each in (cells[:-1], links.tails))
        may_hop = np.isin(places, tails) & (cells[:-1] != cells[1:]).any(axis=2)
        kinds[may_hop] = np.where(links.join(cells[:-1][may_hop], cells[1:][may_hop]), LINK, kinds[may_hop])
    return kinds
