"""Progress, and arguments that are wrong."""

from functools import partial

import numpy as np
import pytest

import gridwave as gw
from gridwave.errors import InputError

CALLS = [
    *(partial(job, np.ones(shape)) for job in (gw.label, gw.enclosed, gw.fill_holes) for shape in [(0, 3), (900, 900)]),
    partial(gw.label, np.ones((900, 900)), by_value=True),
    partial(gw.label, np.ones((20, 200, 200))),
    partial(gw.flood, np.ones((900, 900)), (0, 0)),
]


@pytest.mark.parametrize("call", CALLS)
def test_progress_is_checked_and_makes_one_climb(call):
    with pytest.raises(InputError, match="progress"):
        call(progress=5)
    reports = []
    call(progress=lambda done, total: reports.append((done, total)))
    assert reports == sorted(reports)
    assert [done == total for done, total in reports] == [False] * (len(reports) - 1) + [True]


@pytest.mark.parametrize("image", [np.ones((2, 2), bool), gw.Grid.from_tiles(["ab"])])
@pytest.mark.parametrize("by_value", [False, True])
def test_a_background_is_one_value(image, by_value):
    with pytest.raises(InputError, match="background must be one value"):
        gw.label(image, by_value=by_value, background=np.array([0, 1]))
