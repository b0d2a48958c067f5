"""Under rules, a path names the method that ran."""

import numpy as np
import pytest

import gridwave as gw


class Priced(gw.rules.Rule):
    """A move down costs this much, and any other 1."""

    def __init__(self, price):
        self.price = price

    def step(self, state, move):
        return gw.rules.Step(state, scale=self.price if move.offset[0] > 0 else 1)


@pytest.mark.parametrize(
    ("price", "moves", "asked", "ran"),
    [
        *((1, moves, asked, "bfs") for moves in (4, "hex") for asked in ("auto", "zero_one", "dijkstra", "astar")),
        (0, 4, "dijkstra", "zero_one"),
        (0, 4, "astar", "zero_one"),
        (3, 4, "dijkstra", "dijkstra"),
        (3, 4, "astar", "dijkstra"),  # it is over before a bound would pay
    ],
)
def test_a_short_search(price, moves, asked, ran):
    path = gw.shortest_path(np.ones((4, 4), bool), (0, 0), (3, 3), moves=moves, rules=Priced(price), method=asked)
    assert path.method == ran


@pytest.mark.parametrize(("price", "ran"), [(3, "astar"), (0, "zero_one")])
def test_a_long_search_is_astar_only_if_it_had_a_bound(price, ran):
    assert (
        gw.shortest_path(np.ones((50, 50), bool), (0, 0), (49, 49), rules=Priced(price), method="astar").method == ran
    )


@pytest.mark.parametrize("method", ["bfs", "zero_one", "dijkstra", "astar"])
def test_a_traced_search_keeps_the_name_of_its_textbook_method(method):
    path = gw.shortest_path(np.ones((4, 4), bool), (0, 0), (3, 3), rules=Priced(1), method=method, trace=True)
    assert path.method == method
