"""The command line and Python solve a maze between the same ends."""

import pytest
from cli.running import result
from pictured_mazes import Maze

import gridwave as gw


def cost(maze):
    return gw.shortest_path(maze, *gw.find_ends(maze)).cost


@pytest.mark.parametrize("name", ["tiny", "normal", "braid200", "perfect2k"])
def test_a_real_picture(run, real_maps, name):
    file = real_maps / f"images/mazes/{name}.png"
    assert cost(gw.load(file)) == result(run(f"path {file} --json"))["cost"]


def test_a_real_picture_with_a_margin(run, real_maps):
    file = real_maps / "images/mazes/pymaze_backtracking.png"
    assert cost(gw.load(file)) == result(run(f"path {file} --json"))["cost"] == 2730


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_random_picture(run, tmp_path, seed, is_round):
    file = Maze(seed, is_round, has_markers=False).save(tmp_path)
    assert cost(gw.load(file)) == result(run(f"path {file.name} --json"))["cost"]
    assert cost(gw.load(file, inside=True)) == result(run(f"path {file.name} --inside --json"))["cost"]


@pytest.mark.parametrize(
    ("rows", "answer"),
    [
        ("+  +--+/|     |/+--+  +/|     |/+  +--+", 3),
        ("+--+--+/|S    |/+--+  +/|     |/+  +--+", 3),
        ("┌   ┬───┐/│   │    /├─╴ ╵ ╶─┤/│       │/└───────┘", 4),
    ],
)
def test_a_maze_drawn_with_lines(run, rows, answer):
    text = rows.replace("/", "\n")
    assert result(run("path map.txt --json", text))["cost"] == answer
    assert cost(gw.load("map.txt")) == cost(gw.parse(text)) == answer


def test_too_many_gaps_are_listed(run):
    status, _, errors = run("path map.txt", "+  +--+\n|      \n+--+  +\n|     |\n+  +--+")
    assert status == 2
    assert "number 3, not 2: (0, 0), (0, 1), (1, 0). Pass --from R,C." in errors
