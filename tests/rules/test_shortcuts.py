"""What makes the built-in rules quick changes no answer, and does save the work that it should."""

import math
import pickle

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, seeds

import gridwave as gw
from gridwave import reference, rules
from gridwave.rules import terrain
from gridwave.search.states import bound

# A random map may well lack keys, or a priced tile.
pytestmark = pytest.mark.filterwarnings("ignore:There are no keys", "ignore:costs names")


class Asked(rules.Rule):
    """Another rule, with none of its promises, so that every question is put to it."""

    def __init__(self, rule):
        self.rule = rule

    def for_grid(self, grid):
        return Asked(self.rule.for_grid(grid))

    def start(self, tile):
        return self.rule.start(tile)

    def step(self, state, move):
        return self.rule.step(state, move)

    def done(self, state):
        return self.rule.done(state)


class Thirst(rules.Rule):
    """Six moves, and six more from each key."""

    def start(self, tile):
        return 6

    def step(self, state, move):
        return rules.Step(6 if move.there.islower() else state - 1) if state else None

    def dominates(self, a, b):
        return a >= b


class Whims(rules.Rule):
    """Three states, and answers drawn by lot, some of them discounts."""

    def __init__(self, seed):
        self.seed = seed

    def step(self, state, move):
        rng = np.random.default_rng([self.seed, state or 0, *np.add(move.offset, 99)])
        scale, extra = pick(rng, [0.25, 1, 1, 1, 3]), pick(rng, [0, 0, 2])
        return rules.Step(int(rng.integers(3)), scale, extra, breaks_wall=self.seed % 7 == 0)


def cost_of(path):
    return path.cost if path else math.inf


def turns_of(path):
    return sum(a not in (None, b) for a, b in zip(path.states, path.states[1:], strict=False))


def walled(side, share):
    mask = np.random.default_rng(1).random((side, side)) > share
    mask[:2, :2] = mask[-2:, -2:] = True
    return mask


@seeds(120)
def test_keys_in_bits_are_keys_in_sets(seed):
    rng = np.random.default_rng(seed)
    tiles = rng.choice(list("........#~abcdABCF"), rng.integers(2, 8, 2))
    tiles[0, 0] = pick(rng, list(".aA"))
    grid = gw.Grid.from_tiles(tiles, costs=pick(rng, [None, None, {"~": 3}]), moves=pick(rng, [4, 4, 8, "hex"]))
    mixed = pick(rng, [[], [Thirst()], [rules.WallBreaks(1)], [rules.Turns(1)], [rules.Keys({"~": "d"})]])
    mixed.insert(int(rng.integers(len(mixed) + 1)), rules.Keys(collect_all=bool(rng.integers(2))))
    plain = list(map(Asked, mixed))
    field = gw.distance_field(grid, (0, 0), rules=mixed)
    np.testing.assert_allclose(field.distance, gw.distance_field(grid, (0, 0), rules=plain).distance)
    (goal,) = open_cells(rng, grid, 1)
    path = gw.shortest_path(grid, (0, 0), goal, rules=mixed)
    assert cost_of(path) == pytest.approx(cost_of(gw.shortest_path(grid, (0, 0), goal, rules=plain)))
    corridors = [gw.corridor(grid, (0, 0), goal, slack=2, rules=these) for these in (mixed, plain)]
    np.testing.assert_array_equal(*corridors)
    for found in (path, pickle.loads(pickle.dumps(field)).path_to(goal)) if path else ():
        for place, rule in enumerate(mixed):
            if isinstance(rule, rules.Keys):
                keys, held = rule.for_grid(grid).keys, frozenset()
                for cell, state in zip(found, found.states, strict=True):
                    held |= keys & {tiles[cell]}
                    assert (state if len(mixed) == 1 else state[place]) == held


def test_keys_are_asked_nothing_and_the_map_is_read_once(monkeypatch):
    grid, keys = grid_of("b.A.S.a.B.c"), rules.Keys(collect_all=True)
    monkeypatch.setattr(terrain.Locks, "step", None)
    assert gw.shortest_path(grid, (0, 4), None, rules=keys).cost == 18
    monkeypatch.setattr(terrain, "name_of", None)
    assert gw.shortest_path(grid, (0, 4), None, rules=keys, method="dijkstra").cost == 18


def test_a_key_that_an_edit_walls_up_is_no_longer_wanted():
    grid, keys = grid_of("a.S..b"), rules.Keys(collect_all=True)
    assert gw.shortest_path(grid, (0, 2), None, rules=keys).cost == 7
    assert gw.shortest_path(grid.with_walls([(0, 5)]), (0, 2), None, rules=keys).cost == 2


@pytest.mark.parametrize("count", [63, 64, 65])
def test_as_many_keys_as_a_word_holds_and_more(count):
    grid = gw.Grid.from_tiles([list(range(2 * count))], walls=[])
    keys = rules.Keys({door: door - 1 for door in range(1, 2 * count, 2)}, collect_all=True)
    path = gw.shortest_path(grid, (0, 0), None, rules=keys)
    assert (path.cost, len(path.states[-1])) == (2 * count - 2, count)
    assert gw.shortest_path(grid, (0, 2), (0, 0), rules=rules.Keys(keys.doors)) is None


def test_doors_without_keys_have_one_state_and_so_a_field_toward():
    field = gw.distance_field(grid_of("..A.."), (0, 0), rules=rules.Keys(), toward=True)
    assert (field.distance[0, 1], field.distance[0, 4]) == (1, -1)


@seeds(200)
def test_the_bound_changes_no_cost(seed, monkeypatch):
    monkeypatch.setattr(bound, "nodes_worth_bound", lambda query: 0)
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    rule = pick(rng, [rules.Turns(1), rules.Turns(0.3), rules.FewestTurns(), rules.Momentum(2, 3)])
    if len(grid.shape) == 3 or rng.integers(2):
        rule = Whims(seed)
    ends = open_cells(rng, grid, 2), open_cells(rng, grid, pick(rng, [1, 3]))
    options = {"rules": rule, "max_cost": pick(rng, [None, None, 12])}
    options["avoid"] = pick(rng, [None, open_cells(rng, grid, 3)])
    path, plain = (gw.shortest_path(grid, *ends, method=method, **options) for method in ("auto", "dijkstra"))
    assert cost_of(path) == pytest.approx(cost_of(plain), rel=1e-11)
    if path and isinstance(rule, rules.FewestTurns):
        assert turns_of(path) == turns_of(plain)


@pytest.mark.parametrize("rule", [rules.Turns(0.25), Asked(rules.Turns(0.25))])
def test_the_bound_saves_work(rule):
    mask = np.ones((120, 120), bool)
    mask[60, 30:] = False
    search = (mask, (40, 60), (80, 60))
    path, plain = (gw.shortest_path(*search, rules=rule, method=method) for method in ("auto", "dijkstra"))
    assert (path.method, path.cost) == ("astar", plain.cost)
    assert path.explored < plain.explored / 2


@pytest.mark.parametrize("scale", [0, 1 / 64])
def test_a_discount_far_from_the_start_is_found(scale):
    class Slide(rules.Turns):
        def step(self, state, move):
            return rules.Step(None, scale=scale if move.here == "~" else 2)

    grid = gw.Grid.from_tiles(["~" * 60, *["." * 60] * 30])
    assert gw.shortest_path(grid, (12, 0), (12, 59), rules=Slide(1)).cost == 2 * (12 + 11) + 60 * scale


def test_a_rule_may_fail_on_a_move_that_never_comes_up():
    class Prices(rules.Rule):
        def step(self, state, move):
            return None if move.into_wall else rules.Step(None, extra={".": 1}[move.there])

    grid = gw.Grid.from_tiles(["#" * 40, *["." * 40] * 30])
    assert gw.shortest_path(grid, (9, 0), (9, 39), rules=Prices()).cost == 78


@pytest.mark.parametrize("k", [62, 63, 64, 129, 300])
def test_many_breaks(k):
    row = np.arange(2 * k + 3)[None] % 2 == 0
    field = gw.distance_field(row.repeat(3, axis=0), (1, 0), rules=rules.WallBreaks(k))
    assert field.distance[1].tolist() == [*range(2 * k + 1), -1, -1]


def test_only_the_fewest_breaks_go_on_from_a_cell_at_each_step():
    grid = gw.Grid(walled(100, 0.4))
    path = gw.shortest_path(grid, (0, 0), (99, 99), rules=rules.WallBreaks(150))
    assert path.cost == 198
    assert path.explored < 8 * 100 * 100


def test_fewest_turns_on_free_ground_expands_each_pair_once():
    grid = gw.Grid.from_cost(np.where(walled(80, 0.2), 0, math.inf))
    assert gw.shortest_path(grid, (0, 0), (79, 79), rules=rules.FewestTurns()).explored <= 4 * 80 * 80


def test_a_rule_over_many_tiles():
    class Climb(rules.Rule):
        def step(self, state, move):
            assert move == rules.Move(move.here, move.there, move.offset, False)
            return rules.Step(None, extra=max(move.there - move.here, 0))

    grid = gw.Grid.from_tiles(np.random.default_rng(0).integers(0, 5000, (20, 20)), walls=[])
    for these in ([Climb()], [rules.Turns(50), Climb()], [rules.Turns(50)]):
        expected = reference.search_states(grid, (0, 0), (19, 19), these)[0]
        assert gw.shortest_path(grid, (0, 0), (19, 19), rules=these).cost == expected


def test_a_rule_may_keep_the_moves_that_it_is_asked_about():
    kept = []

    class Keeper(gw.rules.Rule):
        def step(self, state, move):
            kept.append((move, move.here, move.there, move.offset))
            return gw.rules.Step(None, extra=move.there)

    gw.distance_field(gw.Grid.from_tiles(np.arange(30).reshape(5, 6), walls=[]), (0, 0), rules=Keeper())
    assert len(kept) > 50
    assert all((move.here, move.there, move.offset) == tuple(asked) for move, *asked in kept)
