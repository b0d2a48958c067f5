"""A search that finds no path still has a trace, which is drawn and played."""

import pytest

import gridwave as gw
from gridwave.problem.comparison import traced_search
from gridwave.rules import Keys
from gridwave.search.paths.failure import Failure

SEALED = "S.a#.A\n...#.G\n...#.."
ROOM = {(row, col) for row in range(3) for col in range(3)}


@pytest.mark.parametrize("search", [{}, *({"method": m} for m in ("bfs", "dijkstra", "astar")), {"weight": 2}])
def test_a_failed_search_expands_all_that_it_can_reach(search):
    grid = gw.parse(SEALED)
    failure = traced_search(grid, (0, 0), (1, 5), **search)
    assert isinstance(failure, Failure)
    assert failure.trace[0].tolist() == [0, 0]
    assert sorted(map(tuple, failure.trace.tolist())) == sorted(ROOM)
    assert gw.shortest_path(grid, (0, 0), (1, 5), trace=True, **search) is None


@pytest.mark.parametrize("method", ["auto", "bfs", "dijkstra", "astar"])
def test_under_rules_a_cell_is_expanded_in_each_state(method):
    failure = traced_search(gw.parse(SEALED), (0, 0), (1, 5), rules=Keys(), method=method)
    assert set(map(tuple, failure.trace.tolist())) == ROOM
    assert failure.explored > len(ROOM)


def test_a_limit_stops_the_trace_and_a_closed_end_leaves_it_empty():
    grid = gw.parse(SEALED)
    assert traced_search(grid, (0, 0), (2, 2), max_cost=1, method="dijkstra").explored == 3
    assert traced_search(grid, (0, 3), (2, 2)).trace.shape == (0, 2)
    assert traced_search(grid, (0, 0), (2, 2)).cost == 4
