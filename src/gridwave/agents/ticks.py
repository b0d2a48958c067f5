"""The graph on which every step takes one tick."""

from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.grid import GridLike, data_of
from gridwave.grid.moves import MovesLike, as_moves, changed
from gridwave.search.graph import SearchGraph, graph_of


def tick_graph(grid: GridLike, moves: MovesLike | None, job: str) -> SearchGraph:
    """The grid's moves, each of length 1. A grid whose steps have prices is refused."""
    if not isinstance(grid, Grid):
        grid, moves = Grid(grid, moves=moves), None
    data = data_of(grid)
    reason = "every step takes one tick"
    for part in ("heights", "move_costs", "costs"):
        if getattr(data, part):
            raise InputError(
                f"{job} can't take a grid with {part.replace('_', ' ')}, since {reason}. "
                "For its walls alone, use Grid(grid.passable, moves=grid.moves)."
            )
    if data.links and data.links.distinct_costs != [1]:
        raise InputError(f"{job} can't take a grid with links that don't cost 1, since {reason}.")
    return graph_of(grid, changed(grid.moves if moves is None else as_moves(moves), metric="steps"))
