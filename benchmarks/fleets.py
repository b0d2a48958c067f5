"""Fleets, against the costs that LaCAM3, the best C++ planner, reaches in the same time."""

import contextlib
import sys
from pathlib import Path
from time import perf_counter

import maps
import numpy as np
from harness import duration, judge, race

import gridwave as gw

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from plan_checker import check_plan

FOLDER = maps.MOVING_AI.parent / "agents"
# The agents, and LaCAM3's cost over the lower bound after 10 s on one core
INSTANCES = {
    "random-32-32-20": (300, 1.74),
    "room-64-64-8": (500, 2.50),
    "warehouse-10-20-10-2-1": (500, 1.19),
    "den520d": (1000, 1.06),
}


def fleet():
    """The first agents of four Moving AI scenarios, with 4 moves. Costs are over the lower bound."""
    for name, (count, theirs) in INSTANCES.items():
        grid = gw.Grid(gw.load(FOLDER / f"{name}.map").passable)
        ends = np.loadtxt(FOLDER / f"{name}-random-1.scen", skiprows=1, usecols=(5, 4, 7, 6), dtype=int)[:count]
        starts, goals = ends[:, :2], ends[:, 2:]
        first, better = (gw.plan_agents(grid, starts, goals, time_limit=limit) for limit in (None, 10))
        for plan in (first, better):
            check_plan(grid, starts, goals, plan)

        def fields():
            for goal in goals:
                gw.distance_field(grid, goal)

        planning, filling = race(lambda: gw.plan_agents(grid, starts, goals), fields, rounds=3)
        detail = f"{duration(planning)}, at a cost of {first.cost / first.lower_bound:.2f}"
        judge(f"{name}, over its fields", planning / filling, most=5 if name == "den520d" else None, detail=detail)
        ours = better.cost / better.lower_bound
        judge("  after 10 s, over LaCAM3's cost", ours / theirs, most=1.05, detail=f"{ours:.3f} against {theirs}")


def hopeless_fleet():
    """Agents that must reverse their order in a corridor. The limit on work ends the search."""
    for count in (4, 5):
        starts, goals = [(0, col) for col in range(count)], [(0, 59 - col) for col in range(count)]
        began = perf_counter()
        with contextlib.suppress(TimeoutError):
            assert gw.plan_agents(np.ones((1, 60), bool), starts, goals) is None
        judge(f"{count} agents in a corridor, time to give up", perf_counter() - began, most=20, unit=" s")
