"""Plans for fleets, judged by the checker and by the search over joint positions."""

import _thread
import pickle
import threading
import time

import numpy as np
import pytest
from plan_checker import check_plan
from support import grid_of, pick, random_sides, seeds

import gridwave as gw
from gridwave import reference
from gridwave.agents import planner
from gridwave.errors import InputError
from gridwave.formats.text.moving_ai import read_scenario
from gridwave.runtime import memory

ENDS = [(0, 0), (0, 2)], [(0, 2), (0, 0)]
FLAT, DEEP = [(1, 6), (2, 2), (2, 4), (3, 3), (3, 4), (4, 2)], [(2, 2, 2), (2, 2, 3), (3, 1, 3)]
KINDS = {
    "4": (4, FLAT),
    "8": (8, FLAT),
    "hex rows": ("hex", FLAT),
    "hex columns": ("hex-even-q", FLAT),
    "knight": ("knight", [(3, 3), (3, 4), (4, 4)]),
    "one way": ([(0, 1), (1, 0), (-1, -1), (1, -1), (0, -2)], FLAT),
    "6": (6, DEEP),
    "18": (18, DEEP),
    "26": (26, DEEP),
}


def random_ends(rng, grid, count):
    cells = np.argwhere(grid.passable)
    return ([tuple(cell) for cell in rng.permutation(cells)[:count].tolist()] for _ in range(2))


def random_map(rng, kind, shape, walls):
    """Now and then with wraps, fences or links."""
    mask = rng.random(shape) >= walls
    mask.flat[rng.permutation(mask.size)[:3]] = True
    wrap = tuple(bool(rng.random() < 0.25 and ("hex" not in str(kind) or size % 2 == 0)) for size in shape)
    grid = gw.Grid(mask, moves=gw.Moves(kind, corners=pick(rng, ["forbid", "one", "allow"]), wrap=wrap))
    if len(shape) == 2 and rng.random() < 0.3:
        grid = grid.with_fences(*random_sides(rng, grid, 0.1), one_way=pick(rng, [False, True]))
    if rng.random() < 0.3:
        grid = grid.with_links(*rng.integers(0, shape, (2, 2, len(shape))), one_way=pick(rng, [False, True]))
    return grid


def most_agents(grid):
    """As many as the joint search takes quickly."""
    cells = [tuple(cell) for cell in np.argwhere(grid.passable).tolist()]
    steps = sum(1 + len({there for there, _ in reference.neighbours(grid, cell)}) for cell in cells)
    return max(count for count in (2, 3, 4) if count == 2 or steps**count < 50_000)


def busy_hall():
    grid = gw.Grid(np.ones((12, 12), bool))
    return grid, *random_ends(np.random.default_rng(0), grid, 70)


def hopeless():
    """Two agents must pass in a corridor, whose way out is one-way. The room beyond makes that slow to disprove."""
    mask = np.ones((12, 10), bool)
    mask[1] = False
    room = [(row, col) for row in (2, 4, 6) for col in range(10)]
    grid = gw.Grid(mask).with_links((0, 9), (2, 0), one_way=True)
    return grid, [*ENDS[0], *room], [*ENDS[1], *room[::-1]]


def test_two_agents_pass_by_a_siding():
    grid = grid_of(".../#.#")
    assert reference.joint_search(grid, *ENDS) == 7
    check_plan(grid, *ENDS, gw.plan_agents(grid, *ENDS))
    improved = gw.plan_agents(grid, *ENDS, time_limit=0.2)
    check_plan(grid, *ENDS, improved)
    assert improved.cost == 7


@pytest.mark.parametrize("time_limit", [None, 5])
def test_two_agents_cannot_pass_in_a_corridor(time_limit):
    assert reference.joint_search(grid_of("..."), *ENDS) is None
    assert gw.plan_agents(grid_of("..."), *ENDS, time_limit=time_limit) is None


@pytest.mark.parametrize(("moves", "cost"), [(8, 3), ("hex", 3), (4, 4)])
def test_the_joint_search_lets_no_diagonals_cross(moves, cost):
    assert reference.joint_search(grid_of("../..", moves=moves), [(0, 0), (0, 1)], [(1, 1), (1, 0)]) == cost


@seeds(25)
@pytest.mark.parametrize("name", KINDS)
def test_there_is_a_plan_exactly_when_the_joint_search_finds_one(name, seed):
    rng, (kind, shapes) = np.random.default_rng([seed, list(KINDS).index(name)]), KINDS[name]
    grid = random_map(rng, kind, pick(rng, shapes), pick(rng, [0.1, 0.3, 0.45]))
    starts, goals = random_ends(rng, grid, most_agents(grid))
    least, plan = reference.joint_search(grid, starts, goals), gw.plan_agents(grid, starts, goals, seed=seed)
    assert (plan is None) == (least is None)
    if plan is not None:
        check_plan(grid, starts, goals, plan)
        assert plan.lower_bound <= least <= plan.cost


@seeds(3)
@pytest.mark.parametrize("name", KINDS)
def test_first_and_improved_plans_pass_the_checker(name, seed):
    rng, (kind, shapes) = np.random.default_rng([seed, list(KINDS).index(name)]), KINDS[name]
    grid = random_map(rng, kind, (4, 5, 5) if shapes is DEEP else (10, 10), 0.08)
    starts, _ = random_ends(rng, grid, 6 if name == "one way" else 25)
    goals = list(starts)
    for agent in rng.integers(len(goals), size=1500):  # a walk of one agent at a time, so that there is a plan
        free = [cell for cell, _ in reference.neighbours(grid, goals[agent]) if cell not in goals]
        goals[agent] = pick(rng, free or [goals[agent]])
    first = gw.plan_agents(grid, starts, goals, seed=seed)
    check_plan(grid, starts, goals, first)
    improved = gw.plan_agents(grid, starts, goals, seed=seed, time_limit=0.05)
    check_plan(grid, starts, goals, improved)
    assert improved.cost <= first.cost


def test_time_improves_a_plan_and_is_kept_to(clock):
    improved = gw.plan_agents(*busy_hall(), time_limit=0.4)
    assert 0.4 <= clock() < 0.41
    check_plan(*busy_hall(), improved)
    assert improved.cost < gw.plan_agents(*busy_hall()).cost


def test_the_same_seed_gives_the_same_plan():
    one, again, other = (gw.plan_agents(*busy_hall(), seed=seed).cells for seed in (5, 5, 6))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


def test_moves_may_be_given_and_each_takes_one_tick():
    grid, starts, goals = busy_hall()
    octile = gw.Grid(grid.passable, moves="octile")
    for given in (grid, grid.passable):
        check_plan(octile, starts, goals, gw.plan_agents(given, starts, goals, moves="octile"))


@pytest.mark.parametrize("time_limit", [None, 1])
@pytest.mark.parametrize("cells", [[], ENDS[0]])
def test_a_fleet_with_nowhere_to_go(cells, time_limit):
    plan = gw.plan_agents(grid_of("..."), cells, cells, time_limit=time_limit)
    check_plan(grid_of("..."), cells, cells, plan)
    assert plan.cost == plan.makespan == 0


@pytest.mark.parametrize("row", [".#.", "#..", "..#"])
def test_a_goal_that_is_cut_off_or_an_end_on_a_wall_has_no_plan(row):
    assert gw.plan_agents(grid_of(row), [(0, 0)], [(0, 2)]) is None


@pytest.mark.parametrize(
    ("grid", "name"),
    [
        (gw.Grid.from_cost([[1, 2, 1]]), "costs"),
        (gw.Grid.from_heights([[0, 1, 0]]), "heights"),
        (gw.Grid.from_move_costs(np.ones((1, 3, 4)), moves=4), "move costs"),
        (grid_of("...").with_links((0, 0), (0, 2), cost=2), "links"),
        (grid_of("...").with_links((0, 0), (0, 2), cost=0), "links"),
    ],
)
def test_steps_with_prices_are_refused_by_name(grid, name):
    with pytest.raises(gw.GridwaveError, match=f"plan_agents.*with {name}"):
        gw.plan_agents(grid, *ENDS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"starts": [(0, 1), (0, 1)]}, r"0 and 1 share the start \(0, 1\)"),
        ({"goals": [(0, 1), (0, 1)]}, r"0 and 1 share the goal \(0, 1\)"),
        ({"goals": [(0, 1)]}, "2 starts and 1 goal"),
        ({"goals": [(0, 1), (0, 3)]}, "off the map"),
        ({"moves": 6}, "volume"),
        *(({"time_limit": wrong}, "time_limit") for wrong in (-1, np.nan, "1")),
        *(({"seed": wrong}, "seed") for wrong in (-1, 0.5)),
        ({"progress": 3}, "progress"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(gw.GridwaveError, match=message):
        gw.plan_agents(grid_of(".../#.#"), **{"starts": ENDS[0], "goals": ENDS[1]} | change)


def test_no_plan_in_time_is_an_error_and_not_none(monkeypatch):
    monkeypatch.undo()  # by the real clock
    with pytest.raises(TimeoutError, match=r"0\.05 s") as caught:
        gw.plan_agents(*hopeless(), time_limit=0.05)
    assert isinstance(caught.value, gw.GridwaveError)


def test_with_no_time_limit_the_work_is_limited(monkeypatch):
    monkeypatch.setattr(planner, "_WORK", 1000)
    corridor, starts = np.ones((1, 14), bool), [(0, col) for col in range(4)]
    goals = [(0, 13 - col) for col in range(4)]
    with pytest.raises(TimeoutError, match=r"limit on work.*time_limit"):
        gw.plan_agents(corridor, starts, goals)
    assert gw.plan_agents(corridor, starts, goals, time_limit=60) is None


@pytest.mark.parametrize("time_limit", [None, 0.5])
def test_progress_rises_to_its_total(time_limit):
    reports = []
    gw.plan_agents(*busy_hall(), time_limit=time_limit, progress=lambda *report: reports.append(report))
    assert len(reports) > 1
    assert reports == sorted(reports)
    assert all(done < total for done, total in reports[:-1])
    assert reports[-1][0] == reports[-1][1]


@pytest.mark.parametrize("problem", [hopeless, busy_hall], ids=["searching", "improving"])
def test_ctrl_c_stops_it(problem, monkeypatch):
    monkeypatch.undo()  # it plans by the real clock, and is judged by CPU time, to which a stall adds nothing
    arguments, timer, began = problem(), threading.Timer(0.2, _thread.interrupt_main), time.thread_time()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            gw.plan_agents(*arguments, time_limit=10)
    finally:
        timer.cancel()
    assert time.thread_time() - began < 3
    check_plan(*busy_hall(), gw.plan_agents(*busy_hall()))


def test_tables_that_would_not_fit_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 200_000_000)
    starts = [(0, col) for col in range(500)]
    with pytest.raises(MemoryError, match=r"500 agents would need 500 MB.*fewer agents") as caught:
        gw.plan_agents(np.ones((500, 500), bool), starts, starts[::-1])
    assert isinstance(caught.value, gw.GridwaveError)


def test_a_plan_is_read_only_and_survives_pickling():
    plan = gw.plan_agents(*busy_hall())
    copy = pickle.loads(pickle.dumps(plan))
    check_plan(*busy_hall(), copy)
    assert np.array_equal(copy.cells, plan.cells)
    assert not any(array.flags.writeable for array in (plan.cells, plan.arrivals, copy.cells))


@pytest.mark.parametrize(
    ("name", "count"),
    [("random-32-32-20", 300), ("room-64-64-8", 500), ("warehouse-10-20-10-2-1", 500), ("den520d", 1000)],
)
def test_a_first_plan_for_a_real_fleet(real_maps, name, count):
    queries = read_scenario(real_maps / "agents" / f"{name}-random-1.scen")[:count]
    grid = gw.load(real_maps / "agents" / f"{name}.map", moves=4)
    starts, goals = [query.start for query in queries], [query.goal for query in queries]
    check_plan(grid, starts, goals, gw.plan_agents(grid, starts, goals))


ALCOVE = grid_of("...#/#.##")
CALLS = {
    "a plan": lambda **more: gw.plan_agents(ALCOVE, [(0, 0), (0, 2)], [(0, 2), (0, 0)], **more),
    "a better plan": lambda **more: gw.plan_agents(ALCOVE, [(0, 0), (0, 2)], [(0, 2), (0, 0)], time_limit=0.05, **more),
    "a fleet that is home": lambda **more: gw.plan_agents(ALCOVE, [(0, 0)], [(0, 0)], **more),
    "an agent on a wall": lambda **more: gw.plan_agents(ALCOVE, [(0, 3)], [(0, 0)], **more),
    "a trip": lambda **more: gw.timed_path(ALCOVE, (0, 0), (0, 2), **more),
    "a trip to a wall": lambda **more: gw.timed_path(ALCOVE, (0, 0), (0, 3), **more),
}


@pytest.mark.parametrize("name", CALLS)
def test_progress_is_checked_and_makes_one_climb(name):
    with pytest.raises(InputError, match="progress"):
        CALLS[name](progress=5)
    reports = []
    CALLS[name](progress=lambda done, total: reports.append((done, total)))
    assert reports == sorted(reports)
    assert [done == total for done, total in reports] == [False] * (len(reports) - 1) + [True]


def test_a_time_limit_may_be_huge():
    assert gw.plan_agents(ALCOVE, [(0, 0)], [(0, 2)], time_limit=1e308).cost == 2
