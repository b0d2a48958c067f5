"""Every result knows where it lies, and what its numbers measure."""

import pickle

import numpy as np
import pytest

import gridwave as gw

OPEN = np.ones((2, 3), bool)
METRES = gw.Frame((30, 0, 500_000, 0, -30, 900), crs="EPSG:32633")
RESULTS = {
    "path": lambda grid: gw.shortest_path(grid, (0, 0), (1, 2)),
    "path under rules": lambda grid: gw.shortest_path(grid, (0, 0), (1, 2), rules=gw.rules.Turns(1)),
    "field": lambda grid: gw.distance_field(grid, (0, 0), avoid=[(0, 1)]),
    "path from a field": lambda grid: gw.distance_field(grid, (0, 0)).path_to((1, 2)),
    "path in time": lambda grid: gw.timed_path(grid, (0, 0), (1, 2)),
    "regions": gw.label,
    "plan": lambda grid: gw.plan_agents(grid, [(0, 0)], [(1, 2)]),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_has_its_grids_space_and_keeps_it_when_pickled(kind):
    frame = gw.Frame((2, 0, 0, 0, -2, 0))
    result = RESULTS[kind](gw.Grid(OPEN, moves=8, frame=frame))
    assert (result.space.shape, result.space.moves.kind, result.space.frame) == ((2, 3), 8, frame)
    assert pickle.loads(pickle.dumps(result)).space == result.space


def test_the_searches_of_one_grid_share_a_space():
    grid = gw.Grid(OPEN, spacing=2)
    assert len({id(RESULTS[kind](grid).space) for kind in ("path", "path under rules", "field")}) == 1


@pytest.mark.parametrize(
    ("make", "kind", "unit"),
    [
        (lambda: gw.Grid(OPEN), "path", ""),
        (lambda: gw.Grid(OPEN, frame=METRES), "path", "m"),
        (lambda: gw.Grid(OPEN, frame=METRES), "path in time", ""),
        (lambda: gw.Grid.from_cost(2 * OPEN, frame=METRES), "field", "cost × m"),
        (lambda: gw.Grid.from_heights(1.0 * OPEN, frame=METRES), "path", "s"),
    ],
)
def test_the_unit_of_a_cost(make, kind, unit):
    pytest.importorskip("pyproj")
    assert RESULTS[kind](make()).space.cost_unit == unit
