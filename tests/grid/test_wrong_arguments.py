"""Whatever is passed to a constructor or an edit, it either works or raises a short GridwaveError."""

import inspect
import itertools
import math

import numpy as np
import pytest

import gridwave as gw
from gridwave import rules
from gridwave.errors import brief

SHAPE = (2, 3)
WRONG = [
    *(None, -1, 1.5, math.nan, math.inf, 2**64, 10**400, 10**5000, np.complex64(1j), "", "a", b"a", object()),
    *([], [[]], [None], [[1, 2], [3]], [math.nan] * 2, [10**400, 1], [10**400] * 6, [""], {}, {10**5000: 1}, {1, 2}),
    *(np.array(1), np.array("a"), np.array([]), np.ones(2, bool), np.ones((2, 3, 4, 5)), np.full(SHAPE, math.nan)),
    *(np.ones(SHAPE, dtype) for dtype in (float, bool, complex, object, "S1", "M8[s]", "i1,i1")),
    *(np.ma.masked_all(SHAPE, dtype) for dtype in (float, bool, "i1,i1")),
]
ONES, TRANSFORM = np.ones(SHAPE), (1, 0, 0, 0, -1, 0)
GRID = gw.Grid.from_tiles(ONES, costs="values", frame=gw.Frame(TRANSFORM))
VAULT = gw.parse("S.a\n#AG")
PAIR = {"a": (0, 0), "b": (0, 1)}
CALLS = [
    (gw.Grid, {"passable": ONES > 0}),
    (gw.Grid.from_cost, {"cost": ONES}),
    (gw.Grid.from_tiles, {"tiles": ["a."]}),
    (gw.Grid.from_tiles, {"tiles": ONES, "walls": [2]}),
    (gw.Grid.from_heights, {"heights": ONES}),
    (gw.Grid.from_move_costs, {"costs": np.ones((*SHAPE, 4))}),
    (gw.Moves, {"kind_or_offsets": 4}),
    (gw.Frame, {"transform": TRANSFORM}),
    (GRID.frame.to_cell, {"x": 0.5, "y": -0.5}),
    (GRID.frame.to_world, {}),
    (gw.Frame(TRANSFORM).to_world, {}),
    (GRID.frame.rasterize, {"shapes": []}),
    (GRID.frame.resample, {"raster": "absent.tif"}),
    *((call, {}) for call in (GRID.find, VAULT.find, GRID.nearest_open, GRID.with_walls, GRID.without_walls)),
    (GRID.with_cost, {"cells": (0, 0), "cost": 2}),
    (GRID.with_links, PAIR),
    (GRID.with_fences, PAIR),
    (gw.inflate, {"grid": GRID, "radius": 1}),
    (gw.inflate, {"grid": GRID, "size": (1, 1)}),
    (gw.clearance, {"grid": GRID}),
    (gw.visible, {"grid": GRID, **PAIR}),
    (gw.smooth, {"grid": GRID, "path": [(0, 0), (0, 1)]}),
    (rules.WallBreaks, {"k": 1}),
    (rules.Turns, {"cost": 1}),
    *((rule, {}) for rule in (rules.Keys, rules.Momentum, rules.Conveyors)),
]


def fault(call, arguments):
    try:
        made = call(**arguments)
        if isinstance(made, rules.Rule):
            gw.shortest_path(VAULT, (0, 0), (1, 2), rules=made)
    except gw.GridwaveError as error:
        return str(error) if len(str(error)) > 500 or "\n" in str(error) else None
    except Exception as error:
        return repr(error)


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize(("call", "right"), CALLS, ids=[call.__name__ for call, _ in CALLS])
def test_a_wrong_argument_is_refused_in_one_line(call, right):
    tries = itertools.product(inspect.signature(call).parameters, WRONG)
    faults = [(name, brief(value), fault(call, right | {name: value})) for name, value in tries]
    assert [each for each in faults if each[-1]] == []


def test_offsets_that_never_end_are_refused():
    with pytest.raises(gw.GridwaveError, match="offsets at most"):
        gw.Moves(itertools.repeat((0, 1)))


def test_six_digits_are_no_transform():
    with pytest.raises(gw.GridwaveError, match="six numbers"):
        gw.Frame("100010")
