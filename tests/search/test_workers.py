"""Fields on several threads. Each is also a stress test: many more threads than cores, on a few small districts."""

import os
import threading

import numpy as np
import pytest
from support import pick, seeds, snake

import gridwave as gw
from gridwave.search.fields import solvers

SHAPE = (1031, 1283)


@pytest.fixture(autouse=True)
def shared(monkeypatch):
    """Small maps are shared too. The list gets the number of kernels that explored something, for each field."""
    counts, run_together = [], solvers.run_together

    def counting(kernels, *others):
        run_together(kernels, *others)
        counts.append(sum(kernel.explored > 0 for kernel in kernels))

    monkeypatch.setattr(solvers, "CELLS_PER_WORKER", 1)
    monkeypatch.setattr(solvers, "run_together", counting)
    return counts


def with_fences(rng):
    cells = np.argwhere(rng.random((SHAPE[0] - 1, SHAPE[1])) < 0.05)
    return gw.Grid(np.ones(SHAPE, bool), moves=8).with_fences(cells, np.add(cells, (1, 0)))


GRIDS = {
    "steps": lambda rng: gw.Grid(rng.random(SHAPE) > 0.25, moves=pick(rng, [4, 8])),
    "fences": with_fences,
    "costs": lambda rng: gw.Grid.from_cost(rng.uniform(1, 3, SHAPE), moves=pick(rng, [4, "octile"])),
    "heights": lambda rng: gw.Grid.from_heights(rng.normal(0, 0.05, SHAPE), moves=pick(rng, ["octile", 16])),
    "volume": lambda rng: gw.Grid.from_cost(rng.uniform(1, 3, (33, 140, 150)), moves=pick(rng, [6, 26])),
}


@pytest.mark.parametrize("kind", GRIDS)
@seeds(int(os.environ.get("STRESS_ROUNDS", "2")))
def test_a_field_is_the_same_on_any_number_of_threads(seed, kind, shared):
    rng = np.random.default_rng(seed)
    grid = GRIDS[kind](rng)
    cells = np.argwhere(grid.passable)
    sources = cells[rng.integers(len(cells), size=pick(rng, [3, 40]))]
    options = {"initial": pick(rng, [None, rng.integers(0, 99, len(sources))]), "max_cost": pick(rng, [None, 400])}
    alone = gw.distance_field(grid, sources, workers=1, **options).distance
    for workers in (2, 9) * 50:  # on a busy machine, one thread may finish before another has begun
        assert gw.distance_field(grid, sources, workers=workers, **options).distance.tobytes() == alone.tobytes()
        if workers == 9 and max(shared) > 1:
            break
    assert shared[0] == 1 < max(shared)


def test_laps_on_several_threads():
    mask = snake(333, 430).repeat(3, axis=0).repeat(3, axis=1)
    alone, together = (gw.distance_field(mask, [(0, 0), (998, 3)], workers=workers).distance for workers in (1, 4))
    assert alone.max() > 65_536
    np.testing.assert_array_equal(alone, together)


def test_links_keep_to_one_thread(shared):
    plain = gw.Grid(np.ones(SHAPE, bool))
    for grid in (plain, plain.with_cost((500, 0), 2)):
        field = gw.distance_field(grid.with_links((0, 0), (1000, 1000)), (0, 0), workers=4)
        assert (field.distance[1000, 1001], field.distance[1000, 100], field.distance[0, 300]) == (2, 901, 300)
    assert shared == [1, 1]


def test_an_interruption_ends_every_thread():
    def interrupt(done, total):
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        gw.distance_field(np.ones((2000, 2000), bool), (0, 0), workers=3, progress=interrupt)
    assert threading.active_count() == before


def test_threads_that_cannot_start_are_done_without(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    grid = gw.Grid.from_cost(np.ones(SHAPE)).with_cost((5, 5), 2)
    assert gw.distance_field(grid, (0, 0), workers=3).distance[-1, -1] == sum(SHAPE) - 2


def test_workers_must_be_a_count():
    with pytest.raises(gw.GridwaveError, match="workers"):
        gw.distance_field([[True]], (0, 0), workers=0)
