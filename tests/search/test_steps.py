"""Steps that differ: heights, move costs, links, fences and 16 moves."""

import math
import pickle

import numpy as np
import pytest
from support import as_float, grid_of, open_cells, pick, random_grid, random_sides, replay, seeds, snake

import gridwave as gw
from gridwave import reference, rules
from gridwave.grid.grid import data_of
from gridwave.search.choosing.choice import eligible, general
from gridwave.search.choosing.kernel_table import KERNELS, Job
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import as_limit, graph_of

HUNDRED_METRES = gw.Frame((100, 0, 0, 0, -100, 0))
OPEN = gw.Grid(np.ones((2, 2), bool))


def cost(grid, start, goal, **options):
    path = gw.shortest_path(grid, start, goal, **options)
    return path and path.cost


@pytest.mark.parametrize(("pace", "up", "down"), [("tobler", 101.43, 71.47), ("naismith", 132, 52.002)])
def test_walking_times(pace, up, down):
    hill = gw.Grid.from_heights([[0, 10]], pace=pace, frame=HUNDRED_METRES)
    assert [cost(hill, (0, 0), (0, 1)), cost(hill, (0, 1), (0, 0))] == pytest.approx([up, down], abs=0.005)


def test_toblers_pace_is_right_to_rounding_on_every_slope():
    slopes = np.concatenate([np.linspace(-0.3, 0.3, 601), np.linspace(-200, 200, 1001)])
    grid = gw.Grid.from_heights(np.column_stack([0 * slopes, slopes]), moves=[(0, 1)])
    times = gw.distance_field(grid, [(row, 0) for row in range(len(slopes))]).distance[:, 1]
    np.testing.assert_allclose(times, 0.6 * np.exp(3.5 * np.abs(slopes + 0.05)), rtol=3e-13)


def test_lengths_in_feet_are_walked_in_metres():
    feet = gw.Frame((1000, 0, 0, 0, -1000, 0), crs="EPSG:2227")
    path = gw.shortest_path(gw.Grid.from_heights([[5, 5]], pace="naismith", frame=feet), (0, 0), (0, 1))
    assert (path.cost, path.length) == pytest.approx((0.72 * 304.8006, 1000))


def test_a_pace_of_ones_own():
    grid = gw.Grid.from_heights([[0, 5, 2], [0, 1, 2]], pace=lambda s: np.where(s <= 1, 1, np.inf), moves=4)
    assert (cost(grid, (0, 0), (0, 2)), cost(grid, (0, 1), (0, 0))) == (4, 1)


def test_friction_and_the_steepest_slope():
    flat = gw.Grid.from_heights([[-7, -7, -7]], pace="naismith", friction=[[1, 3, math.inf]])
    assert (cost(flat, (0, 0), (0, 1)), cost(flat, (0, 0), (0, 2))) == (pytest.approx(1.44), None)
    assert cost(flat.with_cost((0, 2), 5), (0, 1), (0, 2)) == pytest.approx(0.72 * 4)
    bare = gw.Grid.from_heights([[0, 0]], pace="naismith")
    assert (bare.cost, cost(bare.with_cost((0, 0), 3), (0, 0), (0, 1))) == (None, pytest.approx(1.44))
    ledge = gw.Grid.from_heights([[0, 0.3, 0.7]], max_slope=0.3)
    assert gw.label(ledge).labels.tolist() == [[1, 1, 2]]
    assert gw.reachable(ledge, (0, 2)).tolist() == [[False, False, True]]


def test_a_cell_with_no_height_is_a_wall_for_good():
    heights = np.ma.array([[0, -9, 0, np.nan, 0, 5, 0]], mask=[[0, 0, 0, 0, 0, 1, 0]])
    grid = gw.Grid.from_heights(heights, nodata=-9)
    assert grid.passable.tolist() == [[True, False] * 3 + [True]]
    assert cost(grid, (0, 0), (0, 2), rules=rules.WallBreaks(3)) is None
    for edit in (grid.without_walls, lambda cell: grid.with_cost(cell, 1)):
        with pytest.raises(gw.GridwaveError, match=r"\(0, 3\) has no height"):
            edit((0, 3))


def test_cliffs_too_high_for_float64_are_impassable_with_a_warning():
    with pytest.warns(UserWarning, match="A slope of 5e.03"):
        field = gw.distance_field(gw.Grid.from_heights([[0, 0, 5000, math.nan, 0]]), (0, 0))
    assert field.reached.tolist() == [[True, True, False, False, False]]


def test_a_link():
    both, one = (grid_of(".#.").with_links((0, 0), (0, 2), 3, one_way=flag) for flag in (False, True))
    assert [cost(both, (0, 0), (0, 2)), cost(both, (0, 2), (0, 0)), gw.label(both).count] == [3, 3, 1]
    assert [cost(one, (0, 0), (0, 2)), cost(one, (0, 2), (0, 0)), gw.label(one).count] == [3, None, 1]
    assert cost(both.with_walls((0, 2)), (0, 0), (0, 2), rules=rules.WallBreaks(1)) is None
    assert gw.distance_field(both, (0, 0)).distance.dtype == np.int32
    assert gw.distance_field(both.with_links((0, 0), (0, 2), 2.5), (0, 0)).distance.tolist() == [[0, math.inf, 2.5]]


@pytest.mark.parametrize("method", ["auto", "astar", "bfs", "zero_one", "bidirectional"])
def test_a_link_that_leads_away_first(method):
    grid = gw.Grid(np.ones((1, 100), bool)).with_links((0, 0), (0, 99))
    path = gw.shortest_path(grid, (0, 5), (0, 95), method=method)
    assert (path.cost, type(path.cost), path.length) == (10, int, 9)


def test_a_link_joins_regions_that_were_known_to_be_apart():
    mask = np.ones((60, 60), bool)
    mask[:, 30] = False
    grid = gw.Grid(mask)
    assert [cost(grid, (0, 0), (0, 59)) for _ in range(4)] == [None] * 4
    assert cost(grid.with_links((0, 1), (0, 58)), (0, 0), (0, 59)) == 3


@pytest.mark.parametrize("rule", [rules.Turns(5), rules.Momentum(2), rules.FewestTurns()], ids=str)
def test_a_link_is_no_turn(rule):
    path = gw.shortest_path(grid_of("..#..").with_links((0, 1), (0, 3)), (0, 0), (0, 4), rules=rule)
    assert (path.cost, path.length, path.states[1]) == (3, 2, path.states[2])


def test_a_rule_is_asked_about_a_link():
    class Fare(rules.Rule):
        def step(self, state, move):
            return rules.Step(
                state, extra=10 * (move.is_link and (move.here, move.there, move.offset) == ("a", "b", (0, 0)))
            )

    grid = grid_of("a#b").with_links((0, 0), (0, 2))
    assert [cost(grid, *ends, rules=Fare()) for ends in ([(0, 0), (0, 2)], [(0, 2), (0, 0)])] == [11, 1]


def test_a_fence():
    fenced = OPEN.with_fences((0, 0), (0, 1))
    assert cost(fenced, (0, 0), (0, 1)) == cost(fenced, (0, 1), (0, 0)) == 3
    assert cost(fenced, (0, 0), (1, 1), moves="octile") == 2
    assert cost(fenced, (0, 0), (1, 1), moves=gw.Moves("octile", corners="one")) == math.sqrt(2)
    shut = fenced.with_fences((0, 0), (1, 0))
    assert cost(shut, (0, 0), (1, 1), moves=gw.Moves([(1, 1)], corners="allow")) is None
    assert gw.label(shut, connectivity=8).count == 2
    one_way = OPEN.with_fences((0, 0), (0, 1), one_way=True)
    assert (cost(one_way, (0, 0), (0, 1)), cost(one_way, (0, 1), (0, 0))) == (3, 1)


def test_sixteen_moves_slide():
    assert cost(grid_of(".#./.#.", moves=16), (0, 0), (1, 2)) is None
    assert cost(grid_of(".#./.#.", moves="knight"), (0, 0), (1, 2)) == 1
    for costs, charge in (([[1, 3, 1], [1, 3, 1]], "mean"), ([[9, 1, 9], [9, 1, 4]], "enter")):
        assert cost(gw.Grid.from_cost(costs, charge=charge, moves=16), (0, 0), (1, 2)) == pytest.approx(
            2 * math.sqrt(5)
        )
    assert cost(grid_of(".../...", moves=16).with_fences((0, 1), (1, 1)), (0, 0), (1, 2)) == 3


@pytest.mark.parametrize("pace", ["tobler", "naismith", lambda slope: 1 + slope**2])
@pytest.mark.parametrize("side", [2, 40])
def test_sixteen_moves_jump_no_ridge(pace, side):
    ridge = gw.Grid.from_heights([[0, 0, 50, 0, 0]] * side, spacing=10, max_slope=0.5, moves=16, pace=pace)
    assert cost(ridge, (0, 0), (1, 4)) is None
    assert np.isinf(gw.distance_field(ridge, (0, 0)).distance[:, 2:]).all()
    assert gw.label(ridge).count == 3


@pytest.mark.parametrize("pace", ["naismith", lambda slope: 0.72 + np.where(slope > 0, 6, 1.9998) * slope])
def test_a_slide_is_two_halves_that_meet_at_the_mean_height(pace):
    hump = gw.Grid.from_heights([[0, 0.875, 0], [0, 1.125, 0]], spacing=10, moves=16, pace=pace)
    up_and_down_a_metre = 0.72 * math.hypot(10, 20) + 6 - 1.9998
    assert cost(hump, (0, 0), (1, 2)) == pytest.approx(up_and_down_a_metre)
    assert gw.distance_field(hump, (0, 0)).distance[1, 2] == pytest.approx(up_and_down_a_metre)
    assert dict(reference.neighbours(hump, (0, 0)))[1, 2] == pytest.approx(up_and_down_a_metre)


@seeds(60)
def test_edits_and_pickles_keep_every_feature(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    source, *cells = open_cells(rng, grid, 4)
    gw.shortest_path(grid, source, cells)
    expected = as_float(gw.distance_field(grid, source).distance)
    data = data_of(grid)
    forbids_steps = data.fences or data.move_costs or (data.heights and data.heights.max_slope < math.inf)
    edited = grid if forbids_steps or "hex" in str(grid.moves) else gw.inflate(grid, size=(1, 1))
    edited = edited.with_walls(cells).without_walls(cells)
    if not (data_of(grid).heights and callable(data_of(grid).heights.pace)):
        field = pickle.loads(pickle.dumps(gw.distance_field(edited, source)))
        assert field.path_to(cells[0]) == gw.distance_field(grid, source).path_to(cells[0])
        edited = pickle.loads(pickle.dumps(edited))
    np.testing.assert_array_equal(as_float(gw.distance_field(edited, source).distance), expected)
    walled = grid.with_walls([cell for cell in cells if cell != source])
    expected = reference.dijkstra_field(walled, {source: 0})
    np.testing.assert_allclose(as_float(gw.distance_field(walled, source).distance), expected, rtol=1e-12)


@seeds(60)
def test_rules_meet_every_feature(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng, (5, 8))
    given = pick(rng, [rules.Turns(0.5), rules.Momentum(1, 2), *[rules.WallBreaks(2, 1)] * (not data_of(grid).fences)])
    (source,) = open_cells(rng, grid, 1)
    field = gw.distance_field(grid, source, rules=given)
    np.testing.assert_allclose(as_float(field.distance), reference.state_field(grid, source, [given]), rtol=1e-11)


@seeds(60)
def test_a_paths_length_is_its_cost_by_length_over_cells_of_one(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    path = gw.shortest_path(grid, *open_cells(rng, grid, 2))
    if path and not data_of(grid).links:
        moves = gw.Moves(grid.moves.kind or grid.moves.offsets, wrap=grid.moves.wrap, metric="length")
        flat = gw.Grid(np.ones(grid.shape, bool), moves=moves, frame=grid.frame)
        assert path.length == pickle.loads(pickle.dumps(path)).length == pytest.approx(replay(flat, path))


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("name", ["block_steps", "block_costs", "block_tables"])
@seeds(25)
def test_blocks_equal_the_general_kernel_to_the_last_bit(seed, name):
    """The reference is too slow for maps of many blocks each way."""
    rng, kernel = np.random.default_rng(seed), next(each for each in KERNELS if each.name == name)
    while True:
        grid = random_grid(rng, (int(rng.integers(28, 75)), int(rng.integers(28, 75))), kinds=[4, 8, "octile", 16])
        limit, toward = as_limit(pick(rng, [None, None, 30])), seed % 2 == 1
        query = FieldQuery(graph_of(grid, None), np.array(open_cells(rng, grid, 2)), limit=limit, toward=toward)
        if kernel in eligible(Job.FIELD, query):
            break
    np.testing.assert_array_equal(as_float(kernel.solve(query)), general(Job.FIELD).solve(query))


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("toll", [0, 7, 40_000, 65_000, 300_000])
def test_links_across_the_laps_of_a_field_of_steps(toll):
    rng, mask = np.random.default_rng(toll), np.repeat(snake(271, 520), 2, axis=0)
    mask[400:404] = False
    grid = gw.Grid(mask).with_links([(390, 3), (500, 9), (0, 5)], [(500, 1), (200, 7), (540, 0)], toll, one_way=True)
    grid = grid.with_fences(*random_sides(rng, grid, 0.001))
    expected = gw.distance_field(grid, (0, 0), initial=0.5, dtype=float).distance - 0.5
    np.testing.assert_array_equal(as_float(gw.distance_field(grid, (0, 0)).distance), expected)


@pytest.mark.parametrize(("toll", "dtype"), [(40_000, np.int16), (2**31, None)])
def test_a_link_past_the_fields_type_is_an_error(toll, dtype):
    grid = grid_of("...#.").with_links((0, 2), (0, 4), toll)
    with pytest.raises(OverflowError):
        gw.distance_field(grid, (0, 0), dtype=dtype)
    assert gw.distance_field(grid, (0, 0), dtype=np.int64).farthest == ((0, 4), toll + 2)


WINDY = gw.Grid.from_move_costs(np.ones((2, 2, 4)))
FENCED = OPEN.with_fences((0, 0), (0, 1))
HILL = gw.Grid.from_heights([[0, 1], [1, 2]])
HEXES = gw.Grid(np.ones((2, 2), bool), moves="hex")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: OPEN.with_fences((0, 0), (1, 1)), r"share a side, and \(0, 0\) and \(1, 1\) don't"),
        (lambda: OPEN.with_fences((0, 0), (0, 0)), "share a side"),
        (lambda: OPEN.with_links([(0, 0)] * 2, [(0, 1)] * 3), "a has 2 cells and b has 3"),
        (lambda: OPEN.with_links((0, 0), (0, 1), -1), "zero or more; got -1"),
        (lambda: OPEN.with_links((0, 0), (0, 1), [1, 2]), "one for each of 1 links"),
        (lambda: gw.Grid.from_move_costs(np.ones((2, 2, 8))), r"\(rows, columns, 4\).*\(2, 2, 8\)"),
        (lambda: gw.Grid.from_move_costs(-np.ones((2, 2, 4))), r"move 0 from cell \(0, 0\) costs -1"),
        (lambda: gw.Grid.from_heights([[0, 1]], friction=[[1]]), r"shape of the heights, \(1, 2\)"),
        (lambda: gw.Grid.from_heights([[0, 1]], pace=lambda slope: slope), "returned -1 for a slope of -1"),
        (lambda: gw.Grid.from_heights([[0, 1]], pace=lambda slope: [1, 2, 3]), "a number for each"),
        (lambda: gw.Grid.from_heights([[0, 1]], pace="brisk"), "naismith"),
        (lambda: gw.Grid.from_heights([[0, 1]], max_slope=-1), "max_slope"),
        (lambda: WINDY.with_cost((0, 0), 2), "with_cost can't take a grid with move costs"),
        (lambda: gw.shortest_path(WINDY, (0, 0), (1, 1), moves=8), "move costs for its own 4 moves"),
        (lambda: gw.label(WINDY, connectivity=8), "move costs for its own 4 moves"),
        (lambda: gw.shortest_path(HEXES.with_fences((0, 1), (1, 0)), (0, 0), (1, 1), moves=8), "fences between hex"),
        (lambda: gw.shortest_path(FENCED, (0, 0), (1, 1), moves="octile", method="jps"), "has fences"),
        (lambda: gw.shortest_path(FENCED, (0, 0), (1, 1), rules=rules.WallBreaks(1)), "WallBreaks.*fences"),
        (lambda: gw.distance_field(OPEN.with_links((0, 0), (1, 1)), (0, 0)).flow, "step"),
        (lambda: gw.distance_field(HILL, (0, 0)).step((1, 1)), "toward=True"),
        (lambda: gw.clearance(FENCED), "clearance.*fences"),
        (lambda: gw.inflate(FENCED, 1), "inflate.*fences"),
        (lambda: gw.inflate(FENCED, size=(1, 2)), "inflate.*fences"),
        (lambda: gw.smooth(HILL, [(0, 0), (0, 1), (1, 1)]), "smooth.*heights"),
        (lambda: gw.visible(WINDY, (0, 0), (1, 1)), "visible.*move costs"),
        (lambda: gw.fill_holes(FENCED), "fill_holes.*fences"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        call()


def test_an_estimate_counts_each_feature():
    plain = gw.estimate((1000, 1000), "field", moves="octile")
    for name, part in (("heights", "heights"), ("move_costs", "move costs"), ("fences", "fences"), ("links", "links")):
        fuller = gw.estimate((1000, 1000), "field", moves="octile", **{name: 1 if name == "links" else True})
        assert (fuller.typical > plain.typical, part in str(fuller)) == (True, True)


def test_slopes_on_a_frame_need_lengths():
    steps, frame = gw.Moves(4, metric="steps"), gw.Frame((100, 0, 0, 0, -100, 0))
    with pytest.raises(gw.GridwaveError, match="metric='steps'"):
        gw.Grid.from_heights([[0, 10]], frame=frame, moves=steps)
    with pytest.raises(gw.GridwaveError, match="metric='steps'"):
        gw.shortest_path(gw.Grid.from_heights([[0, 10]], frame=frame), (0, 0), (0, 1), moves=steps)


def test_negative_friction_is_named():
    with pytest.raises(gw.GridwaveError, match=r"friction can't be negative, but at \(0, 1\)"):
        gw.Grid.from_heights([[0, 1, 2]], friction=[[1, -9999, 1]], nodata=-9999)


@pytest.mark.parametrize("room", [{"size": (2, 2)}, {"radius": 1}])
def test_inflate_refuses_steps_that_are_forbidden_without_a_wall(room):
    with pytest.raises(gw.GridwaveError, match="move costs"):
        gw.inflate(gw.Grid.from_move_costs(np.ones((2, 4, 4))), **room)
    with pytest.raises(gw.GridwaveError, match="max_slope"):
        gw.inflate(gw.Grid.from_heights([[0, 0], [0, 99]], max_slope=1), **room)


def test_a_link_dearer_than_int32_needs_no_dtype():
    grid = gw.Grid([[True, False, True]]).with_links((0, 0), (0, 2), 3e9)
    assert gw.distance_matrix(grid, [(0, 0)], [(0, 1), (0, 2)]).tolist() == [[np.inf, 3e9]]
    assert gw.reachable(grid, (0, 0), max_cost=4e9).tolist() == [[True, False, True]]
    assert gw.corridor(grid, (0, 0), (0, 2)).tolist() == [[True, False, True]]


@pytest.mark.parametrize("trace", [False, True])
def test_a_search_from_both_ends_has_room_for_the_links_into_its_goal(trace):
    mask = np.ones((200, 200), bool)
    mask[-2] = False
    tails, hub = np.argwhere(mask[1:-2]) + np.array([1, 0]), (199, 0)
    grid = gw.Grid(mask).with_links(tails, hub, cost=2, one_way=True)
    path = gw.shortest_path(grid, (0, 0), hub, method="bidirectional", trace=trace)
    assert (path.cost, list(path)) == (3, [(0, 0), (1, 0), hub])
