import collections
import math

import numpy as np
import pytest
from support import digits, grid_of, open_cells, random_grid, seeds

import gridwave as gw
from gridwave import rules
from gridwave.search.states import rule_table
from gridwave.search.states import rule_table as book

OPEN = gw.Grid(np.ones((3, 3), bool))


def rule_of(step, **methods):
    return type("Custom", (rules.Rule,), {"step": staticmethod(step), **methods})()


@pytest.mark.parametrize(
    ("walls", "k", "cost"),
    [("01000/01010/01010/00010", k, cost) for k, cost in ((0, 13), (1, 7), (10**12, 7))] + [("01", 1, 1)],
)
def test_worked_breaks(walls, k, cost):
    grid = gw.Grid.from_tiles(digits(walls), walls=[1])
    path = gw.shortest_path(grid, (0, 0), np.subtract(grid.shape, 1), rules=rules.WallBreaks(k))
    assert (path.cost, type(path.cost)) == (cost, int)
    assert gw.reachable(grid, (0, 0), rules=rules.WallBreaks(k))[-1, -1]


@pytest.mark.parametrize(("row", "one_way", "cost"), [("S>>G", False, 2), ("S<>G", True, 2)])
def test_an_arrow_on_a_broken_wall_does_nothing(row, one_way, cost):
    grid, both = grid_of(row).with_walls((0, 1)), [rules.WallBreaks(1), rules.Conveyors(one_way)]
    assert gw.shortest_path(grid, (0, 0), (0, 3), rules=both).cost == cost


def test_amounts_add_in_float64_and_a_known_fraction_makes_floats():
    both = [
        rule_of(lambda state, move, extra=extra: rules.Step(state, extra=extra)) for extra in (np.float32(2048), 1e-5)
    ]
    assert gw.shortest_path(OPEN, (0, 0), (0, 1), rules=both).cost == pytest.approx(2049.00001, rel=1e-14)
    assert gw.distance_field(OPEN, (0, 0), rules=rules.WallBreaks(1, 0.5)).distance.dtype == float


def test_turns_make_one_corner_rather_than_a_staircase():
    path = gw.shortest_path(OPEN, (0, 0), (2, 2), rules=rules.Turns(1))
    assert (path.cost, len(set(path.states[1:]))) == (5, 2)


@pytest.mark.parametrize(("kind", "goal"), [("hex", (4, 2)), ("hex-odd-q", (2, 4))])
def test_a_straight_line_on_hexes_has_no_turns(kind, goal):
    grid = gw.Grid(np.ones((5, 5), bool), moves=kind)
    assert gw.shortest_path(grid, (0, 0), goal, rules=[rules.Turns(9), rules.Momentum(4)]).cost == 4


@seeds(60)
def test_a_rule_that_allows_everything_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    sources, anything = open_cells(rng, grid, 3), rule_of(lambda state, move: rules.Step(state))
    plain, ruled = (gw.distance_field(grid, sources, initial=[2, 0, 1], rules=rule) for rule in (None, anything))
    np.testing.assert_allclose(ruled.distance, plain.distance)
    if plain.distance.dtype.kind == "i":
        np.testing.assert_array_equal(ruled.nearest, plain.nearest)


def test_each_question_is_asked_once_across_rules_and_batches():
    asked = collections.Counter()

    def step(state, move):
        asked[state, move] += 1
        return rules.Step(state)

    grid = grid_of("..#../.~.../...#.")
    gw.shortest_paths(grid, [(0, 0)] * 4, [(2, 4)] * 4, rules=[rule_of(step), rules.Turns(1)], workers=2)
    assert set(asked.values()) == {1}


def test_dominance_ends_a_search_whose_states_would_not():
    counter = rule_of(lambda n, move: rules.Step(n + 1), start=lambda *_: 0, dominates=lambda _, a, b: a <= b)
    assert gw.distance_field(OPEN, (0, 0), rules=counter).farthest == ((2, 2), 4)


def test_endless_states_stop_with_the_count(monkeypatch):
    monkeypatch.setattr(book, "MOST_STATES", 300)
    counter = rule_of(lambda n, move: rules.Step(n + 1), start=lambda *_: 0)
    with pytest.raises(MemoryError, match=r"stopped after [\d,]+ pairs.* 300 different states"):
        gw.distance_field(OPEN, (0, 0), rules=counter)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_exception_in_a_rule_reaches_the_caller_intact(workers):
    failure = KeyError("mine")

    def step(state, move):
        raise failure

    with pytest.raises(KeyError) as caught:
        gw.shortest_paths(OPEN, [(0, 0)] * 3, [(2, 2)] * 3, rules=rule_of(step), workers=workers)
    assert caught.value is failure


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (rule_of(lambda state, move: rules.Step(state, extra=-1)), "negative"),
        (rule_of(lambda state, move: rules.Step(state, scale=math.nan)), "scale"),
        (rule_of(lambda state, move: rules.Step([])), "hashable"),
        (rule_of(lambda state, move: rules.Step(0), start=lambda *_: {}), "hashable"),
        (rule_of(lambda state, move: state or 1), "Step or None"),
        (rules.Keys(), "tiles"),
        (rules.FewestTurns, r"FewestTurns\(\.\.\.\)"),
    ],
)
def test_a_bad_rule_names_its_fault(rule, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.shortest_path(OPEN, (0, 0), (2, 2), rules=rule)


def test_what_rules_cannot_honour_is_refused():
    turns = rules.Turns(1)
    field = gw.distance_field(OPEN, (0, 0), rules=turns)
    for call in (
        lambda: field.flow,
        lambda: field.path_from((1, 1)),
        lambda: gw.distance_field(OPEN, (0, 0), rules=turns, toward=True),
        lambda: gw.shortest_path(OPEN, (0, 0), (2, 2), rules=turns, method="jps"),
        lambda: gw.shortest_path(OPEN, (0, 0), (2, 2), rules=turns, method="bfs"),
        lambda: gw.shortest_path(OPEN, (0, 0), None),
        lambda: gw.shortest_path(grid_of("Sa"), (0, 0), None, rules=rules.Keys()),
        lambda: rules.WallBreaks(-1),
        lambda: rules.Momentum(3, 2),
    ):
        with pytest.raises(gw.GridwaveError):
            call()


def test_the_other_searches_take_rules():
    grid, breaks = grid_of(".#.#."), rules.WallBreaks(1)
    assert gw.approach(grid, (0, 0), (0, 4), rules=breaks)[-1] == (0, 2)
    assert gw.distance_matrix(grid, [(0, 0)], [(0, 2), (0, 4)], rules=breaks).tolist() == [[2, math.inf]]
    assert gw.shortest_path(grid, (0, 0), (0, 2), rules=breaks, max_cost=1) is None


def test_the_first_turn_is_charged_only_from_a_given_facing():
    bend = gw.parse("S.#\n#.G")
    free, facing_away = (gw.shortest_path(bend, (0, 0), (1, 2), rules=rules.Turns(10, way)) for way in (None, (0, -1)))
    assert (free.cost, facing_away.cost, free.states) == (23, 43, [None, 90, 180, 90])


def test_a_rule_can_price_a_heading():
    toll = rule_of(lambda state, move: rules.Step(None, scale=2, extra=10 * (move.heading() == 90)))
    assert gw.distance_field(OPEN, (1, 1), rules=toll).distance[1].tolist() == [2, 0, 12]


ROOM = np.ones((4, 4), bool)


class Counter(gw.rules.Rule):
    """Counts its steps. Counts from `outdone` on are dominated by every lower one."""

    def __init__(self, outdone):
        self.outdone, self.comparisons = outdone, 0

    def start(self, tile):
        return 0

    def step(self, state, move):
        return gw.rules.Step(state + 1, extra=1)

    def dominates(self, a, b):
        self.comparisons += 1
        assert self.comparisons < 200_000
        return a < b >= self.outdone


def test_endless_states_reach_their_limit_with_few_comparisons(monkeypatch):
    monkeypatch.setattr(rule_table, "MOST_STATES", 10_000)
    with pytest.raises(gw.GridwaveError, match="10,000 different states"):
        gw.distance_field(ROOM, (0, 0), rules=Counter(outdone=10**9))


def test_dominance_that_sets_in_late_still_ends_a_search():
    assert gw.distance_field(ROOM, (0, 0), rules=Counter(outdone=3000)).farthest == ((3, 3), 12)


class Priced(gw.rules.Rule):
    """A move down costs this much, and any other 1."""

    def __init__(self, price):
        self.price = price

    def step(self, state, move):
        return gw.rules.Step(state, scale=self.price if move.offset[0] > 0 else 1)


@pytest.mark.parametrize(
    ("price", "moves", "asked", "ran"),
    [
        *((1, moves, asked, "bfs") for moves in (4, "hex") for asked in ("auto", "zero_one", "dijkstra", "astar")),
        (0, 4, "dijkstra", "zero_one"),
        (0, 4, "astar", "zero_one"),
        (3, 4, "dijkstra", "dijkstra"),
        (3, 4, "astar", "dijkstra"),  # it is over before a bound would pay
    ],
)
def test_a_short_search(price, moves, asked, ran):
    path = gw.shortest_path(np.ones((4, 4), bool), (0, 0), (3, 3), moves=moves, rules=Priced(price), method=asked)
    assert path.method == ran


@pytest.mark.parametrize(("price", "ran"), [(3, "astar"), (0, "zero_one")])
def test_a_long_search_is_astar_only_if_it_had_a_bound(price, ran):
    assert (
        gw.shortest_path(np.ones((50, 50), bool), (0, 0), (49, 49), rules=Priced(price), method="astar").method == ran
    )


@pytest.mark.parametrize("method", ["bfs", "zero_one", "dijkstra", "astar"])
def test_a_traced_search_keeps_the_name_of_its_textbook_method(method):
    path = gw.shortest_path(np.ones((4, 4), bool), (0, 0), (3, 3), rules=Priced(1), method=method, trace=True)
    assert path.method == method
