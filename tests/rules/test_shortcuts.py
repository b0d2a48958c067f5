"""What makes the built-in rules quick changes no answer, and does save the work that it should."""

import copy
import math
import operator
import pickle
import random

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


class Tolls(rules.Rule):
    """The state is the last move, as for turns, but prices, bans and ends are drawn by lot."""

    def __init__(self, seed):
        self.seed = seed

    def lot(self, *offsets):
        return random.Random(repr((self.seed, offsets)))

    def step(self, state, move):
        lot = self.lot(state, move.offset)
        scale = lot.choice([1, 3]) if self.seed % 3 == 0 else 1
        return rules.Step(move.offset, scale, lot.choice([0, 1, 5, 20])) if lot.random() < 0.95 else None

    def done(self, state):
        return self.lot(state).random() < 0.7


class Glances(rules.Rule):
    """Counts its moves, and reads a tile only on some."""

    def __init__(self, read, period, price):
        self.read, self.period, self.price = read, period, price

    def start(self, tile):
        return 1

    def step(self, state, move):
        if state or move.offset[0] < 0:
            return rules.Step((state + 1) % self.period)
        tile = self.read(move)
        return rules.Step(1, extra=self.price * (tile % 3)) if tile % 4 else None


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


@seeds(120)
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


@seeds(100)
def test_handicaps_change_no_cost(seed, monkeypatch):
    monkeypatch.setattr(bound, "nodes_worth_bound", lambda query: 0)
    rng = np.random.default_rng(seed)
    costs = np.where(rng.random((9, 9)) < 0.15, math.inf, rng.integers(1, 4, (9, 9)))
    grid = gw.Grid.from_cost(costs, moves=pick(rng, [4, 4, 8, "hex"]))
    ends = open_cells(rng, grid, 2), open_cells(rng, grid, 1)
    path, plain = (gw.shortest_path(grid, *ends, rules=Tolls(seed), method=method) for method in ("auto", "dijkstra"))
    assert cost_of(path) == pytest.approx(cost_of(plain), rel=1e-11)


@pytest.mark.parametrize("rule", [rules.Turns(1000), Asked(rules.Turns(1000))])
def test_dear_turns_expand_few_headings_at_a_cell(rule):
    mask = walled(60, 0.2)
    path, plain = (gw.shortest_path(mask, (0, 0), (59, 59), rules=rule, method=way) for way in ("auto", "dijkstra"))
    assert path.cost == plain.cost
    assert path.explored < plain.explored / 2


@seeds(60)
def test_a_rule_that_reads_tiles_only_at_times(seed, monkeypatch):
    monkeypatch.setattr(bound, "nodes_worth_bound", lambda query: 0)
    rng = np.random.default_rng(seed)
    tiles = rng.integers(0, pick(rng, [3, 9, 999]), pick(rng, [(5, 6), (5, 6), (12, 13)]))
    tiles[0, 0], tiles[4, 5], tiles[2, 2] = 1, 1, 0
    grid = gw.Grid.from_tiles(tiles, walls=[0])
    reads = [operator.attrgetter("here"), lambda move: getattr(move, "there", 1), lambda move: copy.copy(move).there]
    these = [Glances(pick(rng, reads), pick(rng, [2, 5]), pick(rng, [0, 0, 2]))]
    these += pick(rng, [[], [], [rules.WallBreaks(1)], [Glances(reads[0], 3, 0)]])
    expected = reference.search_states(grid, (0, 0), (4, 5), these)
    cost = expected[0] if expected else math.inf
    assert cost_of(gw.shortest_path(grid, (0, 0), (4, 5), rules=these)) == cost
    assert gw.distance_field(grid, (0, 0), rules=these, dtype=float).distance[4, 5] == cost


@pytest.mark.parametrize(("price", "method"), [(0, "bfs"), (1, "astar")])
@pytest.mark.parametrize("beside", [[], [rules.WallBreaks(0)]])
def test_tiles_that_are_never_read_add_no_questions(price, method, beside):
    asked = []

    class Pacer(rules.Rule):
        def step(self, state, move):
            asked.append((state, move.offset, move.into_wall))
            return rules.Step(((state or 0) + 1) % 30, extra=price * (state == 7))

    grid = gw.Grid.from_tiles(np.arange(900).reshape(30, 30), walls=[])
    assert gw.shortest_path(grid, (0, 0), (29, 29), rules=[Pacer(), *beside]).method == method
    assert len(asked) == len(set(asked))


def test_a_move_that_a_state_keeps_may_be_read_later():
    class Late(rules.Rule):
        def step(self, state, move):
            return rules.Step(lambda: move.there, extra=state() if state else 0)

    grid = gw.Grid.from_tiles([[1, 2, 3], [1, 9, 3]], walls=[])
    assert gw.shortest_path(grid, [(1, 0), (0, 0)], [(0, 2), (1, 2)], rules=Late(), max_cost=4).cost == 4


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
