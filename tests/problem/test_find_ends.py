"""The ends that a map marks."""

import pickle

import numpy as np
import pytest

import gridwave as gw

LINES = "+  +--+\n|     |\n+--+  +\n|     |\n+  +--+\n"


def test_marker_tiles():
    assert gw.find_ends(gw.parse("E.@")) == ((0, 2), (0, 0))
    start, goals = gw.find_ends(gw.parse("GS.G"))
    assert (start, goals.tolist()) == ((0, 1), [[0, 0], [0, 3]])
    assert gw.find_ends(gw.Grid.from_tiles([["S."], [".G"]], moves=6)) == ((0, 0, 0), (1, 0, 1))


def test_an_at_sign_that_is_a_wall_marks_nothing():
    assert gw.find_ends(gw.parse("@SG", walls="@")) == ((0, 1), (0, 2))


def test_the_gaps_of_a_maze_outlive_edits_and_pickling(tmp_path):
    (tmp_path / "maze.txt").write_text(LINES)
    maze = gw.load(tmp_path / "maze.txt")
    for grid in (maze, maze.with_walls((0, 1)), pickle.loads(pickle.dumps(maze))):
        assert gw.find_ends(grid) == ((0, 0), (1, 0))


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (gw.parse("..G"), "no S or @"),
        (gw.parse("S.."), "no G or E"),
        (gw.parse("S.S.G"), r"2 of S, the first at \(0, 0\) and \(0, 2\)"),
        (gw.parse("S.G.E"), "both G and E"),
        (np.ones((2, 2), bool), "marks no start"),
        (np.ones((2, 2)), "bool"),
        ("maze.txt", "maze.txt|load"),
    ],
)
def test_an_error_says_why_there_are_none(grid, cause):
    with pytest.raises(gw.GridwaveError, match=cause) as caught:
        gw.find_ends(grid)
    assert "--" not in str(caught.value)


def test_the_letters_of_a_moving_ai_map_are_terrain(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 3\nmap\nS.G\n")
    with pytest.raises(ValueError, match="marks no start"):
        gw.find_ends(gw.load(tmp_path / "a.map"))
