"""How a message quotes a user's value."""

from collections import OrderedDict, UserDict, deque, namedtuple

import numpy as np
import pytest

import gridwave as gw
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
