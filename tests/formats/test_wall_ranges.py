"""Ranges of ids in `walls`."""

import numpy as np
import pytest

import gridwave as gw

IDS = [-3, 1, 53, 54, 83, 84]


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ("54-83", [54, 83]),
        ("1, 54-83", [1, 54, 83]),
        ([1, "54-83"], [1, 54, 83]),
        ("54-99999999999999999999", [54, 83, 84]),
        ("-3", [-3]),
        ("-5--1", [-3]),
        ("-5-1", [-3, 1]),
        ("10e-1", [1]),
    ],
)
def test_a_range_includes_both_ends(dtype, walls, expected):
    grid = gw.Grid.from_tiles(np.array([IDS], dtype), walls=walls)
    assert grid.tiles[~grid.passable].tolist() == expected


def test_a_range_in_a_table_with_letters():
    assert gw.parse("S,5,60,G", walls="54-83").passable.tolist() == [[True, True, False, True]]


def test_characters_stay_characters():
    assert gw.Grid.from_tiles(["1-23"], walls="1-3").passable.tolist() == [[False, False, True, False]]


def test_a_backward_range_is_refused():
    with pytest.raises(gw.GridwaveError, match="Write it as 54-83"):
        gw.Grid.from_tiles([IDS], walls="83-54")
