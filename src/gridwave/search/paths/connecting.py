"""Routes that join sites: each to its nearest goal, or all to one another."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.arrays import as_workers
from gridwave.grid.cells import CellArray, CellsLike
from gridwave.grid.grid import GridLike, as_grid, data_of
from gridwave.grid.moves import MovesLike
from gridwave.grid.sites import Name, Places, SitesLike, as_places
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress
from gridwave.runtime.threads import in_threads
from gridwave.search.fields.distance import distance_field
from gridwave.search.graph import as_avoided, graph_of
from gridwave.search.paths.batches import distance_matrix
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import shortest_path
from gridwave.search.states.rule_table import as_rule_list


@guarded
def connect(
    grid: GridLike,
    sites: SitesLike | CellsLike,
    *,
    workers: int | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> dict[tuple[Name, Name], Path]:
    """The routes of the cheapest spanning tree of the sites, or of a forest where some can't be joined.

    `sites` maps names to cells. In a plain list of cells, each is a site, named by its index. A route runs from the
    site listed first. A pair is priced by the mean of its two ways, so each way must exist, within any `max_cost`.
    It takes one search from each site, as `distance_matrix` does.

    >>> routes = connect([[True] * 6], {"mill": (0, 0), "farm": (0, 5), "inn": (0, 2)})
    >>> {pair: path.cost for pair, path in routes.items()}
    {('mill', 'inn'): 2, ('farm', 'inn'): 3}
    """
    grid, rules = as_grid(grid), as_rule_list(rules)
    avoid = as_avoided(avoid, graph_of(grid, moves))
    places = as_places(sites, grid.shape, "site")
    named = places.only(data_of(grid).are_open(places.cells)).by_name()
    costs = distance_matrix(
        grid, named, named, workers=workers, avoid=avoid, moves=moves, rules=rules, max_cost=max_cost, progress=progress
    )
    names = list(named)
    pairs = [(names[first], names[second]) for first, second in sorted(_spanning_forest(costs))]

    def route(index: int) -> Path:
        start, goal = pairs[index]
        path = shortest_path(grid, named[start], named[goal], avoid=avoid, moves=moves, rules=rules)
        assert path is not None, "the matrix has a cost for this pair"
        return path

    return dict(zip(pairs, in_threads(route, len(pairs), as_workers(workers), None), strict=True))


def _spanning_forest(costs: NDArray[np.float64]) -> Iterator[tuple[int, int]]:
    """Prim's algorithm, which begins a new tree whenever none of the sites left can be reached."""
    left = np.arange(len(costs))
    least, parents = np.full(len(costs), np.inf), np.zeros(len(costs), np.intp)
    while len(left):
        site = int(left[least[left].argmin()])
        left = left[left != site]
        if least[site] < np.inf:
            parent = int(parents[site])
            yield min(parent, site), max(parent, site)
        means = costs[site] / 2 + costs[:, site] / 2
        is_nearer = means < least
        least[is_nearer], parents[is_nearer] = means[is_nearer], site


def paths_to_nearest(
    grid: Grid, sites: Places, goals: CellArray, rules: RulesLike, max_cost: float | None, progress: Progress | None
) -> list[Path | None]:
    """A route from each site. One field gives them all, except under rules, whose states can't be followed back."""
    data = data_of(grid)
    starts = sites.only(data.are_open(sites.cells)).split()
    if rules:

        def route(site: int) -> Path | None:
            return shortest_path(grid, starts[site], goals, rules=rules, max_cost=max_cost)

        return in_threads(route, sites.total, 1, progress)
    if not len(goals := goals[data.are_open(goals)]):
        return [None] * sites.total
    field = distance_field(grid, goals, toward=True, max_cost=max_cost, progress=progress)
    return [field.path_from(cells) for cells in starts]
