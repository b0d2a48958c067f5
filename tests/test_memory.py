"""Memory, interruption and pickling: what a long-lived or tightly limited process relies on."""

import os
import pickle
import re
import subprocess
import sys
import types
import weakref

import numpy as np
import pytest
from support import grid_of, snake

import gridwave as gw
from gridwave import pickling
from gridwave.grid.grid import data_of
from gridwave.runtime import memory

needs_linux = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""), reason="it measures a plain Linux process"
)


def python(code):
    return subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )


@needs_linux
def test_a_job_past_the_address_space_is_refused_and_the_process_lives():
    lines = python("""
import resource, numpy as np, gridwave as gw
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
grid = gw.Grid(np.broadcast_to(True, (20_000, 20_000)))
for job in (lambda: gw.distance_field(grid, (0, 0)), lambda: gw.label(grid), lambda: gw.clearance(grid)):
    try:
        job()
    except gw.GridwaveError as error:
        print(isinstance(error, MemoryError), error)
print(gw.shortest_path(grid, (0, 0), (19_999, 19_999)).cost)
""").splitlines()
    assert [line.split()[0] for line in lines] == ["True", "True", "True", "39998"]
    assert "would need 1.6 GB" in lines[0]
    assert "dtype" in lines[0]


@needs_linux
def test_ten_thousand_searches_do_not_grow_the_process():
    growth = python("""
import numpy as np, gridwave as gw
cost = np.random.default_rng(0).uniform(1, 9, (40, 40))
priced, plain, ends = gw.Grid.from_cost(cost), gw.Grid(cost < 8), ((0, 0), (39, 39))
def resident_after(rounds):
    for _ in range(rounds):
        for method in ("auto", "astar", "bidirectional"):
            gw.shortest_path(priced, *ends, method=method)
        for options in ({}, {"method": "bfs"}, {"moves": "octile"}, {"rules": gw.rules.WallBreaks(1, cost=_ % 2)}):
            gw.shortest_path(plain.with_walls((5, 5)), *ends, **options)
        gw.distance_field(plain, (0, 0)).flow, gw.distance_field(priced, (0, 0)).nearest, gw.label(plain).areas
    return int(open("/proc/self/statm").read().split()[1]) * 4096
print(-resident_after(200) + resident_after(1000))
""")
    assert int(growth) < 400_000


def test_a_small_job_starts_no_thread_and_asks_the_system_nothing():
    loaded = python("""
import sys, numpy as np, gridwave as gw
grid = gw.Grid.from_cost(np.arange(1.0, 401).reshape(20, 20))
gw.shortest_path(grid, (0, 0), (9, 9)), gw.label(grid), gw.distance_field(grid, [(0, 0), (5, 5)], initial=[2, 1])
print(*sys.modules)
""")
    assert not {"psutil", "concurrent.futures"} & set(loaded.split())


def test_the_systems_free_memory_counts(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: types.SimpleNamespace(available=20_000_000))
    with pytest.raises(MemoryError, match="20 MB is available"):
        gw.distance_field(np.broadcast_to(True, (3000, 3000)), (0, 0))


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/a/b",
            {
                "a/memory.max": "900",
                "a/memory.current": "500",
                "a/b/memory.max": "max",
                "a/memory.stat": "inactive_file 50",
            },
        ),
        ("3:memory:/", {"memory/memory.limit_in_bytes": "900", "memory/memory.usage_in_bytes": "450"}),
    ],
)
def test_a_containers_limit_counts(tmp_path, groups, files):
    for name, text in (files | {"groups": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(memory._container_room(str(tmp_path / "groups"), str(tmp_path))) == [450]


def test_an_estimate_is_itemised_and_follows_its_options():
    plain = gw.estimate((1000, 3000), "field", moves=8)
    assert 12e6 < plain.typical <= plain.worst
    assert "distances" in str(plain)
    assert gw.estimate((1000, 3000), "field", moves=8, dtype="int16").typical == plain.typical - 6_000_000
    for options in ({"costs": True}, {"states": 9}, {"moves": "octile"}):
        assert gw.estimate((1000, 3000), "field", **{"moves": 8} | options).typical > plain.typical


def test_a_grid_of_more_than_two_billion_cells():
    side, walls = 46_400, [(46_398, col) for col in range(46_390, 46_400)]
    grid = gw.Grid(np.broadcast_to(True, (side, side))).with_walls(walls)
    for method in ("bfs", "astar", "bidirectional"):
        assert gw.shortest_path(grid, (46_397, 46_399), (46_399, 46_399), method=method).cost == 22


BIG = gw.Grid(snake(700, 700))
JOBS = {
    "path": lambda **options: gw.shortest_path(BIG, (0, 0), (698, 0), **options).cost,
    "rules": lambda **options: gw.shortest_path(BIG, (0, 0), (698, 0), rules=gw.rules.Turns(1), **options).cost,
    "field": lambda **options: gw.distance_field(BIG, (0, 0), **options).farthest,
    "batch": lambda **options: gw.distance_matrix(BIG, [(0, 0)] * 3, [(2, 0)] * 3, workers=1, **options).sum(),
    "label": lambda **options: gw.label(BIG, **options).count,
    "clearance": lambda **options: gw.clearance(BIG, **options).sum(),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_job_reports_progress_and_can_be_interrupted_and_run_again(job):
    def interrupt(done, total):
        assert done < total
        raise KeyboardInterrupt

    reports, expected = [], job()
    with pytest.raises(KeyboardInterrupt):
        job(progress=interrupt)
    assert job(progress=lambda *report: reports.append(report)) == expected
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_everything_survives_pickling(protocol):
    def copied(value):
        data = pickle.dumps(value, protocol)
        assert set(re.findall(rb"gridwave[.a-z_]*", data)) == {b"gridwave.pickling"}
        return pickle.loads(data)

    class Local(gw.rules.Rule):
        def step(self, state, move):
            return gw.rules.Step(state)

    tiled = grid_of("S~./.#G", costs={"~": 3}, moves=gw.Moves(8, wrap=True))
    for grid in (tiled, gw.Grid(tiled.passable, frame=gw.Frame((2, 0, 0, 0, -2, 0), crs="EPSG:3857"))):
        path, regions = gw.shortest_path(grid, (0, 0), (1, 2)), gw.label(grid)
        assert gw.shortest_path(copied(grid), (0, 0), (1, 2)) == copied(path) == path
        assert (copied(grid).frame, str(gw.draw(copied(grid)))) == (grid.frame, str(gw.draw(grid)))
        assert copied(regions).perimeters.tolist() == regions.perimeters.tolist()
        for rules in (None, Local()):
            field = gw.distance_field(grid, (0, 0), rules=rules)
            assert copied(copied(field)).path_to((1, 2)) == field.path_to((1, 2))
            assert not copied(field).distance.flags.writeable


def test_a_pickle_from_a_later_release_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickling, "VERSION", pickling.VERSION + 1)
        later = pickle.dumps(gw.Moves(4))
    with pytest.raises(gw.GridwaveError, match="newer gridwave"):
        pickle.loads(later)


def test_a_searched_grid_is_freed_at_once():
    """It is in no cycle, which would keep each of a game's edited maps until the collector ran."""
    grid = gw.Grid(np.ones((9, 9), bool), moves="octile")
    gw.shortest_path(grid, (0, 0), (8, 8))
    data = weakref.ref(data_of(grid))
    del grid
    assert data() is None
