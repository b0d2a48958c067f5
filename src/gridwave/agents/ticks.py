"""The graph on which every step takes one tick."""

from gridwave.errors import InputError
from gridwave.grid.grid import GridLike, data_of, grid_and_moves
from gridwave.grid.moves import MovesLike, changed, goes_any_way, refusal_of_any
from gridwave.search.graph import SearchGraph, graph_of


def tick_graph(grid: GridLike, moves: MovesLike | None, job: str) -> SearchGraph:
    """These moves on a grid, each of length 1. A grid whose steps have prices is refused."""
    grid, moves = grid_and_moves(grid, moves)
    if goes_any_way(moves):
        raise refusal_of_any(f"time: in {job}, every step takes one tick")
    data = data_of(grid)
    reason = "every step takes one tick"
    advice = "For its walls alone, use Grid(grid.passable, moves=grid.moves)."
    data.refuse(job, "heights", "move_costs", "costs", reason=reason, advice=advice)
    as_points = "If its units may overlap, use Grid(grid.passable, moves=grid.moves)."
    data.refuse_body(job, "it keeps cells apart, and bodies would overlap", as_points)
    if data.links and data.links.distinct_costs != [1]:
        raise InputError(f"{job} can't take a grid with links that don't cost 1, since {reason}.")
    return graph_of(grid, changed(moves, metric="steps"))
