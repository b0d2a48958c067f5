"""Whatever a call runs, its progress never falls back, and ends once, at the total."""

import numpy as np
import pytest

import gridwave as gw
from gridwave.runtime import slices
from gridwave.search.paths import solvers

SIDE = 48
START, GOAL, WALL, SHUT_IN = (0, 0), (SIDE - 1, SIDE - 1), (20, 21), (20, 20)
MASK = np.ones((SIDE, SIDE), bool)
MASK[19:22, 19:22] = False
MASK[SHUT_IN] = True
COSTS = np.where(MASK, np.random.default_rng(0).uniform(1, 9, MASK.shape), np.inf)
GRIDS = {
    "walls": lambda: gw.Grid(MASK),
    "octile": lambda: gw.Grid(MASK, moves="octile"),
    "costs": lambda: gw.Grid.from_cost(COSTS),
    "links": lambda: gw.Grid(MASK).with_links((1, 1), (9, 9), cost=2**40),
}
SEARCHES = {
    "path": lambda grid, **options: gw.shortest_path(grid, START, GOAL, **options),
    "traced path": lambda grid, **options: gw.shortest_path(grid, START, GOAL, trace=True, **options),
    "no path": lambda grid, **options: gw.shortest_path(grid, START, SHUT_IN, **options),
    "start on a wall": lambda grid, **options: gw.shortest_path(grid, WALL, GOAL, **options),
    "batch": lambda grid, **options: gw.shortest_paths(grid, [START] * 3, [GOAL, WALL, SHUT_IN], **options),
    "empty batch": lambda grid, **options: gw.shortest_paths(grid, [], [], **options),
    "matrix": lambda grid, **options: gw.distance_matrix(grid, [START, WALL], [GOAL, SHUT_IN], **options),
    "field": lambda grid, **options: gw.distance_field(grid, START, **options),
    "field from a mask": lambda grid, **options: gw.distance_field(grid, MASK, **options),
    "reachable": lambda grid, **options: gw.reachable(grid, START, max_cost=500, **options),
    "approach": lambda grid, **options: gw.approach(grid, START, SHUT_IN, **options),
    "approach to many": lambda grid, **options: gw.approach(grid, START, [SHUT_IN] * 9, **options),
    "corridor": lambda grid, **options: gw.corridor(grid, START, GOAL, **options),
    "no corridor": lambda grid, **options: gw.corridor(grid, WALL, GOAL, **options),
}


@pytest.fixture(autouse=True)
def _report_often(monkeypatch):
    monkeypatch.setattr(slices, "_REPORT_SECONDS", 0)
    monkeypatch.setattr(slices, "_LARGEST_BUDGET", 128)
    for module in (slices, solvers):
        monkeypatch.setattr(module, "FIRST_BUDGET", 16)


@pytest.mark.parametrize("rules", [None, gw.rules.Turns(1)], ids=["plain", "rules"])
@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_climbs_once(search, grid, rules):
    reports = []
    SEARCHES[search](GRIDS[grid](), rules=rules, progress=lambda *report: reports.append(report))
    dones = [done for done, _ in reports]
    assert dones == sorted(dones)
    assert all(done < total for done, total in reports[:-1])
    assert reports[-1][0] == reports[-1][1]


@pytest.mark.parametrize("progress", [5, 0])
@pytest.mark.parametrize("grid", ["walls", "octile"])
@pytest.mark.parametrize("search", SEARCHES)
def test_progress_must_be_a_function(search, grid, progress):
    with pytest.raises(gw.GridwaveError, match="progress must be a function"):
        SEARCHES[search](GRIDS[grid](), progress=progress)
