"""The grid whose routes keep to the middle."""

import numpy as np
import pytest

import gridwave as gw


def test_a_route_leaves_the_wall_and_the_walls_stay():
    hall = np.ones((7, 30), bool)
    hall[0, 0] = False
    grid = gw.centered(hall)
    assert (grid.passable == hall).all()
    assert (3, 15) in list(gw.shortest_path(grid, (0, 1), (0, 29)))


def test_it_multiplies_the_costs_that_a_grid_has():
    costs = np.arange(1.0, 26).reshape(5, 5)
    np.testing.assert_allclose(gw.centered(gw.Grid.from_cost(costs)).cost, gw.centered(costs > 0).cost * costs)


@pytest.mark.parametrize(
    ("grid", "options", "cause"),
    [
        (np.ones((2, 2)), {}, "bool"),
        (gw.parse("..").with_fences((0, 0), (0, 1)), {}, "fences"),
        (gw.parse(".."), {"progress": 1}, "progress"),
    ],
)
def test_refusals(grid, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.centered(grid, **options)
