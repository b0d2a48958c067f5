"""Reads the table of kernels, and holds every kernel that may take a problem to the reference."""

import math
from collections import namedtuple
from functools import cache, lru_cache, partial

import numpy as np
import pytest
from support import as_float, open_cells, pick, random_grid, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference
from gridwave.search.choosing.choice import choose, eligible, general, solve
from gridwave.search.choosing.features import Feature
from gridwave.search.choosing.kernel_table import KERNELS, Job
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.labels.solvers import LabelQuery
from gridwave.search.paths.query import PathQuery
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import rule_table_of

# Each side crosses blocks of 8, 15 or 16 cells, and most cross a page or a word of 64.
SHAPES = [(1, 70), (66, 2), (17, 33), (31, 16), (9, 131), (58, 10), (73, 19), (34, 35)]
VOLUMES = [(1, 1, 70), (35, 2, 1), (2, 33, 3), (9, 5, 17), (17, 9, 4), (3, 17, 18), (8, 8, 8), (4, 3, 66)]
CASES = 12


class Toll(gw.rules.Rule):
    """Two states, and no change of cost: moves to the right are open on every other step."""

    def step(self, state, move):
        return None if state and move.offset[1] > 0 else gw.rules.Step(not state)


def path_query(rng, grid):
    starts, goals = (open_cells(rng, grid, pick(rng, [1, 1, 1, 4])) for _ in range(2))
    return PathQuery(graph_of(grid, None), starts, goals)


def field_query(rng, grid):
    sources = np.array(open_cells(rng, grid, pick(rng, [1, 2, 9])))
    count = len(sources)
    initial = pick(rng, [None, None, None, rng.integers(0, 40, count), rng.uniform(-3, 9, count)])
    dtype = pick(rng, [None, None, None, np.dtype(np.int16), np.dtype(np.float32)])
    limit = as_limit(pick(rng, [None, None, 21]))
    return FieldQuery(graph_of(grid, None), sources, initial=initial, limit=limit, dtype=dtype)


def reach_query(rng, grid):
    graph = graph_of(grid, None)
    limit = as_limit(pick(rng, [None, 11 * graph.least_step]))
    return FieldQuery(graph, np.array(open_cells(rng, grid, 2)), limit=limit)


def label_query(rng, grid):
    return LabelQuery(graph_of(grid, None), values=pick(rng, [None, None, rng.random(grid.shape) < 0.7]))


def state_query(rng, grid, goals=None):
    table = rule_table_of(graph_of(grid, None), Toll())
    return StateQuery(table, open_cells(rng, grid, 1), goals=goals, plain_field=partial(solve, Job.FIELD))


def state_path_query(rng, grid):
    return state_query(rng, grid, open_cells(rng, grid, 1))


def expected_cost(grid, query):
    field = np.array(reference.dijkstra_field(grid, dict.fromkeys(query.starts, 0)))
    return min(field[goal] for goal in query.goals)


def expected_field(grid, query):
    costs = [0] * len(query.sources) if query.initial is None else query.initial.tolist()
    pairs = sorted(zip(costs, map(tuple, query.sources.tolist()), strict=True), reverse=True)
    field = np.array(reference.dijkstra_field(grid, {cell: cost for cost, cell in pairs}))
    return np.where(field <= query.limit, field, math.inf)


def expected_labels(grid, query):
    return reference.label_bfs(grid, query.values)


def expected_state_cost(grid, query):
    found = reference.search_states(grid, query.sources[0], query.goals[0], [Toll()])
    return found[0] if found else math.inf


def expected_state_field(grid, query):
    return reference.state_field(grid, query.sources[0], [Toll()])


def check_path(kernel, grid, query, best):
    path = kernel.solve(query)
    assert (path.cost if path else math.inf) == pytest.approx(best, rel=1e-11, abs=0)
    if path:
        assert (path[0] in query.starts, path[-1] in query.goals) == (True, True)
        assert replay(grid, path) == pytest.approx(best, rel=1e-11, abs=0)
        for share, is_found in ((1, True), (0.999, not best)):
            query.limit = as_limit(best * share)
            assert bool(kernel.solve(query)) == is_found


def check_field(kernel, grid, query, expected):
    field = kernel.solve(query)
    np.testing.assert_allclose(
        as_float(field) * query.scale,
        expected,
        rtol=1e-5 if field.dtype == np.float32 else 1e-12,
        atol=1e-12 if query.has_negative_start else 0,
    )
    if field.dtype == np.float64:  # routes are recovered by comparing sums, so these must agree to the last bit
        np.testing.assert_array_equal(field, general(Job.FIELD).solve(query))


def check_reach(kernel, grid, query, expected):
    np.testing.assert_array_equal(kernel.solve(query), np.isfinite(expected))


def check_labels(kernel, grid, query, expected):
    assert kernel.solve(query).paint().tolist() == expected


def check_state_path(kernel, grid, query, best):
    path = kernel.solve(query)
    assert (path.cost if path else math.inf) == pytest.approx(best)


def check_state_field(kernel, grid, query, expected):
    field = kernel.solve(query)
    np.testing.assert_allclose(as_float(field.values) * field.scale, expected, rtol=1e-12)


Trial = namedtuple("Trial", "query twin check")
JOBS = {
    Job.PATH: Trial(path_query, expected_cost, check_path),
    Job.FIELD: Trial(field_query, expected_field, check_field),
    Job.REACH: Trial(reach_query, expected_field, check_reach),
    Job.LABEL: Trial(label_query, expected_labels, check_labels),
    Job.STATE_PATH: Trial(state_path_query, expected_state_cost, check_state_path),
    Job.STATE_FIELD: Trial(state_query, expected_state_field, check_state_field),
}


def problem(job, axes, seed, draw, is_prepared=False):
    rng = np.random.default_rng([seed, draw])
    grid = random_grid(rng, pick(rng, SHAPES)) if axes == 2 else random_volume(rng, pick(rng, VOLUMES))
    grid = gw.prepare(grid) if is_prepared else grid
    return grid, JOBS[job].query(rng, grid)


@lru_cache(64)
def twins_grid(*drawn):
    """One object for every job, so that its steps are worked out once."""
    return problem(Job.LABEL, *drawn)[0]


@cache
def answer(job, *drawn):
    """The twins are slow, so the kernels that take one problem share its answer."""
    return JOBS[job].twin(twins_grid(*drawn), problem(job, *drawn)[1])


@cache
def takers(job, *drawn):
    return eligible(job, problem(job, *drawn)[1])


def axes_taken(kernel):
    takes_flat = kernel.lists({Feature.FOUR_MOVES}) or kernel.lists({Feature.EIGHT_MOVES})
    return [2] * takes_flat + [3] * kernel.lists({Feature.VOLUME})


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize(
    ("kernel", "axes"),
    [(kernel, axes) for kernel in KERNELS if kernel.answers in JOBS for axes in axes_taken(kernel)],
    ids=lambda value: getattr(value, "name", f"{value}D"),
)
@seeds(CASES)
def test_a_kernel_equals_the_reference(kernel, axes, seed, monkeypatch):
    monkeypatch.setattr("gridwave.search.fields.query.MOST_WIDENED_CELLS", 0)  # so that float32 reaches a kernel
    job, is_prepared = kernel.answers, kernel.name == "landmark_astar"
    for draw in range(3000):  # until the table says that this kernel may take it, so that none is reached only by luck
        if kernel in takers(job, axes, seed, draw, is_prepared):
            break
    else:
        pytest.fail(f"No random problem suits {kernel.name}.")
    JOBS[job].check(kernel, *problem(job, axes, seed, draw, is_prepared), answer(job, axes, seed, draw))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("moves", [4, 8, "octile"])
def test_a_feature_that_no_tuned_kernel_lists_falls_to_the_general_one(job, moves):
    rng = np.random.default_rng(0)
    grid = gw.Grid(rng.random((20, 30)) > 0.1, moves=moves)
    graph_of(grid, None).features |= {"quicksand"}
    query = JOBS[job].query(rng, grid)
    kernel = choose(job, query)
    assert kernel.supports is None
    assert all(each.supports is None for each in eligible(job, query))
    JOBS[job].check(kernel, grid, query, JOBS[job].twin(grid, query))


def test_the_public_calls_read_the_table():
    grid = gw.Grid(np.ones((20, 30), bool))
    graph_of(grid, None).features |= {"quicksand"}
    paths = [gw.shortest_path(grid, (0, 0), (9, 9)), *gw.shortest_paths(grid, [(0, 0)], [(9, 9)])]
    assert [(path.method, path.cost, type(path.cost)) for path in paths] == [("bidirectional", 18, int)] * 2
    field = gw.distance_field(grid, (0, 0))
    assert (field.distance.dtype, field.path_to((9, 9)).steps) == (np.int32, 18)
    with pytest.raises(gw.GridwaveError, match="quicksand"):
        gw.shortest_path(grid, (0, 0), (9, 9), method="bfs")


def test_an_estimate_reads_the_table(monkeypatch):
    assert "bitboards" in str(gw.estimate((99, 99), "path"))
    monkeypatch.setattr("gridwave.search.choosing.choice._supporting", lambda job, _: [general(job)])
    assert "costs so far" in str(gw.estimate((99, 99), "path"))


@pytest.mark.parametrize(
    "moves", [4, *(gw.Moves(8, corners=corners) for corners in ("forbid", "one", "allow"))], ids=str
)
@seeds(12)
def test_bitboards_across_pages(seed, moves):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(56, 57), (120, 121), (9, 700), (600, 11), (250, 250)])
    grid = gw.Grid(rng.random(shape) >= pick(rng, [0.003, 0.05, 0.2, 0.33, 0.42]), moves=moves)
    start, *goals = open_cells(rng, grid, 31)
    field = as_float(gw.distance_field(grid, start).distance)
    for some in [*([goal] for goal in goals), goals[:2], goals[2:9], goals]:
        path = gw.shortest_path(grid, start, some)
        assert (path.cost if path else math.inf) == min(field[goal] for goal in some)
        assert not path or field[tuple(path.cells.T)].tolist() == list(range(len(path)))
    assert not path or replay(grid, path) == path.cost


@pytest.mark.parametrize("one_way", [False, True])
@seeds(12)
def test_bitboards_among_fences(seed, one_way):
    rng = np.random.default_rng(seed)
    shape, share = pick(rng, [(56, 57), (120, 121), (3, 700), (600, 5)]), pick(rng, [0.01, 0.15, 0.3, 0.42])
    grid = gw.Grid(rng.random(shape) >= pick(rng, [0, 0.05]))
    for side in ((0, 1), (1, 0)):
        for order in (1, -1)[: 1 + one_way]:
            cells = np.argwhere(rng.random(np.subtract(shape, side)) < share)
            grid = grid.with_fences(*(cells, cells + side)[::order], one_way=one_way)
    cells = open_cells(rng, grid, 24)
    starts, goals = cells[: pick(rng, [1, 1, 4])], cells[4:]
    assert choose(Job.PATH, PathQuery(graph_of(grid, None), starts, goals[:1])).name == "bitboard_astar"
    field = as_float(gw.distance_field(grid, starts).distance)
    paths = [gw.shortest_path(grid, starts, goal) for goal in goals]
    assert [path.cost if path else math.inf for path in paths] == [field[goal] for goal in goals]
    assert all(path[0] in starts and replay(grid, path) == path.cost for path in paths if path)
    nearest = gw.shortest_path(grid, starts, goals)
    assert (replay(grid, nearest) if nearest else math.inf) == min(field[goal] for goal in goals)
    firsts = [starts[0]] * len(goals)
    assert gw.shortest_paths(grid, firsts, goals) == [gw.shortest_path(grid, starts[0], goal) for goal in goals]


@seeds(8)
def test_bitboards_walk_a_corridor_of_fences_that_leak_backward(seed):
    rng = np.random.default_rng(seed)
    rows, cols = pick(rng, [(40, 9), (12, 70)])
    above = np.argwhere(np.ones((rows - 1, cols), bool))
    above = above[above[:, 1] != np.where(above[:, 0] % 2, 0, cols - 1)]
    below, is_tight = np.add(above, (1, 0)), rng.random(len(above)) < pick(rng, [0, 0.9])
    grid = gw.Grid(np.ones((rows, cols), bool)).with_fences(above, below, one_way=True)
    grid = grid.with_fences(below[is_tight], above[is_tight], one_way=True)
    for row, col in open_cells(rng, grid, 5):
        path = gw.shortest_path(grid, (0, 0), (row, col))
        assert path.cost == replay(grid, path) == row * cols + (cols - 1 - col if row % 2 else col)
        assert path[0] == (0, 0)


@pytest.mark.parametrize("count", [18, 26])
@seeds(8)
def test_bricks_cut_no_corner(seed, count):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(9, 13, 17), (12, 8, 16), (3, 21, 10)])
    grid = gw.Grid(rng.random(shape) >= pick(rng, [0.02, 0.15, 0.35]), moves=gw.Moves(count, corners="forbid"))
    query = FieldQuery(graph_of(grid, None), np.array(open_cells(rng, grid, 2)))
    kernel = choose(Job.FIELD, query)
    assert kernel.name == "brick_steps"
    np.testing.assert_array_equal(as_float(kernel.solve(query)), general(Job.FIELD).solve(query))
