"""Threads share grids and results. These tests matter most where there is no GIL: `make no-gil`."""

import importlib
import pkgutil
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import open_cells, random_grid, random_volume, seeds

import gridwave as gw
from gridwave import _kernels, rules

THREADS = 6


def at_once(job):
    """What each of several threads gets, when all start together."""
    gate = threading.Barrier(THREADS)

    def begin(_):
        gate.wait()
        return job()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(begin, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python always has a GIL")
def test_no_kernel_brings_the_gil_back():
    names = [module.name for module in pkgutil.iter_modules(_kernels.__path__)]
    assert "paths" in names
    for name in names:
        importlib.import_module(f"gridwave._kernels.{name}")
    assert not sys._is_gil_enabled()


@seeds(24)
def test_threads_that_share_a_new_grid_get_what_one_would(seed):
    def problem():
        rng = np.random.default_rng(seed)
        grid = random_volume(rng) if seed % 4 == 0 else random_grid(rng, (33, 40))
        return grid, open_cells(rng, grid, 12), open_cells(rng, grid, 12)

    def answers(grid, starts, goals):
        methods = ("auto", "astar", "bidirectional")
        paths = [
            gw.shortest_path(grid, *ends, method=name) for ends in zip(starts, goals, strict=True) for name in methods
        ]
        edited = gw.shortest_paths(grid.with_walls(starts[0]), starts, goals, workers=2)
        fields = gw.distance_field(grid, starts).distance, gw.label(grid).labels, gw.reachable(grid, starts[0])
        return paths, edited, [field.tobytes() for field in fields]

    shared = problem()
    assert at_once(lambda: answers(*shared)) == [answers(*problem())] * THREADS


@seeds(8)
def test_threads_that_share_a_new_field_get_the_same_routes(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng, (40, 33))
    sources, cells = open_cells(rng, grid, 1 + seed % 2 * 3), open_cells(rng, grid, 20)

    def answers(field):
        return [field.path_to(cell) for cell in cells], field.nearest.tobytes()

    shared = gw.distance_field(grid, sources)
    assert at_once(lambda: answers(shared)) == [answers(gw.distance_field(grid, sources))] * THREADS


@pytest.mark.parametrize("chosen", [[rules.WallBreaks(2)], [rules.Turns(2), rules.Keys()], [rules.Momentum(1, 3)]])
def test_the_workers_of_a_batch_share_the_rules_answers(chosen):
    rng = np.random.default_rng(0)
    grid = gw.Grid.from_tiles(rng.choice(list("." * 30 + "####abAB"), (24, 24)))
    starts, goals = open_cells(rng, grid, 60), open_cells(rng, grid, 60)
    alone, together = (gw.shortest_paths(grid, starts, goals, rules=chosen, workers=count) for count in (1, THREADS))
    assert together == alone
    assert any(alone)


def test_many_short_searches_share_the_pool_of_pages():
    grid = gw.Grid(np.ones((40, 40), bool))
    costs = at_once(lambda: {gw.shortest_path(grid, (0, 0), (3, 20)).cost for _ in range(3000)})
    assert costs == [{23}] * THREADS


def test_threads_may_add_the_same_land_while_others_ask():
    cells = np.argwhere(np.ones((400, 400)))
    with ThreadPoolExecutor(4) as threads:
        for _ in range(10):
            islands = gw.Islands((400, 400))
            adding = [threads.submit(islands.add_many, cells) for _ in range(4)]
            assert all(0 <= islands.size((0, 0)) <= len(cells) for _ in range(100))
            assert all((counts.result() == 1).all() for counts in adding)
            assert (islands.count, islands.size((0, 0))) == (1, len(cells))
