import sys

import numpy as np
import pytest
from cli.running import result
from PIL import Image

ROOMS = "S.#..\n.....\n..#.G\n.####\n.####\n"


def test_routes_are_counted(run):
    assert run("path map.txt --count", ROOMS)[1].endswith("\n4 cheapest routes\n")
    assert result(run("path map.txt --count --json", ROOMS))["routes"] == 4
    assert run("path map.txt --count", "S#G")[0] == 1


def test_a_count_may_have_thousands_of_digits(run):
    limit = sys.get_int_max_str_digits()
    np.save("strip.npy", np.ones((2, 15002), bool))
    status, out, _ = run("path strip.npy --moves 8 --from 0,0 --to 0,15001 --count --json --out a.json")
    assert status == 0
    assert f"{pow(2, 15000, 10**20)}}}" in out
    assert sys.get_int_max_str_digits() == limit


def test_chokepoints_lie_between_the_ends_if_there_are_any(run):
    assert run("chokepoints map.txt", ROOMS)[1].endswith("and the goal: (1, 1), (1, 2), (1, 3)\n")
    assert result(run("chokepoints map.txt --all --json", ROOMS))["count"] == 5
    assert result(run("chokepoints map.txt --json", "...\n"))["cells"] == [[0, 1]]
    assert result(run("chokepoints map.txt --to 4,0 --json", ROOMS))["cells"] == [[2, 0], [3, 0]]
    assert run("chokepoints map.txt", "SG")[1].endswith("0 chokepoints between the start and the goal\n")
    assert run("chokepoints map.txt", "S#G")[0] == 1


def test_chokepoints_are_saved_and_drawn(run):
    np.save("tube.npy", np.ones((3, 1, 1), bool))
    assert run("chokepoints tube.npy --stack --out a.npy")[0] == 0
    assert np.load("a.npy").ravel().tolist() == [False, True, False]
    assert run("chokepoints map.txt --out a.png", ROOMS)[0] == run("chokepoints map.txt --all --out b.png", ROOMS)[0]
    with Image.open("a.png") as few, Image.open("b.png") as many:
        assert few.tobytes() != many.tobytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [("path map.txt --count --breaks 1", "rules"), ("chokepoints map.txt --all --to 0,1", "no start or goal")],
)
def test_refusals(run, line, cause):
    status, _, errors = run(line, ROOMS)
    assert status == 2
    assert cause in errors
