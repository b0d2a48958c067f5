"""The graph on which every step takes one tick."""

from gridwave.errors import InputError
from gridwave.grid import Grid, Moves
from gridwave.grid.grid import data_of
from gridwave.grid.moves import changed
from gridwave.search.graph import SearchGraph, graph_of


def tick_graph(grid: Grid, moves: Moves, job: str) -> SearchGraph:
    """These moves on a grid, each of length 1. A grid whose steps have prices is refused."""
    data = data_of(grid)
    reason = "every step takes one tick"
    advice = "For its walls alone, use Grid(grid.passable, moves=grid.moves)."
    data.refuse(job, "heights", "move_costs", "costs", reason=reason, advice=advice)
    if data.links and data.links.distinct_costs != [1]:
        raise InputError(f"{job} can't take a grid with links that don't cost 1, since {reason}.")
    return graph_of(grid, changed(moves, metric="steps"))
