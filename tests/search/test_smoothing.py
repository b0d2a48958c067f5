"""`smooth` keeps a traveller clear of walls, and keeps to all that a path was found with."""

import math
import pickle
from itertools import pairwise
from types import MappingProxyType

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_sides, seeds

import gridwave as gw
from gridwave import reference
from gridwave.render.model.keys_and_walls import lock_tiles
from gridwave.rules import Conveyors, FewestTurns, Keys, Momentum, Rule, Step, Turns, WallBreaks

OPEN = np.ones((5, 9), bool)
FINDERS = {
    "path": gw.shortest_path,
    "rules": lambda *ends, **options: gw.shortest_path(*ends, rules=gw.rules.FewestTurns(), **options),
    "field": lambda grid, start, goal, **options: gw.distance_field(grid, start, **options).path_to(goal),
    "batch": lambda grid, start, goal, **options: gw.shortest_paths(grid, [start], [goal], **options)[0],
    "approach": gw.approach,
    "timed": gw.timed_path,
}
UNTIMED = {name: find for name, find in FINDERS.items() if name != "timed"}
RULED = {name: find for name, find in UNTIMED.items() if name != "rules"} | {
    "traced": lambda *ends, **options: gw.shortest_path(*ends, trace=True, **options),
    "pickled": lambda *ends, **options: copied(gw.shortest_path(*ends, **options)),
    "pickled field": lambda grid, start, goal, **more: copied(gw.distance_field(grid, start, **more)).path_to(goal),
}
LOCKED = "S...A.G/....###/a...###"


def copied(result):
    return pickle.loads(pickle.dumps(result))


def shortcuts(path, waypoints):
    """The places in the path of the ends of each line that isn't one of its steps."""
    cells, places = path.cells.tolist(), [0]
    for cell in waypoints.tolist()[1:]:
        places.append(cells.index(cell, places[-1] + 1))
    assert waypoints[[0, -1]].tolist() == [cells[0], cells[-1]]
    return [(first, last) for first, last in pairwise(places) if last > first + 1]


def points_along(a, b):
    return np.linspace(a, b, 241)


@pytest.mark.parametrize("find", FINDERS.values(), ids=FINDERS)
def test_a_step_around_an_edge_is_kept_though_the_grid_does_not_wrap(find):
    grid = gw.Grid(OPEN)
    path = find(grid, (0, 1), (0, 7), moves=gw.Moves(4, wrap=True))
    assert gw.smooth(grid, path)[:, 1].tolist() == gw.smooth(OPEN, path)[:, 1].tolist() == [1, 0, 8, 7]


def test_a_path_on_hexes_is_refused_though_the_grid_is_square():
    with pytest.raises(gw.GridwaveError, match="found on hexes"):
        gw.smooth(gw.Grid(OPEN), gw.shortest_path(OPEN, (0, 0), (4, 4), moves="hex"))


def test_a_link_is_kept_though_only_the_walls_are_given():
    path = gw.shortest_path(gw.Grid(OPEN).with_links((0, 1), (4, 7)), (0, 0), (4, 8))
    assert gw.smooth(OPEN, path).tolist() == [[0, 0], [0, 1], [4, 7], [4, 8]]


def test_a_paths_moves_say_that_an_array_is_a_volume():
    volume = np.ones((3, 3, 3), bool)
    path = gw.shortest_path(volume, (0, 0, 0), (2, 2, 2), moves=6)
    assert gw.smooth(volume, path).tolist() == [[0, 0, 0], [2, 2, 2]]


@seeds(60)
def test_a_shortcut_is_taken_just_where_the_line_is_clear(seed):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(7, 9), (12, 4), (3, 140), (4, 5, 6), (2, 2, 70)])
    grid = gw.Grid(rng.random(shape) > 4 / math.prod(shape))
    if len(shape) == 2 and seed % 3 == 0:
        grid = grid.with_fences(*random_sides(rng, grid, 0.03), one_way=seed % 2 == 0)
    for _ in range(12):
        start, middle, end = open_cells(rng, grid, 3)
        is_taken = len(gw.smooth(grid, [start, middle, end])) == 2
        assert is_taken == reference.is_line_clear(grid, start, end), (start, end)


@seeds(40)
def test_a_body_that_follows_the_waypoints_meets_no_wall(seed):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(16, 20), (16, 20), (7, 8, 9)])
    bare = gw.Grid(rng.random(shape) > 7 / math.prod(shape), moves=pick(rng, [4, 8] if len(shape) == 2 else [6, 26]))
    radius, size = pick(rng, [0.7, 1.2, 1.49]), np.ones(len(shape), int)
    if seed % 3 == 0:
        size = rng.integers(1, 4, len(shape))
    grid = [gw.inflate(bare, size=tuple(size)), gw.inflate(bare, radius), bare][seed % 3]
    start, goal = open_cells(rng, grid, 2)
    avoid = [cell for cell in open_cells(rng, bare, 3) if np.abs(np.subtract([start, goal], cell)).max(1).min() > 2]
    waypoints = gw.smooth(grid, gw.approach(grid, start, goal, avoid=avoid))
    walls = np.array([*np.argwhere(~bare.passable), *avoid]).reshape(-1, len(shape))
    for a, b in pairwise(waypoints):
        offsets = walls - points_along(a, b)[:, None]
        if seed % 3 == 1:
            assert (np.linalg.norm(np.maximum(np.abs(offsets) - 0.5, 0), axis=2) >= radius).all()
        else:
            assert not ((offsets > -1 + 1e-9) & (offsets < size - 1e-9)).all(axis=2).any()


def test_the_room_that_inflate_made_is_kept():
    grid = gw.inflate(gw.Grid(np.ones((9, 9), bool), moves="octile").with_walls((4, 4)), 1.49)
    waypoints = gw.smooth(grid, gw.shortest_path(grid, (0, 5), (8, 5)))
    points = np.concatenate([points_along(a, b) for a, b in pairwise(waypoints)])
    assert np.linalg.norm(np.maximum(np.abs(points - 4) - 0.5, 0), axis=1).min() >= 1.49


@pytest.mark.parametrize("find", UNTIMED.values(), ids=UNTIMED)
def test_a_bodys_path_needs_the_grid_that_was_inflated_for_it(find):
    bare = gw.Grid(OPEN).with_walls((1, 4))
    grid = gw.inflate(bare, size=(2, 2))
    path = copied(find(grid, (0, 0), (0, 7)))
    for other in (bare, gw.inflate(bare, size=(1, 2))):
        with pytest.raises(gw.GridwaveError, match="isn't inflated for"):
            gw.smooth(other, path)
    assert gw.smooth(grid, path)[:, 0].max() == 2


def test_a_paths_rules_are_not_guessed():
    path = gw.shortest_path(OPEN, (0, 0), (4, 4), rules=Momentum(2))
    del path.terms  # as in a pickle that has none
    with pytest.raises(gw.GridwaveError, match="doesn't say which"):
        gw.smooth(OPEN, copied(path))


def test_sight_is_a_thin_line_and_a_shortcut_is_not():
    grid = grid_of("..#./....")
    assert gw.visible(grid, (0, 0), (1, 2)).all()
    assert gw.smooth(grid, [(0, 0), (1, 0), (1, 2)]).tolist() == [[0, 0], [1, 0], [1, 2]]


@pytest.mark.parametrize("name", [*UNTIMED, "pickled", "pickled field"])
def test_an_avoided_cell_is_gone_round(name):
    grid = gw.Grid(np.ones((3, 5), bool))
    waypoints = gw.smooth(grid, (UNTIMED | RULED)[name](grid, (1, 0), (1, 4), avoid=(1, 2))).tolist()
    assert len(waypoints) == 4
    assert all(reference.is_line_clear(grid.with_walls((1, 2)), a, b) for a, b in pairwise(waypoints))


@pytest.mark.parametrize("find", RULED.values(), ids=RULED)
@pytest.mark.parametrize("rules", [Keys(), [Turns(1), Keys(MappingProxyType({"A": "a"}))]])
def test_a_key_is_fetched_before_its_door(find, rules):
    grid = grid_of(LOCKED)
    path = find(grid, (0, 0), (0, 6), rules=rules)
    assert gw.smooth(grid, path).tolist() == [[0, 0], [2, 0], [0, 3], [0, 6]]
    with pytest.raises(gw.GridwaveError, match="this grid has none"):
        gw.smooth(grid.passable, path)


@seeds(30)
def test_no_shortcut_crosses_a_conveyor_or_a_locked_door(seed):
    rng = np.random.default_rng(seed)
    tiles = rng.choice(list("." * 30 + "#AABB><"), (7, 9))
    tiles[0, 0], tiles[6, 8], tiles[6, 0], tiles[3, 4] = "..ab"
    grid = gw.Grid.from_tiles(list(map("".join, tiles)))
    rules = [Keys(collect_all=seed % 2 == 0), Conveyors(one_way=True), WallBreaks(3)]
    path = gw.shortest_path(grid, (0, 0), (6, 8), rules=rules)
    for first, last in shortcuts(path, gw.smooth(grid, path)):
        held = path.states[first][0]
        assert path.states[last - 1][0] == held
        shut = np.isin(tiles, [*"<>", *(door for door in "AB" if door.lower() not in held)])
        assert reference.is_line_clear(grid.with_walls(shut), path[first], path[last])


def test_a_broken_wall_is_entered_and_left_by_the_paths_own_steps():
    grid = grid_of("...#.../...#...")
    path = gw.shortest_path(grid, (0, 0), (0, 6), rules=WallBreaks(1))
    assert gw.smooth(grid, path)[:, 1].tolist() == [0, 2, 3, 4, 6]


@seeds(20)
def test_waypoints_turn_no_further_and_no_more_often_than_their_path(seed):
    def turns(cells):
        headings = np.diff(cells, axis=0) @ [1, 1j]
        return np.abs(np.angle(headings[1:] / headings[:-1]))

    rng = np.random.default_rng(seed)
    grid = gw.Grid(rng.random((12, 30)) > 0.15, moves=pick(rng, [4, "octile"]))
    path = gw.approach(grid, *open_cells(rng, grid, 2), rules=pick(rng, [Turns(2), FewestTurns()]))
    before, after = turns(path.cells), turns(gw.smooth(grid, path))
    assert after.sum() <= before.sum() + 1e-9
    assert (after > 1e-9).sum() <= (before > 1e-9).sum()


@pytest.mark.parametrize("find", RULED.values(), ids=RULED)
def test_other_rules_are_refused_by_name(find):
    class Wary(Rule):  # which can't be pickled
        def step(self, state, move):
            return Step(state)

    class Wide(Turns):
        pass

    for rule in (Momentum(2), Wary(), Wide(1)):
        path = find(OPEN, (0, 0), (4, 4), rules=[WallBreaks(1), rule])
        with pytest.raises(gw.GridwaveError, match=f"the rule {type(rule).__name__}"):
            gw.smooth(OPEN, path)
        assert str(copied(gw.draw(OPEN, path=path))) == str(gw.draw(OPEN, path=path))


@pytest.mark.parametrize("traffic", [{"others": [[(0, 2)]]}, {"blocked": [np.eye(5, 9, 2, bool)]}])
def test_a_path_through_traffic_is_refused(traffic):
    with pytest.raises(gw.GridwaveError, match="timed path"):
        gw.smooth(OPEN, gw.timed_path(OPEN, (0, 0), (0, 1), **traffic))


def test_a_picture_knows_a_paths_keys_and_doors():
    grid = grid_of(LOCKED)
    path = gw.shortest_path(grid, (0, 0), (0, 6), rules=Keys())
    for drawn in (path, [None, copied(path)]):
        locks = lock_tiles(gw.draw(grid, path=drawn)._scene)
        assert [(lock.tile, lock.is_door) for lock in locks] == [("A", True), ("a", False)]


def test_in_degrees_a_shortcut_is_no_longer_on_the_ground():
    grid = gw.Grid(np.ones((12, 60), bool), moves="octile", frame=gw.Frame((2, 0, 0, 0, -2, 84), crs=4326))
    path = gw.shortest_path(grid, (11, 0), (11, 59))
    assert gw.smooth(grid, path)[:, 0].min() < 11  # it keeps its bend toward the pole
