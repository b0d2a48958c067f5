"""The spanning tree of some sites."""

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

import gridwave as gw


@pytest.mark.parametrize("seed", range(12))
def test_it_is_scipys_tree_of_the_mean_of_both_ways(seed):
    random = np.random.default_rng(seed)
    cost = np.where(random.random((14, 14)) < 0.3, np.inf, random.uniform(1, 9, (14, 14)))
    grid = gw.Grid.from_cost(cost)
    sites = dict(enumerate(random.permutation(np.argwhere(cost < np.inf))[:18].reshape(9, 2, 2)))
    matrix = gw.distance_matrix(grid, sites, sites)
    assert not np.allclose(matrix, matrix.T)
    means = (matrix + matrix.T) / 2
    tree = minimum_spanning_tree(np.where(means < np.inf, means, 0))
    routes = gw.connect(grid, sites)
    assert set(routes) == {tuple(sorted(pair)) for pair in zip(*tree.nonzero(), strict=True)}
    assert [path.cost for path in routes.values()] == pytest.approx([matrix[pair] for pair in routes])


def test_sites_that_cannot_be_joined_leave_a_forest():
    sites = {"a": (0, 0), "wall": (0, 2), "b": (0, 3), "c": (0, 1), "none": [], "d": (0, 5), "twin": (0, 0)}
    routes = gw.connect(gw.parse("..#..."), sites)
    assert {pair: path.cost for pair, path in routes.items()} == {("a", "c"): 1, ("a", "twin"): 0, ("b", "d"): 2}
    assert gw.connect([[True]], {}) == gw.connect([[True]], [(0, 0)]) == {}
