"""Prepared grids give the costs that unprepared ones do."""

import math
import pickle

import numpy as np
import pytest
from support import open_cells, pick, random_grid, random_sides, random_volume, replay, seeds

import gridwave as gw
from gridwave.grid.grid import data_of, from_data

NOISE = np.random.default_rng(0).uniform(1, 9, (60, 70))


def landmarks_of(grid):
    return data_of(grid).landmarks


def assert_same_costs(rng, grid, pairs=4, **options):
    plain = from_data(data_of(grid).with_landmarks(None))
    for _ in range(pairs if grid.passable.any() else 0):
        ends = open_cells(rng, grid, pick(rng, [1, 1, 3])), open_cells(rng, grid, 1)
        path, expected = (gw.shortest_path(each, *ends, **options) for each in (grid, plain))
        assert (path.cost if path else math.inf) == pytest.approx(expected.cost if expected else math.inf, rel=1e-11)
        if path and not options:
            assert replay(grid, path) == pytest.approx(path.cost, rel=1e-11)


def edited(rng, grid):
    data, (cells, others) = data_of(grid), rng.integers(0, grid.shape, (2, 9, len(grid.shape)))
    edits = [lambda: grid.with_walls(cells), lambda: grid.with_links(cells, others, 0.5, one_way=True)]
    if not data.heights:
        edits.append(lambda: grid.without_walls(cells))
    if not data.move_costs:
        edits += [lambda: grid.with_cost(cells[data.are_open(cells)], pick(rng, [0.01, 3, 1e4, math.inf]))] * 2
    if len(grid.shape) == 2 and not data.body and grid.moves in (gw.Moves(4), gw.Moves("octile")):
        edits.append(lambda: grid.with_fences(*random_sides(rng, grid, 0.05), one_way=True))
    return pick(rng, edits)()


@seeds(60)
def test_costs_stay_the_same_through_edits(seed):
    rng = np.random.default_rng(seed)
    grid = gw.prepare(random_grid(rng, (21, 35)) if seed % 4 else random_volume(rng))
    for _ in range(3):
        assert_same_costs(rng, grid)
        assert_same_costs(rng, grid, 1, avoid=rng.integers(0, grid.shape, (9, len(grid.shape))))
        grid = edited(rng, grid)


@seeds(12)
def test_costs_stay_the_same_for_bodies(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid.from_cost(np.where(rng.random(NOISE.shape) < 0.02, np.inf, NOISE), moves="octile")
    body = pick(rng, [{"radius": 1}, {"size": (2, 3)}])
    grid = gw.prepare(gw.inflate(grid, **body)) if seed % 3 else gw.inflate(gw.prepare(grid), **body)
    for _ in range(3):
        assert_same_costs(rng, grid)
        grid = edited(rng, grid)


@pytest.mark.parametrize("options", [{"moves": 8}, {"rules": gw.rules.WallBreaks(2)}, {"rules": gw.rules.Turns(3)}])
def test_other_moves_and_rules_are_not_misled(options):
    rng = np.random.default_rng(1)
    assert_same_costs(rng, gw.prepare(gw.Grid.from_cost(np.where(NOISE > 7, np.inf, NOISE)[:20, :20])), **options)


@pytest.mark.parametrize("charge", ["enter", "mean"])
@pytest.mark.parametrize(("scale", "ridge"), [(1, 1e7), (1, 1e40), (1e-150, 1), (1e150, 1), (1e-310, 1), (0, 1)])
def test_costs_that_float32_cannot_hold(scale, ridge, charge):
    cost = NOISE * scale
    cost[:, 30] *= ridge
    assert_same_costs(np.random.default_rng(2), gw.prepare(gw.Grid.from_cost(cost, charge=charge, moves="octile")), 8)


def test_which_edits_keep_the_landmarks():
    grid = gw.prepare(gw.Grid.from_cost(NOISE).with_walls((5, 5)))
    kept = [grid.with_walls((1, 1)), grid.with_fences((0, 0), (0, 1)), grid.with_cost([(1, 1), (2, 2)], [9, math.inf])]
    assert [landmarks_of(each) for each in kept] == [landmarks_of(grid)] * 3 != [None] * 3
    dropped = [grid.without_walls((5, 5)), grid.with_cost((5, 5), 99), grid.with_cost((1, 1), 0.5)]
    assert [landmarks_of(each) for each in [*dropped, grid.with_links((0, 0), (9, 9))]] == [None] * 4


@pytest.mark.parametrize("left", [0, 36])
def test_each_region_gains_even_after_pickling_and_with_cells_to_avoid(left):
    grid = gw.Grid.from_cost(
        np.where(np.arange(70) == 35, np.inf, NOISE), moves="hex"
    )  # which counts cells, not blocks
    prepared, ends = pickle.loads(pickle.dumps(gw.prepare(grid))), ((9, left + 4), (50, left + 25))
    path, plain = gw.shortest_path(prepared, *ends, avoid=(0, 0)), gw.shortest_path(grid, *ends, method="dijkstra")
    assert path.cost == pytest.approx(plain.cost)
    assert path.explored < plain.explored / 3


def test_a_map_with_no_open_cell():
    assert gw.shortest_path(gw.prepare(np.zeros((3, 3), bool)), (0, 0), (1, 1)) is None


def test_short_memory_gives_fewer_landmarks(monkeypatch):
    grid = gw.Grid.from_cost(NOISE)
    monkeypatch.setattr("gridwave.runtime.memory.UNCHECKED_BYTES", 0)
    monkeypatch.setattr("gridwave.runtime.memory.available", lambda: 70 * NOISE.size)
    assert landmarks_of(gw.prepare(grid)).table.nbytes == 32 * NOISE.size


def test_an_estimate_counts_the_landmarks():
    plain, prepared = (gw.estimate(NOISE.shape, "field", costs=True, prepared=flag) for flag in (False, True))
    assert prepared.typical - plain.typical == landmarks_of(gw.prepare(gw.Grid.from_cost(NOISE))).table.nbytes


def test_progress_climbs_once():
    calls = []
    gw.prepare(gw.Grid.from_cost(NOISE), progress=lambda done, total: calls.append((done, total)))
    assert [done for done, _ in calls] == sorted(done for done, _ in calls)
    assert [done == total for done, total in calls] == [False] * (len(calls) - 1) + [True]


@pytest.mark.parametrize("seed", range(6))
def test_a_field_by_blocks_follows_the_landmarks_to_the_same_cost(seed):
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:
        grid = gw.Grid.from_heights(rng.random((150, 170)) / 3)
    else:
        shape, moves = ((150, 170), "octile") if seed % 3 == 1 else ((34, 50, 36), 26)
        grid = gw.Grid.from_cost(rng.uniform(1, 30, shape), moves=moves)
    cells = np.argwhere(grid.passable)
    shut = cells[rng.integers(1, len(cells) - 1, 40)]
    prepared, field = gw.prepare(grid).with_walls(shut), gw.distance_field(grid.with_walls(shut), cells[0]).distance
    paths = [gw.shortest_path(prepared, cells[0], goal) for goal in cells[[-1, *rng.integers(len(cells), size=5)]]]
    assert paths[0].method == "field"
    assert all(path.cost == pytest.approx(field[path[-1]], rel=1e-12) for path in paths if path)
    assert paths[0].explored < gw.shortest_path(grid, cells[0], cells[-1]).explored
