"""Progress, and arguments at the edge of what is allowed."""

import numpy as np
import pytest
from support import grid_of

import gridwave as gw
from gridwave.errors import InputError

HALL = grid_of("...#/#.##")
CALLS = {
    "a plan": lambda **more: gw.plan_agents(HALL, [(0, 0), (0, 2)], [(0, 2), (0, 0)], **more),
    "a better plan": lambda **more: gw.plan_agents(HALL, [(0, 0), (0, 2)], [(0, 2), (0, 0)], time_limit=0.05, **more),
    "a fleet that is home": lambda **more: gw.plan_agents(HALL, [(0, 0)], [(0, 0)], **more),
    "an agent on a wall": lambda **more: gw.plan_agents(HALL, [(0, 3)], [(0, 0)], **more),
    "a trip": lambda **more: gw.timed_path(HALL, (0, 0), (0, 2), **more),
    "a trip to a wall": lambda **more: gw.timed_path(HALL, (0, 0), (0, 3), **more),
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
    assert gw.plan_agents(HALL, [(0, 0)], [(0, 2)], time_limit=1e308).cost == 2


def test_others_that_are_one_number_are_refused():
    with pytest.raises(InputError, match="a list of paths"):
        gw.timed_path(HALL, (0, 0), (0, 2), others=np.array(3))
