"""Millions of starts, goals or sources are handled in pieces, which changes no result and lets Ctrl-C through."""

import signal

import numpy as np
import pytest

import gridwave as gw
from gridwave._kernels.paths import BreadthFirst
from gridwave.grid import cells
from gridwave.search import ends
from gridwave.search.graph import graph_of

RNG = np.random.default_rng(0)
MASK = RNG.random((40, 50)) > 0.2
GRIDS = {
    "walls": gw.Grid(MASK),
    "octile": gw.Grid(MASK, moves="octile"),
    "hex": gw.Grid(MASK, moves="hex"),
    "costs": gw.Grid.from_cost(RNG.uniform(1, 9, MASK.shape)),
    "volume": gw.Grid(MASK.reshape(8, 5, 50), moves=6),
}


@pytest.mark.parametrize("rules", [None, gw.rules.WallBreaks(1), gw.rules.WallBreaks(1, cost=2)])
@pytest.mark.parametrize("name", GRIDS)
def test_ends_in_an_array_give_what_a_list_does(name, rules, monkeypatch):
    grid = GRIDS[name]
    every = np.argwhere(np.ones(grid.shape, bool))
    starts, goals = every[every[:, -1] < 2], every[every[:, -1] > 47]
    methods = ["auto", "astar", "dijkstra", *(["bidirectional"] + ["jps"] * (name == "octile") if not rules else [])]

    def results():
        for pair in ((starts, goals), (grid.nearest_open(starts[9]), goals), (starts, grid.nearest_open(goals[9]))):
            for method in methods:
                yield gw.shortest_path(grid, *pair, rules=rules, method=method)
                yield gw.shortest_path(grid, *pair, rules=rules, method=method, trace=True)
            yield gw.approach(grid, *pair, rules=rules, max_cost=9)
            yield gw.corridor(grid, *pair, rules=rules).tolist()

    from_lists = list(results())
    assert all(from_lists)
    monkeypatch.setattr(ends, "_FEW", 1)
    assert list(results()) == from_lists


def test_known_regions_refuse_an_array_of_goals_without_a_search():
    mask = np.ones((60, 60), bool)
    mask[30] = False
    grid, below = gw.Grid(mask), np.argwhere(mask)[1800:]
    assert not any(gw.shortest_path(grid, (0, 0), below) for _ in range(3))
    effort = graph_of(grid, None).history.effort
    assert gw.shortest_path(grid, (0, 0), below) is None
    assert graph_of(grid, None).history.effort == effort
    assert gw.shortest_path(grid, [(0, 0), (31, 0)], below).cost == 0


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="It needs a timer's signal.")
def test_a_kernel_sees_signals_while_it_reads_its_goals():
    graph, goals, seen = graph_of(MASK, None).forward, np.broadcast_to(np.int64(0), (10**7, 2)), []
    before = signal.signal(signal.SIGVTALRM, lambda *_: seen.append(True))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        BreadthFirst(graph, [(0, 0)], goals, 0)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert len(seen) > 2  # a loop that never looked would see them as one


@pytest.mark.parametrize("count", [0, 6, 7, 20])
def test_cells_go_to_tuples_and_back_in_pieces(count, monkeypatch):
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 3)
    array = np.argwhere(MASK)[:count]
    assert cells.listed(array) == [tuple(cell) for cell in array.tolist()]
    np.testing.assert_array_equal(cells.as_cells(iter(cells.listed(array)), MASK.shape), array)
    with pytest.raises(gw.GridwaveError, match="must be a"):
        cells.as_cells([*cells.listed(array), (0, 0, 0)], MASK.shape)
