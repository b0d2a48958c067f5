"""The checker of plans catches each fault, and passes what only looks like one."""

from types import SimpleNamespace

import numpy as np
import pytest
from plan_checker import check_no_collision, check_plan
from support import grid_of

import gridwave as gw

YARD = grid_of("..../.#../....")
ROUTES = [[(0, 0), (0, 1), (0, 2), (0, 2)], [(2, 3), (2, 2), (2, 3), (1, 3)]]
FIGURES = {"arrivals": [2, 3], "cost": 5, "makespan": 3, "lower_bound": 3}


def check(grid=YARD, routes=ROUTES, starts=((0, 0), (2, 3)), goals=((0, 2), (1, 3)), **figures):
    check_plan(grid, starts, goals, SimpleNamespace(cells=np.swapaxes(routes, 0, 1), **FIGURES | figures))


def with_second_cell(cell):
    return {"routes": [[(0, 0), cell, (0, 2), (0, 2)], ROUTES[1]]}


def test_a_right_plan_passes():
    check()
    check(YARD.with_links((0, 0), (0, 2)), lower_bound=2)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"starts": [(1, 0), (2, 3)]}, "wrong starts"),
        ({"goals": [(1, 3), (0, 2)]}, "wrong goals"),
        ({"routes": ROUTES[:1]}, "wrong shape"),
        (with_second_cell((-1, 0)), "off the map"),
        (with_second_cell((1, 1)), "on a wall"),
        (with_second_cell((0, 0)), "no move"),
        ({"grid": YARD.with_fences((0, 0), (0, 1), one_way=True)}, "no move"),
        ({"grid": YARD.with_links((0, 2), (0, 0), one_way=True), **with_second_cell((0, 2))}, "no move"),
        (
            {
                "routes": [ROUTES[0], [(0, 3), (0, 3), (0, 2), (1, 2)]],
                "starts": [(0, 0), (0, 3)],
                "goals": [(0, 2), (1, 2)],
            },
            "share",
        ),
        ({"arrivals": [3, 2]}, "wrong arrivals"),
        ({"cost": 4}, "wrong cost"),
        ({"makespan": 4}, "wrong makespan"),
        ({"routes": [[*route, route[-1]] for route in ROUTES]}, "wrong makespan"),
        ({"lower_bound": 4}, "wrong lower bound"),
    ],
)
def test_each_fault_is_caught(change, fault):
    with pytest.raises(AssertionError, match=fault):
        check(**change)


@pytest.mark.parametrize(
    ("moves", "one", "other", "fault"),
    [
        (4, "00 01", "02 01", "share a cell"),
        (4, "00 00", "01 00", "share a cell"),
        (4, "00 01", "01 00", "swap"),
        (4, "00 01", "01 02", None),
        (8, "00 11", "01 10", "cross"),
        (8, "00 11", "10 01", "cross"),
        (8, "00 11", "01 12", None),
        ("hex", "00 11", "01 10", None),
        ("knight", "00 12", "10 02", None),
        (gw.Moves(8, wrap=True), "03 10", "00 13", "cross"),
        (gw.Moves(8, wrap=True), "33 00", "30 03", "cross"),
        (gw.Moves(8, wrap=True), "03 10", "01 12", None),
        (8, "03 10", "00 13", None),
        (26, "000 111", "011 100", "cross"),
        (26, "100 111", "101 110", "cross"),
        (26, "000 011", "101 110", None),
        (26, "000 111", "001 010", None),
    ],
)
def test_collisions(moves, one, other, fault):
    cells = np.array([[list(map(int, cell)) for cell in route.split()] for route in (one, other)]).swapaxes(0, 1)
    grid = gw.Grid(np.ones((4,) * cells.shape[2], bool), moves=moves)
    if fault is None:
        check_no_collision(grid, cells)
    else:
        with pytest.raises(AssertionError, match=fault):
            check_no_collision(grid, cells)
