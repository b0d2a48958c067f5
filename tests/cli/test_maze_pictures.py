"""Pictures of mazes, solved from the command line."""

import json
import re

import numpy as np
import pytest
from cli.running import result
from pictured_mazes import Maze
from PIL import Image

import gridwave as gw

MARGINS = [
    "..........",
    ".#.######.",
    ".#......#.",
    ".######.#.",
    ".#......#.",
    ".#.######.",
    "..........",
]
INKS = {".": (255, 255, 255), "#": (0, 0, 0), "r": (255, 0, 0), "b": (0, 0, 255)}


@pytest.fixture
def solve(run):
    def call(rows, flags="", name="maze.png"):
        Image.fromarray(np.array([[INKS[tile] for tile in row] for row in rows], np.uint8)).save(name)
        return run(f"path {name} {flags}")

    return call


@pytest.mark.parametrize("name", ["maze.png", "maze.tif"])
@pytest.mark.parametrize(
    "flags", ["", "--inside", "--from 1,2 --to 5,2", "--inside --from 1,2 --to 5,2", "--threshold 128"]
)
def test_the_route_stays_inside(solve, flags, name):
    status, out, errors = solve(MARGINS, flags, name)
    assert (status, errors) == (0, "")
    assert "14 moves from (1, 2) to (5, 2)" in out


@pytest.mark.parametrize(("ends", "moves"), [("--from 1,2 --to 5,2", 12), ("--from 0,2 --to 6,2", 10)])
def test_a_route_goes_round_the_outside_only_if_told_to(solve, ends, moves):
    assert "14 moves" in solve(MARGINS, ends)[1]
    _, out, errors = solve(MARGINS, f"{ends} --no-inside")
    assert (f"{moves} moves" in out, errors) == (True, "")


def test_an_end_outside_moves_to_an_opening(solve):
    assert "moves to the opening at (1, 2); --no-inside" in solve(MARGINS, "--from 0,4 --to 2,5")[2]
    _, out, errors = solve([".......", ".#.#.#.", ".......", ".#.#.#.", "......."], "--from 0,0 --to 4,6")
    assert ("10 moves" in out, errors) == (True, "")


def test_ends_by_colour(solve):
    assert "2 moves" in solve(["r.b"], "--from red --to blue")[1]
    assert "pass --from red" in solve(["r.b"], "--from 0,0 --to 0,2")[1]
    assert "pass --to blue" in solve(["r.b"], "--from red --to 0,2")[1]
    assert solve(["r.b"], "--from 0,0 --to 0,2 --snap")[::2] == (0, "")
    assert "the picture has blue, red" in solve(["r.b"])[2]
    assert "the picture has red" in solve([".r."], "--from 0,0 --to 0,2")[1]


def test_an_end_on_a_marker_snaps_to_its_own_side(solve):
    rows = ["..#rrrrr.."] * 9
    found = json.loads(solve(rows, "--from 4,3 --to 4,9 --snap --json")[1])
    assert found["cells"] == [[4, 8], [4, 9]]


def test_a_marker_and_the_only_opening(solve):
    assert "13 moves" in solve([*MARGINS[:4], ".#r.....#.", ".########.", ".........."], "--from red")[1]


@pytest.mark.parametrize("has_markers", [False, True])
@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_a_random_maze_gets_its_own_answer(run, tmp_path, seed, is_round, has_markers):
    maze = Maze(seed, is_round, has_markers)
    name = maze.save(tmp_path).name
    by_cells = f"--from {maze.cell(maze.start)} --to {maze.cell(maze.goal)}"
    for flags in ["--from red --to blue" if has_markers else "", by_cells]:
        flags += " --center" * (seed % 2)
        for _ in range(3):  # do what the messages advise
            status, out, errors = run(f"path {name} --json {flags}")
            if advice := re.search(r"pass (--\w+) (\w+)", out):
                flags = re.sub(rf"{advice[1]} \S+", f"{advice[1]} {advice[2]}", flags)
            else:
                break
        assert (status, errors) == (0, "")
        assert maze.rooms_on(json.loads(out)["cells"]) in (maze.answer(), maze.answer()[::-1])


def test_center_keeps_off_the_walls(run, tmp_path):
    path = Maze(3, is_round=False, has_markers=False).save(tmp_path)
    room = gw.clearance(gw.load(path, inside=False))
    routes = [np.array(json.loads(run(f"path {path.name} --json {flag}")[1])["cells"]) for flag in ("", "--center")]
    hugging, centred = (room[tuple(route.T)].min() for route in routes)
    assert hugging == 1
    assert centred >= 4


@pytest.mark.parametrize("flag", ["", "--inside"])
def test_a_real_maze_keeps_its_answer(run, real_maps, flag):
    assert "24668 moves" in run(f"path {real_maps}/images/mazes/perfect2k.png {flag}")[1]


def test_fill_writes_webp_without_loss(solve, run):
    solve(["r.b"], name="maze.tif")
    assert run("fill maze.tif --at 0,1 --color #123456 --out a.webp")[0] == 0
    assert np.asarray(Image.open("a.webp")).tolist() == [[[255, 0, 0], [0x12, 0x34, 0x56], [0, 0, 255]]]


@pytest.mark.parametrize("command", ["corridor --to 5,2", "matrix --to 5,2", "field"])
def test_every_search_stays_inside(solve, run, command):
    solve(MARGINS)
    name, *flags = command.split()
    line = f"{name} maze.png --from 1,2 {' '.join(flags)}"
    closed, told, left_open = (run(f"{line} --json {flag}") for flag in ("", "--inside", "--no-inside"))
    assert closed == told != left_open
    assert closed[2] == ""


def test_a_wide_unit_fits_through_the_openings(solve):
    wide = ["".join(tile * 5 for tile in row) for row in MARGINS for _ in range(5)]
    for room in ("--radius 1", "--size 2x2"):
        status, _, errors = solve(wide, f"--inside {room}")
        assert (status, errors) == (0, "")


def test_a_colour_is_one_row_of_a_matrix(solve, run):
    solve(["rr...bb", "rr...bb"])
    facts = json.loads(run("matrix maze.png --from red --from blue --json")[1])
    assert (facts["sources"], facts["cost"]) == ([[0, 0], [0, 5]], [[0, 4], [4, 0]])


def test_a_mazes_closed_outside_takes_no_room_in_python_either(solve):
    wide = ["".join(tile * 3 for tile in row) for row in MARGINS for _ in range(3)]
    cost = result(solve(wide, "--inside --radius 1 --json"))["cost"]
    maze = gw.load("maze.png", inside=True)
    assert gw.shortest_path(gw.inflate(maze, 1), *gw.find_ends(maze)).cost == cost
