"""Messages: how one quotes a user's value, and that any wrong argument gets a short one."""

import inspect
import itertools
import math
from collections import OrderedDict, UserDict, deque, namedtuple

import numpy as np
import pytest

import gridwave as gw
from gridwave import rules
from gridwave.errors import brief


@pytest.mark.parametrize("value", [None, 1.5, "a", b"a", (1,), (), [1, (2, "3")], {"a": [1]}, {2}, np.float32(1)])
def test_a_small_value_is_quoted_as_python_writes_it(value):
    assert brief(value) == repr(value)


def test_an_array_is_described_by_its_shape_and_type():
    array, words = np.zeros((30, 4), np.float32), "an array of float32 of shape (30, 4)"
    assert brief(array) == brief(np.ma.masked_array(array)) == words
    assert brief([array, {"a": (array,)}]) == f"[{words}, {{'a': ({words},)}}]"
    with pytest.raises(gw.GridwaveError, match=r"got an array of float32 of shape \(30, 4\)"):
        gw.shortest_path([[True]], array, (0, 0))


def test_so_are_the_arrays_of_other_libraries():
    xarray, lazy = pytest.importorskip("xarray"), pytest.importorskip("dask.array").zeros((10**6, 10**3))
    named = xarray.DataArray(lazy)
    assert brief(lazy) == brief(named) == "an array of float64 of shape (1000000, 1000)"
    assert brief(xarray.Dataset({"z": named})) == f"Dataset{{'z': {brief(named)}}}"


def test_a_huge_value_is_quoted_in_few_words():
    assert brief(-(1 << 10**7)) == "a negative integer of about 3,010,301 digits"
    assert brief(list(range(10**5))) == "[0, 1, 2, 3, 4, 5, ...]"
    assert brief("a" + "-" * 10**6 + "z") == "'a-----------...------------z'"


Pair = namedtuple("Pair", "a b")
WRAPPERS = [
    list,
    tuple,
    deque,
    Pair._make,
    *(lambda x, kind=kind: kind(enumerate(x)) for kind in (OrderedDict, UserDict)),
]


@pytest.mark.parametrize("depth", [6, 500])
@pytest.mark.parametrize("wrap", WRAPPERS)
def test_shared_and_nested_containers_are_not_walked(wrap, depth):
    visits = []

    class Leaf:
        def __repr__(self):
            visits.append(1)
            return "leaf"

    value = Leaf()
    for _ in range(depth):
        value = wrap([value, value])
    assert len(brief(value)) < 170
    assert len(visits) < 30


def test_a_list_that_holds_itself_and_text_that_a_terminal_would_obey():
    class Loud:
        def __repr__(self):
            return "a\n\x1b[2J"

    value = [Loud()]
    value.append(value)
    assert brief(value).startswith("[a \\x1b[2J, [a ")
    assert len(brief(value)) < 170


def test_a_warning_names_the_line_that_called_gridwave():
    for build in (lambda: gw.parse("..", costs={"~": 2}), lambda: gw.Grid.from_tiles(["."], costs={"~": 2})):
        with pytest.warns(UserWarning, match="no cell") as caught:
            build()
        assert caught[0].filename == __file__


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
    faults = [(name, value, fault(call, right | {name: value})) for name, value in tries]
    assert [(name, brief(value), words) for name, value, words in faults if words] == []


def test_offsets_that_never_end_are_refused():
    with pytest.raises(gw.GridwaveError, match="offsets at most"):
        gw.Moves(itertools.repeat((0, 1)))


def test_six_digits_are_no_transform():
    with pytest.raises(gw.GridwaveError, match="six numbers"):
        gw.Frame("100010")


OPEN, NUMBERS = np.ones((2, 3), bool), np.array([1, 0])
REFUSED = {
    "stay": lambda: gw.timed_path(OPEN, (0, 0), (1, 1), stay=NUMBERS),
    "repeat": lambda: gw.timed_path(OPEN, (0, 0), (1, 1), repeat=NUMBERS),
    "by_value": lambda: gw.label(OPEN, by_value=NUMBERS),
    "exclusive": lambda: gw.distance_field(OPEN, (0, 0)).step((1, 1), exclusive=NUMBERS),
    "dtype": lambda: gw.distance_field(OPEN, (0, 0), dtype=","),
    "states": lambda: gw.estimate((9, 9), "path", states=10**400),
    "shape": lambda: gw.Islands(np.array(3)),
    "offset": lambda: gw.Moves([(np.timedelta64(1), 0)]),
    "row 1 of layer 1": lambda: gw.Grid.from_tiles([["..", ".."], ["..", "..."]], moves=6),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_the_error_names_the_cause(cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        REFUSED[cause]()
