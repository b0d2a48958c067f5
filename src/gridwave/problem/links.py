"""Links as a user names them: by their two cells, or by a tile whose cells are all joined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridwave.errors import InputError, TooLargeError, brief, option, warn
from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.grid import data_of
from gridwave.problem.places import given_cell

MOST_TILE_CELLS = 500  # each is linked to every other, so the links grow as the square


class Link(NamedTuple):
    a: Cell
    b: Cell
    cost: float


def with_links(grid: Grid, links: Sequence[Link], tiles: Sequence[str]) -> Grid:
    if links:
        tails = [given_cell(link.a, grid, "link") for link in links]
        heads = [given_cell(link.b, grid, "link") for link in links]
        grid = grid.with_links(tails, heads, [link.cost for link in links])
    for tile in dict.fromkeys(tiles):
        cells = grid.find_all(tile)
        if len(cells) < 2:
            held = f"{'only one' if len(cells) else 'no'} {brief(tile)}"
            raise InputError(f"{option('link_tile')}: the map has {held}, and a link needs two ends.")
        if len(cells) > MOST_TILE_CELLS:
            raise TooLargeError(
                f"{option('link_tile')} links each cell of a tile to every other, and takes up to {MOST_TILE_CELLS:,} "
                f"cells. The map has {len(cells):,} of {brief(tile)}. Draw the portals with a tile of their own."
            )
        first, second = np.triu_indices(len(cells), 1)
        grid = grid.with_links(cells[first], cells[second])
    data = data_of(grid)
    if data.links and not (usable := data.are_open(data.links.tails)).all():
        cell = tuple(data.links.tails[usable.argmin()].tolist())
        warn(f"A link ends on the wall at {cell}, so it can't be used.")
    return grid
