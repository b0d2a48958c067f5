import math

import numpy as np
import pytest
from scipy import ndimage
from support import (
    SHAPES,
    as_float,
    digits,
    grid_of,
    layouts,
    open_cells,
    pick,
    random_grid,
    random_mask,
    random_moves,
    replay,
    seeds,
    snake,
)

import gridwave as gw
from gridwave import reference
from gridwave.grid.grid import data_of
from gridwave.search.choosing.giving_way import GaveWayError
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.solvers import layer_steps, queue_steps
from gridwave.search.graph import graph_of

MAZE = "S..#./##.#./...../.###./...#G"


def test_worked_maze():
    field = gw.distance_field(grid_of(MAZE), (0, 0))
    assert (field.distance[2, 0], field.distance[0, 4], field.farthest) == (6, 8, ((4, 2), 10))
    assert [len(layer) for layer in field.layers()] == [1, 1, 1, 1, 1, 2, 2, 3, 3, 1, 1]
    assert field.distance.dtype == np.int32


@pytest.mark.parametrize(("box", "minutes"), [("211/110/011", 4), ("211/011/101", None)])
def test_rot_spreads(box, minutes):
    field = gw.distance_field(gw.Grid.from_tiles(digits(box), walls=[0]), digits(box) == 2)
    assert (field.farthest[1] if field.reached[digits(box) > 0].all() else None) == minutes


@pytest.mark.usefixtures("either_kernel")
@seeds(100)
def test_unit_field_equals_the_reference(seed, once):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng, pick(rng, [*SHAPES, (31, 32), (33, 49), (48, 15)]))
    kind = gw.Moves(pick(rng, [4, 8]), corners=pick(rng, ["forbid", "one", "allow"]))
    grid = gw.Grid(mask, moves=kind if seed % 3 else random_moves(rng, mask.shape, [4, 8, "hex-odd-q"]))
    sources, limit = open_cells(rng, grid, pick(rng, [1, 1, 3, 20])), pick(rng, [None, None, 0, 5, 17])
    moves = gw.Moves(grid.moves.kind, corners=grid.moves.corners, wrap=grid.moves.wrap)
    expected = np.array(once(reference.bfs_field, grid, sources))
    expected[expected > (math.inf if limit is None else limit)] = -1
    dtype = pick(rng, [None, np.int16, np.int64])
    field = gw.distance_field(grid, sources, max_cost=limit, dtype=dtype, moves=moves)
    np.testing.assert_array_equal(field.distance, expected)
    assert field.distance.dtype == (dtype or np.int32)
    np.testing.assert_array_equal(gw.reachable(grid, sources, max_cost=limit, moves=moves), expected >= 0)


@pytest.mark.usefixtures("either_kernel")
@seeds(100)
def test_any_field_equals_the_reference(seed, once):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    sources = open_cells(rng, grid, pick(rng, [1, 2, 6]))
    starts = [rng.integers(0, top, len(sources)) for top in (1, 1, 4, 200_000, 2**31 - 9000)]
    initial = pick(rng, [*starts, rng.uniform(0, 5, len(sources))])
    cheapest = {cell: cost for cost, cell in sorted(zip(initial.tolist(), sources, strict=True), reverse=True)}
    expected = np.array(once(reference.dijkstra_field, grid, cheapest))
    field = gw.distance_field(grid, sources, initial=initial)
    np.testing.assert_allclose(as_float(field.distance), expected, rtol=1e-12)
    np.testing.assert_array_equal(gw.reachable(grid, sources), np.isfinite(expected))

    limit = pick(rng, expected[np.isfinite(expected)])
    limited = gw.distance_field(grid, sources, initial=initial, max_cost=limit)
    np.testing.assert_array_equal(limited.reached, expected <= limit * (1 + 1e-9))
    for cell in open_cells(rng, grid, 4):
        if path := field.path_to(cell):
            first = field.nearest[cell]
            assert (path[0], path[-1]) == (sources[first], cell)
            assert initial[first] + replay(grid, path) == pytest.approx(expected[cell], rel=1e-12)
        assert bool(path) == np.isfinite(expected[cell])


@seeds(80)
def test_flow_leads_every_cell_to_its_nearest_source_at_its_distance(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    sources = open_cells(rng, grid, 3)
    field = gw.distance_field(grid, sources, toward=True)
    ends = np.indices(grid.shape).transpose(1, 2, 0)
    for _ in range(ends.size // 2):
        before, ends = ends, field.step(ends.reshape(-1, 2)).reshape(ends.shape)
        if not data_of(grid).links:
            np.testing.assert_array_equal((before + field.flow[before[..., 0], before[..., 1]]) % grid.shape, ends)
        if np.array_equal(before, ends):
            break
    np.testing.assert_array_equal(ends[field.reached], np.array(sources)[field.nearest[field.reached]])
    np.testing.assert_array_equal(ends[~field.reached], np.argwhere(~field.reached))
    assert data_of(grid).links or not field.flow[~field.reached].any()
    assert (field.nearest[~field.reached] == -1).all()
    for cell in open_cells(rng, grid, 3):
        outward = reference.dijkstra_field(grid, {cell: 0})
        best = min(outward[row][col] for row, col in sources)
        assert as_float(field.distance[cell]) == pytest.approx(best)
        assert best == math.inf or replay(grid, field.path_from(cell)) == pytest.approx(best)


@seeds(20)
def test_a_tie_goes_to_the_earliest_source(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(random_mask(rng, (12, 19)), moves=pick(rng, [4, 8, "hex"]))
    sources = open_cells(rng, grid, 5)
    each = np.array([as_float(reference.bfs_field(grid, [source])) for source in sources])
    expected = np.where(np.isfinite(each.min(axis=0)), each.argmin(axis=0), -1)
    np.testing.assert_array_equal(gw.distance_field(grid, sources).nearest, expected)


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("width", [1, 2], ids=["queue", "tiles"])
@pytest.mark.parametrize("moves", [4, 8])
def test_distances_past_sixteen_bits(width, moves):
    mask = np.repeat(snake(271, 520), width, axis=0)
    expected = gw.distance_field(gw.Grid(mask, moves=moves), (0, 0), initial=0.5).distance - 0.5
    field = gw.distance_field(mask, (0, 0), moves=moves)
    assert field.farthest[1] > 65_535
    np.testing.assert_array_equal(as_float(field.distance), expected)
    with pytest.raises(OverflowError, match="32,767"):
        gw.distance_field(mask, (0, 0), dtype=np.int16)


@pytest.mark.parametrize(("initial", "dtype"), [([0, 64_990], None), ([7, 3], np.int16), ([0, 70_000], None)])
def test_tiles_across_laps_and_types(initial, dtype):
    mask, sources = np.ones((50, 70), bool), [(0, 0), (49, 69)]
    mask[:, 40] = False
    expected = gw.distance_field(mask, sources, initial=np.array(initial, float), dtype=np.float32).distance
    field = gw.distance_field(mask, sources, initial=initial, dtype=dtype)
    np.testing.assert_array_equal(as_float(field.distance), expected)


def test_a_long_maze_is_counted_along_its_corridor():
    mask = snake(255, 520)
    expected = np.full(mask.shape, -1)
    walk = [(row, col) for row in range(255) for col in range(520)[:: -1 if row % 4 == 2 else 1] if mask[row, col]]
    expected[tuple(np.transpose(walk))] = range(len(walk))
    np.testing.assert_array_equal(gw.distance_field(mask, (0, 0)).distance, expected)


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize(("moves", "metric"), [(4, "taxicab"), (8, "chessboard")])
def test_distance_transform_equals_scipy(moves, metric):
    mask = np.random.default_rng(0).random((130, 75)) > 0.002
    field = gw.distance_field(np.ones_like(mask), ~mask, moves=moves)
    np.testing.assert_array_equal(field.distance, ndimage.distance_transform_cdt(mask, metric))


def test_a_limit_holds_and_results_are_not_overwritten():
    grid = grid_of("......")
    first = gw.distance_field(grid, (0, 0), max_cost=2)
    gw.distance_field(grid, (0, 5))
    assert first.distance.tolist() == [[0, 1, 2, -1, -1, -1]]
    for array in (first.distance, first.reached, first.nearest, first.flow):
        assert not array.flags.writeable


def test_three_steps_of_a_tenth_fit_in_three_tenths():
    for cost in ([[0.1] * 5], [[0.1] * 4 + [7]]):
        assert gw.distance_field(gw.Grid.from_cost(cost), (0, 0), max_cost=0.3).reached.sum() == 4


def test_large_costs_stay_exact():
    field = gw.distance_field(gw.Grid.from_cost(np.array([[1, 2**24, 1, 1]], np.float32)), (0, 0))
    assert field.distance.tolist() == [[0, 2**24, 2**24 + 1, 2**24 + 2]]


def test_nearest_is_by_travel_and_not_by_straight_line():
    assert gw.distance_field(grid_of(".#..../.#.###/...###"), [(0, 0), (0, 5)]).nearest[0, 2] == 1


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        (np.ones((1, 129), bool), {"dtype": np.int8}),
        (np.ones((1, 3), bool), {"initial": 2**31 - 2}),
        (np.ones((1, 3), bool), {"initial": 40_000, "dtype": np.int16}),
        (gw.Grid.from_cost([[1, 1e308, 1e308]]), {}),
        (gw.Grid.from_cost([[1e308, 1e308, 1e308]]), {}),
        (gw.Grid.from_cost([[1, 3e38, 3e38]]), {"dtype": np.float32}),
        (gw.Grid.from_cost([[1, 3e38, 3e38]]), {"dtype": np.float32, "max_cost": 1e39}),
        (gw.Grid.from_cost([[1, 7e4]]), {"dtype": np.float16}),
    ],
)
def test_an_overflow_is_an_error(grid, options):
    with pytest.raises(OverflowError):
        gw.distance_field(grid, (0, 0), **options)


def test_a_narrow_type_is_used_to_its_very_top():
    assert gw.distance_field(np.ones((1, 128), bool), (0, 0), dtype=np.int8).farthest == ((0, 127), 127)
    assert gw.distance_field(np.ones((1, 200), bool), (0, 0), dtype="i1", max_cost=127).reached.sum() == 128


def test_a_type_that_would_round_or_has_no_minus_one_is_refused():
    with pytest.raises(ValueError, match="round"):
        gw.distance_field(np.ones((2, 2), bool), (0, 0), moves="octile", dtype=int)
    with pytest.raises(ValueError, match="signed"):
        gw.distance_field(np.ones((2, 2), bool), (0, 0), dtype=np.uint8)


def test_float32_keeps_its_precision_and_the_routes():
    grid = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 9, (90, 70)), moves="octile")
    narrow, wide = (gw.distance_field(grid, (3, 4), dtype=dtype) for dtype in (np.float32, None))
    np.testing.assert_allclose(narrow.distance, wide.distance, rtol=3e-7)
    assert list(narrow.path_to((80, 60))) == list(wide.path_to((80, 60)))


def test_the_wrong_direction_names_the_fix():
    grid = gw.Grid.from_cost([[5, 1, 3]])
    with pytest.raises(ValueError, match="toward=True"):
        gw.distance_field(grid, (0, 0)).path_from((0, 2))
    with pytest.raises(ValueError, match="toward=False"):
        gw.distance_field(grid, (0, 0), toward=True).path_to((0, 2))


def test_sources_on_walls_or_none_at_all():
    grid = grid_of("#..")
    with pytest.warns(UserWarning, match="wall"):
        assert gw.distance_field(grid, [(0, 0), (0, 2)]).nearest.tolist() == [[-1, 1, 1]]
    with pytest.raises(ValueError, match=r"np\.ones_like"):
        gw.distance_field(grid, (0, 0))
    empty = gw.distance_field(grid, [])
    assert (empty.farthest, list(empty.layers()), empty.nearest.max()) == (None, [], -1)


def test_any_memory_layout_gives_one_result():
    cost = np.random.default_rng(0).uniform(1, 5, (9, 70))
    for build, array in ((gw.Grid.from_cost, cost), (gw.Grid, cost < 4.5)):
        first, *rest = (gw.distance_field(build(each), cost < 1.1).distance for each in layouts(array))
        assert all(np.array_equal(first, other) for other in rest)


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("seed", range(24))
def test_a_field_by_layers_is_the_same_from_any_source(seed, once):
    """The words are aligned to the source, and a winding route comes back to one many layers later."""
    rng = np.random.default_rng(seed)
    mask = rng.random(rng.integers(8, 70, 2)) > (0, 0.2, 0.35)[seed % 3]
    if seed % 2:
        mask[:, 4::8], mask[-1, 4::16], mask[0, 12::16] = False, True, True
    grid, cells = gw.Grid(mask), np.argwhere(mask)
    for side in ((0, 1), (1, 0), (0, -1), (-1, 0)) if seed >= 12 else ():
        fenced = 1 + np.argwhere(rng.random(np.subtract(mask.shape, 2)) < (0.3, 0.1, 0.02)[seed % 3])
        grid = grid.with_fences(fenced, fenced + side, one_way=True)
    for source in map(tuple, cells[[0, -1, *rng.integers(len(cells), size=3)]].tolist()):
        found = layer_steps(FieldQuery(graph_of(grid, None), np.array([source])))
        assert found.tolist() == once(reference.bfs_field, grid, [source])


def test_a_field_by_layers_gives_way_where_routes_wind():
    mask = np.ones((400, 1200), bool)
    mask[3::4], mask[3::8, -1], mask[7::8, 0] = False, True, True
    query = FieldQuery(graph_of(mask, None), np.array([(200, 600)]))
    with pytest.raises(GaveWayError):
        layer_steps(query)
    assert np.array_equal(gw.distance_field(mask, (200, 600)).distance, queue_steps(query))


def test_a_path_uses_the_cheapest_of_several_cells():
    field = gw.distance_field(gw.parse("....#."), (0, 0))
    cells = [(0, 5), (0, 3), (0, 2), (0, 4)]
    assert field.path_to(cells)[-1] == field.path_from(cells)[0] == (0, 2)
    assert field.path_to([(0, 4), (0, 5)]) is field.path_to([]) is None
