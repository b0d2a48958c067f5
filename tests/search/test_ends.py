"""Ends that are areas, cells to avoid, and what each source brings to a field."""

import math

import numpy as np
import pytest
from support import as_float, grid_of, open_cells, pick, random_grid, replay, seeds

import gridwave as gw
from gridwave import reference, rules
from gridwave.grid.grid import data_of


def cost_of(path):
    return math.inf if path is None else path.cost


@seeds(80)
def test_a_route_leaves_from_the_cheapest_start(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    starts, goals = rng.integers(0, grid.shape, (4, 2)), open_cells(rng, grid, pick(rng, [1, 3]))
    options = {"rules": pick(rng, [None, None, rules.Turns(1)])}
    each = [cost_of(gw.shortest_path(grid, start, goals, **options)) for start in starts]
    assert cost_of(gw.shortest_path(grid, starts, goals, **options)) == pytest.approx(min(each))
    slacks = [2 - (cost - min(each)) for cost in each]
    parts = [
        gw.corridor(grid, start, goals, slack=slack, **options)
        for start, slack in zip(starts, slacks, strict=True)
        if slack >= 0
    ]
    expected = np.any([np.zeros(grid.shape, bool), *parts], axis=0)
    np.testing.assert_array_equal(gw.corridor(grid, starts, goals, slack=2, **options), expected)


def test_an_approach_from_an_area():
    grid = grid_of("..#..#.")
    assert list(gw.approach(grid, [(0, 0), (0, 2), (0, 3)], (0, 6))) == [(0, 3), (0, 4)]
    assert gw.shortest_path(grid, [], (0, 0)) is None


def test_avoiding_the_whole_top_row():
    assert gw.shortest_path(grid_of(".../..."), (0, 0), (0, 2), avoid=[(0, 0), (0, 1), (0, 2)]).cost == 4


@seeds(50)
def test_avoided_cells_are_walls_but_for_a_calls_own_ends(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    start, goal, *others = open_cells(rng, grid, 7)
    avoid = [start, goal, *others]
    options = {"rules": pick(rng, [None, None, rules.Turns(1), rules.Momentum(1, 3)])}
    before = gw.shortest_path(grid, start, goal, **options)

    def walled(*ends):
        return grid.with_walls([cell for cell in avoid if cell not in ends])

    for search in (gw.shortest_path, gw.approach):
        expected = cost_of(search(walled(start, goal), start, goal, **options))
        assert cost_of(search(grid, start, goal, avoid=avoid, **options)) == pytest.approx(expected)
    expected = gw.corridor(walled(start, goal), start, goal, slack=1, **options)
    np.testing.assert_array_equal(gw.corridor(grid, start, goal, slack=1, avoid=avoid, **options), expected)
    field = gw.distance_field(grid, start, avoid=avoid, **options)
    np.testing.assert_allclose(field.distance, gw.distance_field(walled(start), start, **options).distance)
    np.testing.assert_array_equal(gw.reachable(grid, start, avoid=avoid, **options), field.reached)

    sources, targets = avoid[:3], [*open_cells(rng, grid, 1), *avoid[1 : pick(rng, [2, 5])]]
    expected = [[cost_of(gw.shortest_path(walled(a, b), a, b, **options)) for b in targets] for a in sources]
    np.testing.assert_allclose(gw.distance_matrix(grid, sources, targets, avoid=avoid, **options), expected)
    paths = gw.shortest_paths(grid, sources[:2], targets[:2], avoid=avoid, **options)
    assert list(map(cost_of, paths)) == pytest.approx([expected[0][0], expected[1][1]])
    assert gw.shortest_path(grid, start, goal, **options) == before


@pytest.mark.parametrize("given", [None, rules.Turns(0)])
def test_goals_are_exempt_only_if_all_are_avoided(given):
    grid, goals = grid_of("...../...../....."), [(1, 2), (0, 3), (2, 3), (1, 4)]
    options = {"avoid": [(1, 0), (1, 2), (1, 3)], "rules": given}
    for search in (gw.shortest_path, gw.approach):
        path = search(grid, (1, 0), goals, **options)
        assert (path.cost, path[-1] in [(0, 3), (2, 3)]) == (4, True)
        assert search(grid, (1, 0), [(1, 2), (1, 3)], **options).cost == 2
    assert not gw.corridor(grid, (1, 0), goals, **options)[1, 2]
    assert gw.distance_matrix(grid, (1, 0), goals, **options).tolist() == [[2, 4, 4, 6]]
    assert gw.distance_field(grid, goals, **options).distance[1, 1] == 1
    assert gw.reachable(grid, goals, **options)[1, 2]


def test_a_flee_map_obeys_avoid():
    hall = grid_of(".....")
    flee = gw.distance_field(hall, hall.passable, initial=[0, -2, -4, -6, -8], toward=True, avoid=(0, 2))
    assert flee.distance.tolist() == [[-1, -2, math.inf, -7, -8]]
    assert flee.nearest.tolist() == [[1, 1, -1, 4, 4]]
    assert gw.distance_field(hall, (0, 2), toward=True, avoid=(0, 2)).distance.tolist() == [[2, 1, 0, 1, 2]]
    with pytest.warns(match="on a wall"):
        assert not gw.distance_field(grid_of(".#"), [(0, 0), (0, 1)], toward=True, avoid=(0, 0)).reached.any()


@pytest.mark.parametrize("breaks", [rules.WallBreaks(5), rules.WallBreaks(5, cost=0.5)], ids=["even", "general"])
def test_no_rule_breaks_an_avoided_cell(breaks):
    for text in ("....", ".#.."):
        assert gw.shortest_path(grid_of(text), (0, 0), (0, 3), avoid=(0, 1), rules=breaks) is None
    assert gw.shortest_path(grid_of(".#"), (0, 0), (0, 1), avoid=(0, 1), rules=breaks).steps == 1


@pytest.mark.parametrize("given", [None, rules.Turns(1)])
def test_labels_name_the_nearest_source(given):
    areas = np.array([[1, 1, 0, 0, 2, 2, 0, 0]])
    field = gw.distance_field(grid_of("......#."), areas > 0, labels=areas, rules=given)
    assert field.nearest.tolist() == [[1, 1, 1, 2, 2, 2, -1, -1]]
    assert gw.distance_field(grid_of("..."), [(0, 0), (0, 2)], labels=[9, 0], rules=given).nearest.tolist() == [
        [9, 9, 0]
    ]


def test_values_may_come_in_the_grids_shape():
    grid, values = grid_of("..."), np.array([[4, math.nan, 1]])
    assert gw.distance_field(grid, [(0, 0), (0, 2)], initial=values).distance.tolist() == [[3, 2, 1]]
    assert grid.with_cost([(0, 2), (0, 0)], values).cost.tolist() == [[4, 1, 1]]


@pytest.mark.parametrize("given", [None, rules.FewestTurns()])
def test_a_flee_map(given):
    field = gw.distance_field(grid_of("..."), np.ones((1, 3), bool), initial=[0, -1.2, -2.4], rules=given)
    assert field.distance.tolist() == [pytest.approx([-0.4, -1.4, -2.4])]
    assert (field.farthest, field.nearest.tolist()) == (((0, 0), pytest.approx(-0.4)), [[2, 2, 2]])
    whole = gw.distance_field(grid_of("..#"), (0, 0), initial=-3, rules=given)
    assert (whole.distance.tolist(), whole.farthest) == ([[-3, -2, math.inf]], ((0, 1), -2))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"initial": -1, "dtype": np.int32}, "float dtype"),
        ({"initial": math.inf}, "finite"),
        ({"initial": np.zeros((3, 1))}, r"grid's shape, \(1, 3\)"),
        ({"labels": -1}, "whole numbers"),
        ({"labels": 0.5}, "whole numbers"),
        ({"avoid": (4, 4)}, "avoid"),
    ],
)
def test_bad_values_are_named(options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.distance_field(grid_of("..."), (0, 0), **options)


def test_flow_under_a_rule_with_one_state():
    field = gw.distance_field(grid_of(".>./..."), (0, 0), toward=True, rules=rules.Conveyors(one_way=True))
    assert (field.flow[0, 2].tolist(), field.step([(0, 2), (0, 0)]).tolist()) == ([1, 0], [[1, 2], [0, 0]])
    assert (list(field.path_from((0, 1))), field.distance[0, 1]) == (
        [(0, 1), (0, 2), (1, 2), (1, 1), (1, 0), (0, 0)],
        4,
    )
    with pytest.raises(gw.GridwaveError, match="toward=False"):
        field.path_to((0, 1))
    for several in (rules.Keys(), rules.WallBreaks(1)):
        with pytest.raises(gw.GridwaveError, match="only one state"):
            gw.distance_field(grid_of(".#aA"), (0, 0), toward=True, rules=several)


class Gale(rules.Rule):
    """One state. Moves to the right are cheap, those up are forbidden, and a wall gives way to one that goes down."""

    def step(self, state, move):
        down, right = move.offset
        return None if down < 0 == right else rules.Step(state, 1 + (right <= 0), 3 * move.is_link, 0, down > 0)


@seeds(80)
def test_a_field_toward_a_source_under_one_state_equals_the_reference(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng, (5, 6))
    (source,) = open_cells(rng, grid, 1)
    field = gw.distance_field(grid, source, toward=True, rules=Gale())
    for cell in open_cells(rng, grid, 4):
        found, path = reference.search_states(grid, cell, source, [Gale()]), field.path_from(cell)
        assert as_float(field.distance[cell]) == pytest.approx(found[0] if found else math.inf)
        if path and path.steps:
            cells = path.cells
            assert (path[0], path[-1], field.step(cells[:-1]).tolist()) == (cell, source, cells[1:].tolist())
            assert (
                data_of(grid).links
                or ((cells + field.flow[tuple(cells.T)]) % grid.shape)[:-1].tolist() == cells[1:].tolist()
            )


def test_a_step_crosses_links_and_wrapped_edges():
    grid = grid_of("..#.#..", moves=gw.Moves(4, wrap=True)).with_links((0, 1), (0, 3))
    field = gw.distance_field(grid, (0, 0))
    assert field.step([(0, 3), (0, 6), (0, 2), (0, 0)]).tolist() == [[0, 1], [0, 0], [0, 2], [0, 0]]
    assert replay(grid, field.path_from((0, 3))) == 2


def test_avoiding_a_key_leaves_its_door_locked():
    grid = gw.Grid.from_tiles(["S.E.G", "e####"])
    assert gw.shortest_path(grid, (0, 0), (0, 4), rules=gw.rules.Keys()).cost == 6
    assert gw.shortest_path(grid, (0, 0), (0, 4), rules=gw.rules.Keys(), avoid=[(1, 0)]) is None
    assert gw.shortest_paths(grid, [(0, 0)], [(0, 4)], rules=gw.rules.Keys(), avoid=[(1, 0)]) == [None]
    every_key = gw.rules.Keys(collect_all=True)
    assert gw.shortest_path(gw.Grid.from_tiles(["S.a"]), (0, 0), None, rules=every_key, avoid=[(0, 2)]) is None


def test_an_end_is_any_ordered_pair_of_integers():
    grid = gw.Grid(np.ones((3, 3), bool))
    assert gw.shortest_path(grid, (np.uint64(0), 1), [2, np.uint64(2)]).cost == 3
    for unordered in ({1, 0}, {0: 1, 1: 1}, b"\0\1"):
        with pytest.raises(gw.GridwaveError, match="start must be one cell"):
            gw.shortest_path(grid, unordered, (2, 2))
    with pytest.raises(gw.GridwaveError, match="method must be"):
        gw.shortest_path(grid, (0, 0), (2, 2), method=np.array([1, 2]))
