"""Calls with very many sources, targets or goals: each quick way gives the answer of the plain one."""

import math
import pickle
import tracemalloc

import numpy as np
import pytest
from support import (
    FRAMES,
    VOLUME_KINDS,
    as_float,
    pick,
    random_grid,
    random_moves,
    random_volume,
    seeds,
)

import gridwave as gw
from gridwave.grid import cells
from gridwave.grid.grid import data_of
from gridwave.grid.nearest import distances_between
from gridwave.grid.nearest_many import nearest_to_each
from gridwave.search import ends
from gridwave.search.choosing.choice import choose, eligible, general
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields import targets
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.paths import batches

HEXES = ["hex", "hex-even-r", "hex-odd-q", "hex-even-q"]
TURNED, SHEARED = gw.Frame((3, -8, 0, 4, 6, 0)), gw.Frame((1, 2, 0, 0, -1, 0))


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("moves", [4, 8, 6, 18, 26])
@seeds(16)
def test_passes_over_rows_fill_a_map_with_no_wall(moves, seed):
    rng = np.random.default_rng([seed, moves])
    shape = (*rng.integers(1, 12, 1 if moves in (4, 8) else 2).tolist(), pick(rng, [1, 2, 7, 8, 9, 64, 67, 130]))
    sources = np.argwhere(rng.random(shape) < pick(rng, [0, 0.003, 0.03, 0.5]))
    graph = graph_of(np.ones(shape, bool), gw.Moves(moves, metric="steps"))
    query = FieldQuery(graph, sources, limit=as_limit(pick(rng, [None, None, 0, 5])))
    kernel = eligible(Job.FIELD, query)[0]
    assert kernel.name == "row_steps"
    np.testing.assert_array_equal(as_float(kernel.solve(query)), general(Job.FIELD).solve(query))


@pytest.mark.parametrize("wall", [(0, 0), (2, 63), (1, 64), (2, 69)])
def test_one_wall_rules_the_passes_out(wall):
    query = FieldQuery(graph_of(gw.Grid(np.ones((3, 70), bool)).with_walls(wall), None), np.array([[1, 1], [1, 2]]))
    assert choose(Job.FIELD, query).name != "row_steps"


@seeds(30)
def test_a_mask_of_sources_gives_the_field_of_their_list(seed):
    rng = np.random.default_rng(seed)
    grid = pick(rng, [random_grid(rng), random_volume(rng), gw.Grid(np.ones((9, 70), bool))])
    mask = grid.passable & (rng.random(grid.shape) < 0.2)
    listed, packed = gw.distance_field(grid, np.argwhere(mask)), gw.distance_field(grid, mask)
    mask[...] = False  # the field has its own copy
    for field in (packed, pickle.loads(pickle.dumps(packed))):
        assert repr(field) == repr(listed)
        assert not field.sources.flags.writeable
        for part in ("distance", "sources", "nearest"):
            np.testing.assert_array_equal(getattr(field, part), getattr(listed, part))


def test_a_mask_of_sources_is_not_listed():
    mask = np.random.default_rng(0).random((500, 500)) < 0.5
    grid = gw.Grid(np.ones_like(mask))
    tracemalloc.start()
    field = gw.distance_field(grid, mask)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * field.distance.nbytes


@pytest.mark.filterwarnings("ignore:Skipped")
@seeds(150)
def test_a_matrix_that_stops_at_its_targets_equals_one_of_whole_fields(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    grid = pick(rng, [random_grid, random_grid, random_volume])(rng)
    sources, ends, avoid = (rng.integers(0, grid.shape, (rng.integers(1, 6), len(grid.shape))) for _ in range(3))
    options = {"max_cost": pick(rng, [None, None, 7]), "avoid": pick(rng, [None, None, avoid]), "workers": 1}
    monkeypatch.setattr(targets, "_ALWAYS_WORTH_SETTLING", pick(rng, [20, 10**6, 10**6]))
    found = gw.distance_matrix(grid, sources, ends, **options)
    monkeypatch.setattr(targets.NearTargets, "costs_from", lambda *_: None)
    np.testing.assert_array_equal(found, gw.distance_matrix(grid, sources, ends, **options))


def test_near_cells_need_no_field_once_a_pocket_is_known(monkeypatch):
    fields, whole_field = [], batches.distances
    monkeypatch.setattr(batches, "distances", lambda *given, **more: fields.append(1) or whole_field(*given, **more))
    grid = gw.Grid(np.ones((400, 400), bool))
    cells = [(200 + step, 200 + step) for step in range(0, 20, 2)]
    assert gw.distance_matrix(grid, cells, cells, workers=1)[0, -1] == 36
    assert not fields
    pocket = grid.with_walls([(217, 218), (219, 218), (218, 217), (218, 219)])
    assert gw.distance_matrix(pocket, cells, cells, workers=1)[0, -2:].tolist() == [32, math.inf]
    assert len(fields) <= 1


def scattered(rng, kinds):
    """A map or a volume with a few open cells, or many, and cells to measure from."""
    is_volume = kinds is VOLUME_KINDS
    shape = tuple(rng.integers(1, 9 if is_volume else 26, 2 + is_volume).tolist())
    mask = rng.random(shape) < pick(rng, [0.01, 0.1, 0.6])
    mask.flat[rng.integers(mask.size)] = True
    frames = [None, None, FRAMES[1], TURNED, SHEARED] + [FRAMES[2]] * 2 * (kinds is not HEXES)
    place = {"spacing": pick(rng, [None, (3, 1, 2)])} if is_volume else {"frame": pick(rng, frames)}
    moves = random_moves(rng, shape, kinds)
    moves = gw.Moves(moves.kind, metric="steps", wrap=moves.wrap) if kinds is HEXES else moves  # for any frame
    return gw.Grid(mask, moves=moves, **place), rng.integers(0, shape, (25, len(shape)))


@pytest.mark.parametrize("kinds", [[4], HEXES, VOLUME_KINDS], ids=["squares", "hexes", "cubes"])
@seeds(60)
def test_many_cells_snap_as_each_would_alone(kinds, seed):
    grid, cells = scattered(np.random.default_rng(seed), kinds)
    assert nearest_to_each(data_of(grid), cells).tolist() == [list(grid.nearest_open(cell)) for cell in cells]


@pytest.mark.parametrize("kinds", [[4], HEXES], ids=["squares", "hexes"])
@seeds(80)
def test_approach_comes_nearest_to_one_of_many_goals(kinds, seed):
    rng = np.random.default_rng(seed)
    grid, goals = scattered(rng, kinds)
    start = np.argwhere(grid.passable)[0]
    cost = as_float(gw.distance_field(grid, start).distance)
    reached, goals = np.argwhere(cost < math.inf), goals[cost[tuple(goals.T)] == math.inf]
    if len(goals):
        layout = grid.shape, data_of(grid).frame, grid.moves
        gaps = np.min([distances_between(*layout, goal[None], reached) for goal in goals], axis=0)
        nearest = reached[gaps <= gaps.min() * (1 + 1e-9)]
        path = gw.approach(grid, start, goals)
        assert list(path[-1]) in nearest.tolist()
        assert path.cost == pytest.approx(cost[tuple(nearest.T)].min())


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


@pytest.mark.parametrize("count", [0, 6, 7, 20])
def test_cells_go_to_tuples_and_back_in_pieces(count, monkeypatch):
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 3)
    array = np.argwhere(MASK)[:count]
    assert cells.listed(array) == [tuple(cell) for cell in array.tolist()]
    np.testing.assert_array_equal(cells.as_cells(iter(cells.listed(array)), MASK.shape), array)
    with pytest.raises(gw.GridwaveError, match="must be a"):
        cells.as_cells([*cells.listed(array), (0, 0, 0)], MASK.shape)
