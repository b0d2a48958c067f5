"""An inflated grid remembers its map and its body."""

import itertools
import math
import pickle

import numpy as np
import pytest
from support import pick, seeds

import gridwave as gw
from gridwave import rules
from gridwave.grid import bodies
from gridwave.grid.grid import data_of

OPEN = gw.Grid.from_tiles(["......"] * 2)
BLOCK = gw.inflate(OPEN, size=(2, 2))


def test_a_block_keeps_clear_of_what_is_avoided_or_walled():
    assert gw.shortest_path(BLOCK, (0, 0), (0, 4)).cost == 4
    for block in (BLOCK, pickle.loads(pickle.dumps(BLOCK)), gw.centered(BLOCK)):
        assert gw.shortest_path(block, (0, 0), (0, 4), avoid=(1, 2)) is None
        assert gw.shortest_path(block.with_walls((1, 2)), (0, 0), (0, 4)) is None
    assert gw.shortest_path(BLOCK.with_walls((1, 2)).without_walls((1, 2)), (0, 0), (0, 4)).cost == 4


def test_a_unit_may_list_its_own_cells():
    own, other = [(0, 0), (0, 1), (1, 0), (1, 1)], [(0, 4), (0, 5), (1, 4), (1, 5)]
    assert gw.shortest_path(BLOCK, (0, 0), (0, 4), avoid=own + other).cost == 4
    assert gw.reachable(BLOCK, (0, 0), avoid=own + other).sum() == 3
    assert gw.shortest_path(BLOCK, [(0, 0)], [(0, 3), (0, 4)], avoid=[*own, (1, 5)]).cost == 3
    assert gw.shortest_path(BLOCK, (0, 4), [(0, 0), (0, 3)], avoid=[(1, 3)]) is None


@pytest.mark.parametrize("rows", [["......", "~~~~~~"], ["~~~~~~", "......"]])
def test_a_block_pays_for_the_dearest_cell_under_it(rows):
    block = gw.inflate(gw.Grid.from_tiles(rows, costs={"~": 9}), size=(2, 2))
    assert gw.shortest_path(block, (0, 0), (0, 4)).cost == 36
    assert gw.shortest_path(BLOCK.with_cost((1, 2), 9), (0, 0), (0, 4)).cost == 20


def random_case(rng):
    """A map, and what to inflate it by."""
    shape = pick(rng, [(9, 14), (14, 70), (3, 11), (4, 6, 7)])
    cost = np.where(rng.random(shape) < 0.02, math.inf, rng.choice([1, 1, 2, 0.1], shape))
    wrap = tuple(bool(each) for each in rng.random(len(shape)) < 0.3)
    options = {"moves": gw.Moves(2 * len(shape), wrap=wrap), "spacing": rng.choice([1, 1, 0.7, 2], len(shape))}
    grid = gw.Grid.from_cost(cost, **options) if rng.random() < 0.6 else gw.Grid(cost < math.inf, **options)
    if rng.random() < 0.5:
        return grid, {"size": tuple(rng.integers(1, 4, len(shape)))}
    return grid, {"radius": pick(rng, [0.5, 0.8, 1.5, 2.2]), "edge": pick(rng, [False, False, True])}


def some_cells(rng, grid, count):
    return [tuple(cell) for cell in rng.integers(0, grid.shape, (count, len(grid.shape))).tolist()]


def cells_under(grid, room, position):
    """Found one by one. A cell off the map is left out."""
    for offset in itertools.product(range(-3, 4), repeat=len(position)):
        if "size" in room:
            is_under = all(0 <= step < side for step, side in zip(offset, room["size"], strict=True))
        else:
            gaps = [max(abs(step) - 0.5, 0) * size for step, size in zip(offset, grid.spacing, strict=True)]
            is_under = math.hypot(*gaps) <= room["radius"] + 1e-9
        if is_under:
            cell = np.add(position, offset)
            cell = np.where(grid.moves.wrap, cell % grid.shape, cell)
            if ((cell >= 0) & (cell < grid.shape)).all():
                yield tuple(cell.tolist())


@pytest.fixture(params=[-(10**9), 0, 10**9], ids=["windows", "either", "stamps"])
def each_way(request, monkeypatch):
    """Small maps take the ways that large ones do."""
    monkeypatch.setattr(bodies, "_CELLS_PER_CALL", request.param)
    monkeypatch.setattr(bodies, "_LEAST_WINDOW", 1)


@seeds(30)
@pytest.mark.usefixtures("each_way")
def test_an_edit_is_the_edited_map_inflated_again(seed):
    rng = np.random.default_rng(seed)
    grid, room = random_case(rng)
    inflated = gw.inflate(grid, **room)
    for _ in range(5):
        cells = some_cells(rng, grid, pick(rng, [0, 1, 2]))
        name, *arguments = pick(
            rng,
            [
                ("with_walls", cells),
                ("without_walls", np.argwhere(~grid.passable)[: pick(rng, [1, 2, 99])]),
                ("with_cost", cells, rng.choice([0, 0.3, 7, math.inf], len(cells))),
            ],
        )
        grid, inflated = (getattr(each, name)(*arguments) for each in (grid, inflated))
        again = gw.inflate(grid, **room)
        np.testing.assert_array_equal(inflated.passable, again.passable)
        np.testing.assert_array_equal(inflated.cost, again.cost)
        if costs := data_of(inflated).costs:
            assert (costs.least, costs.greatest) == (data_of(again).costs.least, data_of(again).costs.greatest)


@seeds(20)
@pytest.mark.usefixtures("each_way")
def test_avoid_is_the_walled_map_inflated_again(seed):
    rng = np.random.default_rng(seed)
    grid, room = random_case(rng)
    inflated = gw.inflate(grid, **room)
    places = [tuple(cell) for cell in rng.permutation(np.argwhere(inflated.passable))[:3].tolist()]
    if len(places) < 3:
        assert gw.shortest_path(inflated, [], [], avoid=some_cells(rng, grid, 2)) is None
        return
    start, *goals = places
    under = {place: set(cells_under(grid, room, place)) for place in places}
    avoid = [*some_cells(rng, grid, 2), *under[start], *list(under[goals[0]])[:1]]

    def walled(*ends):
        return gw.inflate(grid.with_walls(sorted(set(avoid).difference(*map(under.get, ends)))), **room)

    def cost_of(path):
        return path.cost if path else math.inf

    field = gw.distance_field(inflated, start, avoid=avoid)
    np.testing.assert_allclose(field.distance, gw.distance_field(walled(start), start).distance)
    each = [cost_of(gw.shortest_path(walled(start, goal), start, goal)) for goal in goals]
    assert gw.distance_matrix(inflated, start, goals, avoid=avoid)[0].tolist() == pytest.approx(each)
    assert gw.distance_matrix(inflated, [start] * 2, goals[0], avoid=avoid)[1, 0] == pytest.approx(each[0])
    assert list(map(cost_of, gw.shortest_paths(inflated, [start] * 2, goals, avoid=avoid))) == pytest.approx(each)

    exempt = places if all(under[goal] & (set(avoid) - under[start]) for goal in goals) else [start]
    path = gw.shortest_path(inflated, start, goals, avoid=avoid)
    assert cost_of(path) == pytest.approx(cost_of(gw.shortest_path(walled(*exempt), start, goals)))
    forbidden = set(avoid).difference(*map(under.get, exempt))
    for position in list(path or [])[:12]:
        cells = list(cells_under(grid, room, position))
        assert all(grid.passable[cell] and cell not in forbidden for cell in cells)
        if grid.cost is not None:
            assert inflated.cost[position] == max(grid.cost[cell] for cell in (cells if "size" in room else [position]))


def test_an_edit_of_a_large_map_inflates_only_a_window(monkeypatch):
    grid = gw.Grid(np.ones((600, 600), bool)).with_walls([(300, 300), (10, 590)])
    inflated, shapes, room = gw.inflate(grid, 3), [], bodies.Body.room
    monkeypatch.setattr(bodies.Body, "room", lambda body, plane: shapes.append(body.shape) or room(body, plane))
    assert inflated.without_walls([(300, 300), (10, 590)]).passable.all()
    assert gw.shortest_path(inflated.with_walls((50, 50)), (0, 0), (0, 9), avoid=(0, 5)).cost > 9
    assert shapes == [(13, 13)] * 2


def test_a_link_carries_a_block_to_where_it_fits():
    walled = BLOCK.with_walls((1, 2))
    assert gw.shortest_path(walled.with_links((0, 0), (0, 4)).with_cost((0, 0), 2), (0, 0), (0, 4)).cost == 1
    assert gw.shortest_path(walled.with_links((0, 0), (0, 2)), (0, 0), (0, 4)) is None


class Ram(rules.Rule):
    def step(self, state, move):
        return rules.Step(state, breaks_wall=move.into_wall)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("inflate", lambda grid: gw.inflate(grid, 1)),
        ("with_fences", lambda grid: grid.with_fences((0, 0), (0, 1))),
        ("WallBreaks", lambda grid: gw.shortest_path(grid, (0, 0), (0, 4), rules=rules.WallBreaks(1))),
        ("Ram", lambda grid: gw.shortest_path(grid, (0, 0), (0, 4), rules=Ram())),
        ("Keys", lambda grid: gw.shortest_path(grid, (0, 0), (0, 4), rules=rules.Keys())),
        ("Conveyors", lambda grid: gw.shortest_path(grid, (0, 0), (0, 4), rules=rules.Conveyors())),
        ("timed_path", lambda grid: gw.timed_path(grid, (0, 0), (0, 4))),
        ("plan_agents", lambda grid: gw.plan_agents(grid, [(0, 0)], [(0, 4)])),
        ("exclusive step", lambda grid: gw.distance_field(grid, (0, 0)).step([(0, 3)], exclusive=True)),
    ],
)
def test_what_cannot_honour_a_body_refuses_it(name, call):
    with pytest.raises(gw.GridwaveError, match=f"{name} can't take an inflated grid"):
        call(BLOCK)
    for point in (OPEN, gw.inflate(OPEN, size=(1, 1)), gw.inflate(OPEN, 0.4)):
        assert call(point) is not None


def test_units_that_may_overlap_are_planned_as_points():
    assert gw.plan_agents(gw.Grid(BLOCK.passable, moves=BLOCK.moves), [(0, 0)], [(0, 4)]).cost == 4


def test_moves_and_edits_come_before_what_depends_on_them():
    wrapped = gw.Moves(4, wrap=(False, True))
    with pytest.raises(gw.GridwaveError, match="moves first"):
        gw.shortest_path(BLOCK, (0, 0), (0, 4), moves=wrapped)
    assert gw.shortest_path(gw.inflate(gw.Grid(OPEN.passable, moves=wrapped), size=(2, 2)), (0, 0), (0, 4)).cost == 2
    with pytest.raises(gw.GridwaveError, match="Edit the map first"):
        gw.centered(BLOCK).with_cost((1, 2), 9)
    assert gw.centered(BLOCK.with_cost((1, 2), 9)).cost[0, 1] == 9 * gw.centered(BLOCK).cost[0, 1]
