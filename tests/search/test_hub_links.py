"""A cell that far more links enter than leave any cell."""

import numpy as np
import pytest

import gridwave as gw


@pytest.mark.parametrize("trace", [False, True])
def test_a_search_from_both_ends_has_room_for_the_links_into_its_goal(trace):
    mask = np.ones((200, 200), bool)
    mask[-2] = False
    tails, hub = np.argwhere(mask[1:-2]) + np.array([1, 0]), (199, 0)
    grid = gw.Grid(mask).with_links(tails, hub, cost=2, one_way=True)
    path = gw.shortest_path(grid, (0, 0), hub, method="bidirectional", trace=trace)
    assert (path.cost, list(path)) == (3, [(0, 0), (1, 0), hub])
