"""Lines so long that a pattern which tried each part of them twice over would take minutes."""

import time

import pytest

import gridwave as gw

WIDTH = 100_000


@pytest.mark.parametrize("first", ["#", "'", "["])
def test_a_floor_of_spaces_with_no_left_wall(first):
    began = time.process_time()
    grid = gw.parse("\n".join([first + "#" * (WIDTH - 1), *[" " * (WIDTH - 1) + "#"] * 3, "#" * WIDTH]))
    assert grid.shape == (5, WIDTH)
    assert grid.passable[1:-1, :-1].all()
    assert time.process_time() - began < 5


def test_a_maze_of_lines_with_a_long_indent():
    began = time.process_time()
    rows = ["+--+--+", "|S    |", "+--+  +", "|G    |", "+--+--+"]
    assert gw.parse("\n".join(" " * WIDTH + row for row in rows)).shape == (2, 2)
    assert time.process_time() - began < 5
