"""Ctrl-C gets into a kernel's loop over its caller's cells, however many there are."""

import _thread
import signal
from functools import partial
from operator import call

import numpy as np
import pytest

import gridwave as gw
from gridwave._kernels import agents, core, fields, geometry
from gridwave._kernels.paths import BreadthFirst
from gridwave.agents.network import network_of
from gridwave.agents.obstacles import Masks, stays_of
from gridwave.grid import planes
from gridwave.runtime import memory
from gridwave.search.graph import graph_of
from gridwave.search.labels.solvers import LabelQuery, row_runs

SHAPE = (520, 520)  # a few more cells than a loop takes between two looks
GRID = gw.Grid(np.ones(SHAPE, bool))
GRAPH = graph_of(GRID, None)


def all_cells():
    return np.argwhere(GRID.passable).copy(order="C")


def cell_list():
    return list(np.ndindex(SHAPE))


def steps():
    return gw.distance_field(GRID, (0, 0)).distance


def safe_intervals(starts=1, goals=1, others=()):
    masks, stays = Masks(None, SHAPE, False), stays_of(others, SHAPE, 0)
    ends, bound = (np.arange(starts), np.arange(goals)), GRAPH.geometry.step_bound
    obstacles, no_openings = (masks.words, 0, 0, 9, masks.words, stays), (np.arange(0), np.arange(0), 0)
    return partial(agents.SafeIntervals, GRAPH.forward, *ends, *obstacles, 0, bound, *no_openings)


def timetable():
    goals, table = np.zeros(1, np.int32), np.zeros((1, GRAPH.cells), np.uint32)
    return partial(agents.Lns, agents.Fleet(network_of(GRAPH), goals, table), goals[None], 0)


def crowd():
    cells, scratch = all_cells(), np.empty(4 * GRAPH.cells, np.uint64)
    taken = planes.of_cells(SHAPE, cells)
    return partial(fields.step_crowd, GRAPH.forward, steps(), taken, cells, cells.copy(), scratch)


def octile_field():
    graph, unsettled = graph_of(GRID, "octile").forward, GRAPH.data.plane.copy()
    return partial(fields.OctileField, graph, all_cells(), np.inf, unsettled, np.full(SHAPE, np.inf))


def long_walk():
    graph = graph_of(np.ones((1, GRAPH.cells), bool), None).forward
    downhill = fields.Downhill(graph, graph, np.arange(GRAPH.cells), (0, 0))
    return partial(downhill.climb, (0, GRAPH.cells - 1), True)


JOBS = {
    "starts": lambda: safe_intervals(starts=GRAPH.cells),
    "goals": lambda: safe_intervals(goals=GRAPH.cells),
    "others": lambda: safe_intervals(others=[all_cells()]),
    "growing table": lambda: safe_intervals(others=[all_cells()[:200_000]]),
    "timetable": timetable,
    "crowd": crowd,
    "downhill": lambda: partial(fields.Downhill(GRAPH.forward, GRAPH.forward, steps(), (0, 0)).step_cells, all_cells()),
    "tree": lambda: partial(fields.step_cells, GRAPH.forward, np.zeros(SHAPE, np.uint8), None, all_cells()),
    "walk": long_walk,
    "octile": octile_field,
    "descent": lambda: partial(fields.descend, GRAPH.forward, np.zeros(SHAPE), [(0, 0)] * GRAPH.cells, (0, 0), 1),
    "open cells": lambda: partial(core.open_among, GRAPH.data.plane, SHAPE, cell_list()),
    "labels": lambda: partial(row_runs(LabelQuery(GRAPH)).joins, cell_list(), [(0, 0)]),
    "lines": lambda: partial(geometry.mean_costs, GRAPH.forward, 0, all_cells(), all_cells(), np.empty(GRAPH.cells)),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_waiting_interrupt_stops_the_loop(name, monkeypatch):
    job, returned = JOBS[name](), []
    monkeypatch.setattr(memory, "require", "".format)  # which, unlike Python code, can't see the interrupt
    with pytest.raises(KeyboardInterrupt):
        returned.extend(map(call, [_thread.interrupt_main, job]))  # nor does any run between these
    assert len(returned) == 1


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="It needs a timer's signal.")
def test_a_kernel_sees_signals_while_it_reads_its_goals():
    graph, goals, seen = GRAPH.forward, np.broadcast_to(np.int64(0), (10**7, 2)), []
    before = signal.signal(signal.SIGVTALRM, lambda *_: seen.append(True))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        BreadthFirst(graph, [(0, 0)], goals, 0)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert len(seen) > 2  # a loop that never looked would see them as one


def test_many_ends_never_become_python_tuples(monkeypatch):
    cells, asked = all_cells(), []
    monkeypatch.setattr(memory, "require", lambda size, purpose, *remedy: asked.append(purpose))
    assert gw.timed_path(GRID, cells[:1000], cells[-1000:], stay=True).cost == 517
    assert gw.plan_agents(GRID, cells, cells).cost == 0
    assert not [purpose for purpose in asked if purpose.startswith("A list of")]
